import type { VNode } from 'preact';
import { visible } from '../extension/common/visible';
import { AGENT_STATE_NAMES, type AgentView } from '../extension/presentation/agents';
import type { PanelState } from '../extension/presentation/panel-state';
import { localize, run } from './host';
import { Hint, Icon, IconButton, Section } from './parts';

const ICONS: Record<AgentView['state'], string> = {
  guarded: 'workspace-trusted',
  unguarded: 'warning',
  notConnected: 'debug-disconnect',
};

export function Agents({ state: { agents, snapshot } }: { state: PanelState }): VNode {
  const connect = { en: 'Connect an agent', zh: '连接智能体' };
  return (
    <Section
      title={{ en: 'Agents', zh: '智能体' }}
      actions={<IconButton icon="add" label={connect} onClick={() => run('connectAgent')} />}
    >
      {agents.length === 0 && <Hint text={{ en: 'No agent is connected.', zh: '没有已连接的智能体。' }} />}
      <ul class="list">
        {agents.map(({ id, name, state }) => (
          <li key={id} class="row">
            <Icon name={ICONS[state]} />
            <div class="grow">
              <div class="spread">
                <span>{name}</span>
                <span class={state === 'unguarded' ? 'caution small' : 'muted small'}>
                  {localize(AGENT_STATE_NAMES[state])}
                </span>
              </div>
              {snapshot.connections
                .filter(({ agent }) => agent === id)
                .map(({ pid, pluginVersion }) => (
                  <div class="muted small">
                    {visible(
                      localize({
                        en: `Running as process ${pid}, plugin ${pluginVersion}`,
                        zh: `正在运行：进程 ${pid}，插件 ${pluginVersion}`,
                      }),
                    )}
                  </div>
                ))}
            </div>
          </li>
        ))}
      </ul>
    </Section>
  );
}
