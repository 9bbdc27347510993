import type { ComponentChildren, VNode } from 'preact';
import type { Localized } from '../extension/common/localized';
import { baseName } from '../extension/common/paths';
import { visible } from '../extension/common/visible';
import type { AgentView } from '../extension/presentation/agents';
import type { PanelState } from '../extension/presentation/panel-state';
import { type ShownProblem, policyProblems } from '../extension/presentation/views';
import { localize, run, send } from './host';
import { Icon, LinkButton } from './parts';
import { Button } from './toolkit';

const MOST_PROBLEMS = 3;

const FAULTS = {
  guard: {
    title: { en: 'The guard failed, and rejected the call', zh: '防护出现故障，已拦截该调用' },
    outlook: {
      en: 'The lock lifts with the next call that can be checked.',
      zh: '下一次调用检查成功后，锁定即会解除。',
    },
  },
  bridge: {
    title: { en: 'No agent can reach this window', zh: '智能体无法连接到此窗口' },
    outlook: {
      en: 'A connected agent is still guarded, and asks in its own chat. Fix the cause, then reload the window.',
      zh: '已连接的智能体仍受防护，并在自己的对话中询问。请排除原因后重新加载窗口。',
    },
  },
  storage: {
    title: { en: 'Records cannot be saved', zh: '无法保存记录' },
    outlook: { en: 'Calls are still checked.', zh: '调用仍会被检查。' },
  },
};

export function Banners({ state: { snapshot, status, bridgeProblem, agents } }: { state: PanelState }): VNode {
  const { safeLock, storageProblem } = snapshot;
  return (
    <>
      {safeLock && <Fault {...FAULTS.guard} cause={safeLock.cause} />}
      {bridgeProblem && <Fault {...FAULTS.bridge} cause={bridgeProblem} />}
      {storageProblem && <Fault {...FAULTS.storage} cause={storageProblem} />}
      {policyProblems(snapshot)
        .slice(0, MOST_PROBLEMS)
        .map((problem, index) => (
          <Problem key={index} problem={problem} />
        ))}
      {agents.map(({ id, problem }) => problem && <Unguarded key={id} problem={problem} />)}
      {!status.isConnected && status.unguarded.length === 0 && !bridgeProblem && <NotConnected agents={agents} />}
    </>
  );
}

function Banner(props: { severity: 'error' | 'warning'; title: Localized; children: ComponentChildren }): VNode {
  return (
    <div class={`banner ${props.severity}`} role="alert">
      <Icon name={props.severity} />
      <div class="stack tight grow">
        <strong>{visible(localize(props.title))}</strong>
        {props.children}
      </div>
    </div>
  );
}

function Fault({ title, outlook, cause }: { title: Localized; outlook: Localized; cause: string }): VNode {
  return (
    <Banner severity="error" title={title}>
      <p>{localize(outlook)}</p>
      <p class="small">{visible(cause)}</p>
      <LinkButton label={{ en: 'Show output', zh: '显示输出' }} onClick={() => run('showOutput')} />
    </Banner>
  );
}

function problemTitle({ blocksCalls, severity }: ShownProblem): Localized {
  if (blocksCalls) return { en: 'Invalid policy: calls are rejected', zh: '策略无效：调用将被拦截' };
  if (severity === 'error')
    return { en: 'Invalid policy: the last good one applies', zh: '策略无效：沿用上一个有效版本' };
  return { en: 'Policy warning', zh: '策略警告' };
}

function Problem({ problem }: { problem: ShownProblem }): VNode {
  const { file, line, message, localized, severity } = problem;
  const place = visible(baseName(file)) + (line ? `:${line}` : '');
  return (
    <Banner severity={severity} title={problemTitle(problem)}>
      <p>{visible(localized ? localize(localized) : message)}</p>
      <LinkButton label={{ en: place, zh: place }} onClick={() => send({ type: 'openProblem', file })} />
    </Banner>
  );
}

function Unguarded({ problem }: { problem: NonNullable<AgentView['problem']> }): VNode {
  return (
    <Banner severity="warning" title={problem.summary}>
      {problem.fix && <p>{visible(localize(problem.fix))}</p>}
      <LinkButton label={{ en: 'Doctor', zh: '诊断' }} onClick={() => run('doctor')} />
    </Banner>
  );
}

function NotConnected({ agents }: { agents: AgentView[] }): VNode {
  const isMounted = agents.some(({ isPlugin, state }) => isPlugin && state === 'guarded');
  const advice = isMounted
    ? {
        en: 'The plugin is mounted, so start a Harness. If one is running already, it may be unguarded.',
        zh: '插件已挂载，请启动 Harness。如果已有 Harness 在运行，它可能没有受到保护。',
      }
    : {
        en: 'Connect an agent once, and its tool calls are checked from then on. Until then it is unguarded.',
        zh: '连接一次智能体，之后它的工具调用都会被检查。在此之前，它没有受到保护。',
      };
  return (
    <Banner severity="warning" title={{ en: 'No agent connected', zh: '未连接智能体' }}>
      <p>{localize(advice)}</p>
      <div class="buttons">
        {!isMounted && (
          <Button appearance="primary" onClick={() => run('connectHarness')}>
            {localize({ en: 'Connect Harness', zh: '连接 Harness' })}
          </Button>
        )}
        <Button onClick={() => run('connectAgent')}>
          {localize({ en: 'Connect Another Agent', zh: '连接其他智能体' })}
        </Button>
        <Button onClick={() => run('doctor')}>{localize({ en: 'Doctor', zh: '诊断' })}</Button>
      </div>
    </Banner>
  );
}
