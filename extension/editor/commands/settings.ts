import * as vscode from 'vscode';
import { LEVELS } from '../../common/decision';
import { realPath } from '../../common/environment';
import { parentOf } from '../../common/paths';
import type { Target } from '../../guard/controls';
import { GRANTABLE_RULES } from '../../guard/grants';
import { localize } from '../localize';
import { inform, warn } from '../notifications/messages';
import type { Services } from '../services';
import { liveSessions, statusOf } from '../../presentation/status';
import { LEVEL_WORDS, RULE_WORDS } from '../../presentation/names';
import { pick, pickFolder, pickMinutes } from './pick';

export async function setLevel(services: Services): Promise<void> {
  const view = await pickFolder(services);
  if (!view) return;
  const level = await pick(
    { en: 'Choose a security level', zh: '选择安全级别' },
    // The strictest first, since Enter takes the first row.
    LEVELS.toReversed().map((value) => ({
      value,
      label: localize(LEVEL_WORDS[value].name),
      description: value === view.level ? localize({ en: 'current', zh: '当前' }) : undefined,
      detail: localize(LEVEL_WORDS[value].description),
    })),
  );
  if (level) await services.guard.controls.change({ folder: view.workspace }, { setting: 'level', level });
}

const STRICT_REFUSES = { en: 'The guard cannot be paused at the strict level.', zh: '严格级别下不能暂停防护。' };

export async function pauseForAWhile(services: Services): Promise<void> {
  if (statusOf(services.feed.snapshot()).level === 'strict') return warn(STRICT_REFUSES);
  const minutes = await pickMinutes({ en: 'Let every call through for how long?', zh: '放行所有调用多长时间？' });
  if (minutes) pause(services, minutes);
}

export function pause({ guard }: Services, minutes?: number, sessionKey?: string): void {
  if (guard.controls.pause(minutes, sessionKey).refused > 0) {
    inform({ en: 'Sessions at the strict level stay guarded.', zh: '严格级别的会话仍受防护。' });
  }
}

export async function allowForAWhile({ guard, feed }: Services): Promise<void> {
  if (liveSessions(feed.snapshot()).length === 0) {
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
    GRANTABLE_RULES.map((value) => ({
      value,
      label: localize(RULE_WORDS[value].name),
      description: localize(RULE_WORDS[value].description),
    })),
  );
  const minutes = rule && (await pickMinutes({ en: 'For how long?', zh: '持续多长时间？' }));
  if (rule && minutes) guard.controls.grantRule(rule, minutes);
}

export async function addWhitelistFolder(services: Services, given?: Target): Promise<void> {
  const view = given ? undefined : await pickFolder(services);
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
  await services.guard.controls.change(target, { setting: 'whitelist', path, listed: true });
  inform({ en: `The agent may now work in ${path}.`, zh: `智能体现在可以在 ${path} 中工作。` });
}
