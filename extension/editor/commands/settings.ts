import * as vscode from 'vscode';
import { LEVELS, type Level } from '../../common/decision';
import { type Environment, realPath } from '../../common/environment';
import { isWithin, parentOf } from '../../common/paths';
import { oneLine } from '../../common/visible';
import type { Target } from '../../guard/controls';
import type { PolicyView } from '../../guard/snapshot';
import { language, localize } from '../localize';
import { confirm, inform, warn } from '../notifications/messages';
import type { RemoteGuard } from '../guard-thread';
import { isLevelLocked, lockNote } from '../../presentation/locks';
import { liveSessions } from '../../presentation/views';
import { LEVEL_WORDS } from '../../presentation/names';
import { pick, pickFolder, pickMinutes } from './pick';

export async function setLevel(guard: RemoteGuard): Promise<void> {
  const view = await pickFolder(guard);
  if (!view) return;
  const level = await pick(
    { en: 'Choose a security level', zh: '选择安全级别' },
    // The strictest first, since Enter takes the first row.
    LEVELS.toReversed().map((value) => ({
      value,
      label: localize(LEVEL_WORDS[value].name),
      description: levelRemark(view, value),
      detail: localize(LEVEL_WORDS[value].description),
    })),
  );
  if (level) await guard.controls.change({ folder: view.workspace }, { setting: 'level', level });
}

function levelRemark(view: PolicyView, level: Level): string | undefined {
  if (level === view.level) return localize({ en: 'current', zh: '当前' });
  return isLevelLocked(view, level) ? lockNote(view, 'securityLevel')?.[language] : undefined;
}

export async function pauseForAWhile(guard: RemoteGuard): Promise<void> {
  const refusal = await guard.views.pauseRefusal();
  if (refusal) return warn(refusal);
  const minutes = await pickMinutes({ en: 'Let every call through for how long?', zh: '放行所有调用多长时间？' });
  if (minutes) await pause(guard, minutes);
}

export async function pause(guard: RemoteGuard, minutes?: number, sessionKey?: string): Promise<void> {
  if ((await guard.controls.pause(minutes, sessionKey)).refused > 0) {
    inform({
      en: 'Sessions at the strict level, or whose policy forbids a pause, stay guarded.',
      zh: '处于严格级别或策略禁止暂停的会话仍受防护。',
    });
  }
}

export async function allowForAWhile(guard: RemoteGuard): Promise<void> {
  if (liveSessions(await guard.views.snapshot()).length === 0) {
    return inform({
      en: 'A grant belongs to a session, and none is running.',
      zh: '授权属于会话，但目前没有正在运行的会话。',
    });
  }
  const rule = await pick(
    {
      en: 'Which rule should stop asking? What it rejects stays rejected',
      zh: '让哪条规则不再询问？它拦截的操作仍会被拦截',
    },
    (await guard.views.grantableRules()).map(({ name, title, description }) => ({
      value: name,
      label: localize(title),
      description: localize(description),
    })),
  );
  const minutes = rule && (await pickMinutes({ en: 'For how long?', zh: '持续多长时间？' }));
  if (rule && minutes) await guard.controls.grantRule(rule, minutes);
}

export async function addWhitelistFolder(guard: RemoteGuard, environment: Environment, given?: Target): Promise<void> {
  const view = given ? undefined : await pickFolder(guard);
  const target = given ?? (view && { folder: view.workspace });
  if (!target) return;
  const [folder] =
    (await vscode.window.showOpenDialog({
      canSelectFiles: false,
      canSelectFolders: true,
      defaultUri: 'folder' in target ? vscode.Uri.file(parentOf(target.folder)) : undefined,
      title: localize({ en: 'Add Folder to Whitelist', zh: '将文件夹加入白名单' }),
      openLabel: localize({ en: 'Add', zh: '添加' }),
    })) ?? [];
  if (!folder) return;
  const path = realPath(folder.fsPath);
  if (isWithin(environment.home, path, environment.platform) && !(await confirmOpeningHome(path))) return;
  await guard.controls.change(target, { setting: 'whitelist', path, listed: true });
  inform({ en: `The agent may now work in ${path}.`, zh: `智能体现在可以在 ${path} 中工作。` });
}

function confirmOpeningHome(path: string): Promise<boolean> {
  return confirm(
    { en: 'Open your whole home folder to the agent?', zh: '要向智能体开放你的整个主目录吗？' },
    localize({
      en: `The agent could read and create files anywhere in ${oneLine(path)}, including your other projects, your documents and your shell's settings. A smaller folder is safer.`,
      zh: `智能体将能在 ${oneLine(path)} 的任何位置读取和创建文件，包括你的其他项目、文档和 shell 设置。选择更小的文件夹更安全。`,
    }),
    { no: { en: 'Keep It Closed', zh: '不开放' }, yes: { en: 'Open It', zh: '开放' } },
  );
}
