import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Environment } from '../../../common/environment';
import type { Localized } from '../../../common/localized';
import { describeError } from '../../../policy/layer-file';
import { type Check, type DiagnosisRequest, ok, problem } from '../../check';
import { agentHome } from '../../environment';
import { findHarnessVersion } from './harness-version';
import { compareVersions, versionIn } from './mount';
import type { GuardRow } from './patch-file';
import { listProfiles, patchFileIn, type Profile, readPatchFile } from './profiles';

const TESTED_HARNESS = '0.1.0-rc.8';

const INSTALL: Localized = {
  en: 'Run `tool-guard install`, or "Tool Guard: Connect an Agent" in VS Code.',
  zh: '请运行 `tool-guard install`，或在 VS Code 中执行“Tool Guard: 连接智能体”。',
};

/** Looks at the mount in each profile, and at the Harness's version. */
export function checkHarness(request: DiagnosisRequest): Check[] {
  return [...checkMount(request), ...checkHarnessVersion(request)];
}

/** Whether any patch or profile names the plugin. A patch that cannot be read may. */
export function isHarnessMounted(environment: Environment): boolean {
  const harnessHome = agentHome(environment, 'harness');
  const hasRow = (file: string): boolean => readPatchFile(file).guardRows().length > 0;
  try {
    return (
      hasRow(patchFileIn(harnessHome)) || listProfiles(harnessHome).some((it) => it.hasPackage || hasRow(it.patchFile))
    );
  } catch {
    return true;
  }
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

function checkHarnessVersion({ environment, workspaces }: DiagnosisRequest): Check[] {
  const harnessHome = agentHome(environment, 'harness');
  if (!['profiles', 'sessions'].some((name) => fs.existsSync(path.join(harnessHome, name)))) {
    const fix = {
      en: 'If dsh runs in WSL, in a container or with another DSH_HOME, install Tool Guard there. Otherwise start dsh once.',
      zh: '如果 dsh 运行在 WSL、容器中或使用其他 DSH_HOME，请在那里安装 Tool Guard。否则请先启动一次 dsh。',
    };
    return [problem('warning', `No Harness has ever used ${harnessHome}`, `还没有 Harness 使用过 ${harnessHome}`, fix)];
  }
  const version = findHarnessVersion(environment, workspaces);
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
