import { uniqBy } from 'es-toolkit';
import { probeWindow } from '../bridge/client';
import { listWindows } from '../bridge/discovery';
import { PolicyStore } from '../policy/store';
import { type Check, type DiagnosisRequest, ok, problem } from './check';
import { agentStatus } from './connections';
import { checkPolicy } from './doctor-policy';
import { AGENT_IDS } from './environment';
import { mountedRequest } from './harness/install/profiles';
import { BUILT_INS } from './profiles';

export type { Check };

interface DoctorRequest extends DiagnosisRequest {
  /** A window's own store, which may still hold the last good version of a file. */
  policies?: PolicyStore;
}

/** Looks at each agent, the live windows and the policies. It changes no setting. */
export async function diagnose(request: DoctorRequest): Promise<Check[]> {
  return [...checkAgents(request), ...(await checkWindows(request)), ...checkPolicies(request)];
}

/** An agent that is not connected is an error only if none is, and is left out if it has never been used here. */
function checkAgents(request: DiagnosisRequest): Check[] {
  const statuses = AGENT_IDS.map((id) => agentStatus(id, request));
  const isAnyConnected = statuses.some(({ state }) => state !== 'notConnected');
  return statuses.flatMap(({ id, state, hasHome, checks }): Check[] => {
    if (state !== 'notConnected' || (id === 'harness' && !isAnyConnected)) return checks;
    return hasHome ? checks.slice(0, 1).map((check) => ({ ...check, status: 'warning' })) : [];
  });
}

async function checkWindows({ environment }: DiagnosisRequest): Promise<Check[]> {
  const windows = listWindows(environment.guardHome);
  if (windows.length === 0) {
    return [
      problem(
        'warning',
        "No VS Code window is listening, so approvals go to the agent's own prompt",
        '没有正在监听的 VS Code 窗口，审批将在智能体自己的提示中进行',
        {
          en: 'Open the project in VS Code with the Tool Guard extension. Headless runs, and agents without such a prompt, deny what needs approval.',
          zh: '请在装有 Tool Guard 扩展的 VS Code 中打开项目。无界面运行以及没有此类提示的智能体会拒绝需要审批的调用。',
        },
      ),
    ];
  }
  return Promise.all(
    windows.map(async (window) => {
      const name = `${window.folders.join(', ') || `pid ${window.pid}`} (${window.version})`;
      const state = await probeWindow(window);
      if (state === 'live') return ok(`A window is live: ${name}`, `窗口在线：${name}`);
      return state === 'other-protocol'
        ? problem('error', `A window speaks another protocol version: ${name}`, `窗口使用了不同的协议版本：${name}`, {
            en: 'Update the extension and the command to the same version, then reload the window.',
            zh: '请将扩展和命令行更新到同一版本，然后重新加载窗口。',
          })
        : problem('warning', `A window does not answer: ${name}`, `窗口无响应：${name}`, {
            en: 'Reload that window.',
            zh: '请重新加载该窗口。',
          });
    }),
  );
}

function checkPolicies({ environment, workspaces, policies }: DoctorRequest): Check[] {
  const store = policies ?? new PolicyStore(environment.guardHome, { builtIns: BUILT_INS });
  const checks = workspaces.flatMap((workspace) =>
    checkPolicy(workspace, store.explain(mountedRequest({ workspace, environment }))),
  );
  // The user's file and the managed one are the same for every folder.
  return uniqBy(checks, ({ summary }) => summary.en);
}
