import type { AgentId } from '../../agents/environment';
import type { Localized } from '../../common/localized';
import { AGENT_STATE_NAMES, type AgentView } from '../../presentation/agents';
import type { RemoteGuard } from '../guard-thread';
import { localize } from '../localize';
import { confirm, inform, warn } from '../notifications/messages';
import { pick } from './pick';

const NOT_FOUND: Localized = { en: 'Not found on this machine', zh: '未在本机找到' };

/** The agents that seem to be on this machine come first. Another can be connected ahead of its installation. */
export async function pickAndConnect(guard: RemoteGuard): Promise<void> {
  const options = (await guard.setups.all()).map(({ id, name, state, isFound }) => ({
    value: id,
    isFound,
    label: name,
    description: localize(isFound ? AGENT_STATE_NAMES[state] : NOT_FOUND),
  }));
  const id = await pick(
    { en: 'Which agent should be guarded?', zh: '要保护哪个智能体？' },
    options.toSorted((a, b) => Number(b.isFound) - Number(a.isFound)),
  );
  if (id) await connect(guard, id);
}

export async function connect(guard: RemoteGuard, id: AgentId): Promise<void> {
  const { changed } = await guard.setups.connect(id);
  const view = await guard.setups.viewOf(id);
  if (!view.problem) return inform(connectedText(view, changed));
  const { summary, fix = { en: '', zh: '' } } = view.problem;
  warn({ en: `${summary.en}. ${fix.en}`, zh: `${summary.zh}。${fix.zh}` });
}

function connectedText({ name, isPlugin }: AgentView, changed: boolean): Localized {
  if (!changed)
    return { en: `${name} is connected already. Doctor can check it.`, zh: `${name} 此前已连接，可用“诊断”检查。` };
  return isPlugin
    ? { en: 'The plugin is mounted. Use dsh as usual.', zh: '插件已挂载，照常使用 dsh 即可。' }
    : {
        en: `${name} is guarded from its next start. Restart it if it is running.`,
        zh: `${name} 从下次启动起受到保护。如果它正在运行，请重新启动。`,
      };
}

export async function pickAndDisconnect(guard: RemoteGuard): Promise<void> {
  const connected = (await guard.setups.all()).filter(({ state }) => state !== 'notConnected');
  if (connected.length === 0) return inform({ en: 'No agent is connected.', zh: '没有已连接的智能体。' });
  const id = await pick(
    { en: 'Which agent should no longer be guarded?', zh: '不再保护哪个智能体？' },
    connected.map(({ id, name }) => ({ value: id, label: name })),
  );
  if (id) await disconnect(guard, id);
}

export async function disconnect(guard: RemoteGuard, id: AgentId): Promise<void> {
  const { name, isPlugin } = await guard.setups.viewOf(id);
  const isSure = await confirm(
    { en: `Disconnect ${name}?`, zh: `断开 ${name}？` },
    localize({ en: 'None of its tool calls will be checked any more.', zh: '它的工具调用将不再接受任何检查。' }),
    { no: { en: 'Stay Connected', zh: '保持连接' }, yes: { en: 'Disconnect', zh: '断开' } },
  );
  if (!isSure) return;
  const removals = (await guard.setups.disconnect(id)).leftToDo?.join('; ');
  if (removals) {
    return warn({
      en: `The guard is still installed as a package. To remove that too, run: ${removals}`,
      zh: `防护仍以软件包的形式安装着。如需一并移除，请运行：${removals}`,
    });
  }
  inform(
    isPlugin
      ? { en: 'The plugin is unmounted.', zh: '插件已卸下。' }
      : {
          en: `${name} is disconnected. Restart it if it is running.`,
          zh: `${name} 已断开。如果它正在运行，请重新启动。`,
        },
  );
}
