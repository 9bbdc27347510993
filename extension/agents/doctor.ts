import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { uniqBy } from 'es-toolkit';
import { probeWindow } from '../bridge/client';
import { listWindows } from '../bridge/discovery';
import type { Environment } from '../common/environment';
import type { Localized } from '../common/localized';
import { describeError } from '../policy/layer-file';
import { PolicyStore } from '../policy/store';
import { checkPolicy } from './doctor-policy';
import { agentHome } from './environment';
import { compareVersions, versionIn } from './harness/install/mount';
import type { GuardRow } from './harness/install/patch-file';
import {
  listProfiles,
  mountedRequest,
  patchFileIn,
  type Profile,
  readIfThere,
  readPatchFile,
} from './harness/install/profiles';
import { BUILT_INS } from './profiles';

export interface Check {
  status: 'ok' | 'warning' | 'error';
  summary: Localized;
  /** Present unless the status is `ok`. */
  fix?: Localized;
}

export interface DiagnosisRequest {
  environment: Environment;
  workspaces: readonly string[];
  /** A window's own store, which may still hold the last good version of a file. */
  policies?: PolicyStore;
  /** The version of the extension or command that asks. */
  version: string;
}

const TESTED_HARNESS = '0.1.0-rc.8';

const INSTALL: Localized = {
  en: 'Run `tool-guard install`, or "Tool Guard: Connect Harness" in VS Code.',
  zh: '请运行 `tool-guard install`，或在 VS Code 中执行“Tool Guard: 连接 Harness”。',
};

function ok(en: string, zh: string): Check {
  return { status: 'ok', summary: { en, zh } };
}

function problem(status: 'warning' | 'error', en: string, zh: string, fix: Localized): Check {
  return { status, summary: { en, zh }, fix };
}

/** Looks at the mount in each profile, versions, live windows and policies. It changes no setting. */
export async function diagnose(request: DiagnosisRequest): Promise<Check[]> {
  return [
    ...checkMount(request),
    ...checkHarnessVersion(request),
    ...(await checkWindows(request)),
    ...checkPolicies(request),
  ];
}

function checkMount({ environment, version }: DiagnosisRequest): Check[] {
  const harnessHome = agentHome(environment, 'harness');
  const file = patchFileIn(harnessHome);
  try {
    const patch = readPatchFile(file);
    const rows = patch.guardRows();
    const profiles = listProfiles(harnessHome);
    const profileChecks = profiles.map((profile) => checkProfile(profile, rows.length > 0, patch.disablesGuard()));
    const isMountedSomewhere = profileChecks.some(({ status }) => status === 'ok');
    return [checkHomeRows(file, rows, version, isMountedSomewhere), ...profileChecks];
  } catch (error) {
    const { en, zh } = describeError(error);
    const fix = {
      en: 'Fix that file: the Harness does not start with it.',
      zh: '请修复该文件，否则 Harness 无法启动。',
    };
    return [problem('error', en, zh, fix)];
  }
}

function checkHomeRows(file: string, rows: GuardRow[], version: string, isMountedSomewhere: boolean): Check {
  const [row] = rows;
  if (!row) {
    return problem(
      isMountedSomewhere ? 'warning' : 'error',
      `The plugin is not mounted for all profiles in ${file}`,
      `${file} 未为所有配置挂载插件`,
      INSTALL,
    );
  }
  if (rows.length > 1) {
    return problem(
      'error',
      `${file} mounts the plugin twice, which stops the Harness`,
      `${file} 重复挂载插件，Harness 将无法启动`,
      INSTALL,
    );
  }
  if (row.disabled) return problem('error', `The plugin is disabled in ${file}`, `插件在 ${file} 中被禁用`, INSTALL);
  const code = row.name.startsWith('file:') ? fileURLToPath(row.name) : row.name;
  if (path.isAbsolute(code) && !fs.existsSync(code)) {
    return problem(
      'error',
      `The plugin file ${code} is missing, which stops the Harness`,
      `插件文件 ${code} 缺失，Harness 将无法启动`,
      INSTALL,
    );
  }
  const mounted = versionIn(row.name);
  if (mounted !== undefined && compareVersions(mounted, version) < 0) {
    return problem(
      'warning',
      `The mounted plugin is ${mounted}, older than ${version}`,
      `已挂载的插件版本 ${mounted} 低于 ${version}`,
      INSTALL,
    );
  }
  const plugin = mounted ?? row.name;
  return ok(`Plugin ${plugin} is mounted for all profiles in ${file}`, `插件 ${plugin} 已在 ${file} 中为所有配置挂载`);
}

function checkProfile({ name, patchFile, hasPackage }: Profile, isInHome: boolean, isDisabledInHome: boolean): Check {
  const patch = readPatchFile(patchFile);
  const hasRow = patch.guardRows().length > 0;
  if (hasRow && isInHome) {
    return problem(
      'error',
      `Profile ${name} mounts the plugin a second time, and will not start`,
      `配置 ${name} 重复挂载插件，将无法启动`,
      INSTALL,
    );
  }
  if (isDisabledInHome || (!isInHome && (patch.disablesGuard() || !(hasRow || hasPackage)))) {
    return problem('error', `Profile ${name} is not guarded`, `配置 ${name} 未受保护`, INSTALL);
  }
  return ok(`Profile ${name} is guarded`, `配置 ${name} 已受保护`);
}

/** The Harness links its own packages into the profiles' folder at each start. */
function checkHarnessVersion({ environment }: DiagnosisRequest): Check[] {
  const manifest = readIfThere(
    path.join(agentHome(environment, 'harness'), 'profiles/node_modules/@deepseek-ai/dsh/package.json'),
  );
  const version = /"version":\s*"([^"]+)"/.exec(manifest)?.[1];
  if (version === undefined) return [];
  if (version === TESTED_HARNESS) return [ok(`The Harness is ${version}`, `Harness 版本为 ${version}`)];
  return [
    problem(
      'warning',
      `The Harness is ${version}, and the guard is tested with ${TESTED_HARNESS}`,
      `Harness 版本为 ${version}，而防护程序的测试版本为 ${TESTED_HARNESS}`,
      {
        en: 'Later versions start even if a plugin fails. Ask the agent for its security status to see that the guard is on.',
        zh: '较新版本在插件加载失败时仍会启动。请向智能体询问安全状态，确认防护已开启。',
      },
    ),
  ];
}

async function checkWindows({ environment }: DiagnosisRequest): Promise<Check[]> {
  const windows = listWindows(environment.guardHome);
  if (windows.length === 0) {
    return [
      problem(
        'warning',
        'No VS Code window is listening, so approvals go to the Harness chat',
        '没有正在监听的 VS Code 窗口，审批将在 Harness 聊天中进行',
        {
          en: 'Open the project in VS Code with the Tool Guard extension. Headless runs deny what needs approval.',
          zh: '请在装有 Tool Guard 扩展的 VS Code 中打开项目。无界面运行会拒绝需要审批的调用。',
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

function checkPolicies({ environment, workspaces, policies }: DiagnosisRequest): Check[] {
  const store = policies ?? new PolicyStore(environment.guardHome, { builtIns: BUILT_INS });
  const checks = workspaces.flatMap((workspace) =>
    checkPolicy(workspace, store.explain(mountedRequest({ workspace, environment }))),
  );
  // The user's file and the managed one are the same for every folder.
  return uniqBy(checks, ({ summary }) => summary.en);
}
