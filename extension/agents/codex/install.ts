import os from 'node:os';
import path from 'node:path';
import { realPath } from '../../common/environment';
import { field } from '../../common/values';
import { PolicyFileError } from '../../policy/layer-file';
import { type Check, problem } from '../check';
import { type HookEvent, TIMEOUT_SECONDS } from '../hooks/events';
import { type InstalledHook, type Installer, switchedOff } from '../hooks/install/installer';
import {
  foldersUpToRepository,
  parseSettings,
  settingIn,
  textOf,
  valueAt,
  withJsonValue,
} from '../hooks/install/settings-file';
import { trustHash, trustKey, withTrust } from './trust';

const EVENTS: Record<string, HookEvent> = {
  UserPromptSubmit: 'prompt',
  PreToolUse: 'before',
  PostToolUse: 'after',
  SessionEnd: 'end',
};

/** Codex has no folder for hooks of their own, so the guard's entries join the user's, last in each list. */
export const codexInstaller: Installer = {
  id: 'codex',
  folder: 'tool-guard',
  registration: 'hooks.json',

  register(hook) {
    const { hooksFile, configFile } = filesOf(hook);
    let text = textOf(hooksFile);
    const records = new Map<string, unknown>();
    for (const [name, event] of Object.entries(EVENTS)) {
      const groups = groupsOf(hooksFile, text, name);
      const at = groups.some(isOurs) ? groups.findIndex(isOurs) : groups.length;
      const group = { hooks: [entryFor(event, hook)] };
      if (JSON.stringify(groups[at]) !== JSON.stringify(group))
        text = withJsonValue(text, ['hooks', name, at < groups.length ? at : -1], group);
      records.set(trustKey(hooksFile, name, at), { trusted_hash: trustHash(name, entryFor(event, hook)) });
    }
    return { [configFile]: withTrust(configFile, textOf(configFile), records), [hooksFile]: text };
  },

  unregister(hook) {
    const { hooksFile, configFile } = filesOf(hook);
    const original = textOf(hooksFile);
    const state = valueAt(parseSettings(configFile), ['hooks', 'state']);
    const records = new Map<string, unknown>();
    let text = original;
    for (const name of Object.keys(EVENTS)) {
      const groups = groupsOf(hooksFile, text, name);
      const at = groups.findIndex(isOurs);
      if (at < 0) continue;
      text = withJsonValue(text, groups.length === 1 ? ['hooks', name] : ['hooks', name, at], undefined);
      // The user's later hooks move up, and their trust moves with them.
      const keysOf = (group: number, position: number): string[] =>
        entriesIn(groups[group]).map((_, index) => trustKey(hooksFile, name, position, index));
      for (let group = at; group < groups.length; group++)
        for (const key of keysOf(group, group)) records.set(key, undefined);
      for (let group = at + 1; group < groups.length; group++) {
        keysOf(group, group - 1).forEach((key, index) =>
          records.set(key, field(state, trustKey(hooksFile, name, group, index))),
        );
      }
    }
    const isBare = text !== original && text.replace(/\s/g, '') === '{"hooks":{}}';
    return { [hooksFile]: isBare ? '' : text, [configFile]: withTrust(configFile, textOf(configFile), records) };
  },

  obstacles(hook, workspace) {
    const { hooksFile, configFile } = filesOf(hook);
    const configs = [...foldersUpToRepository(workspace).map((it) => path.join(it, '.codex/config.toml')), configFile];
    const off = ['hooks', 'codex_hooks'].flatMap((feature) => {
      const [decisive] = settingIn(configs, 'features', feature);
      return decisive?.value === false ? switchedOff(`features.${feature}`, decisive.file) : [];
    });
    return [...off, ...checkReadable(hooksFile), ...checkTrust(hooksFile, configFile)];
  },
};

/** Codex names its usual folder as HOME spells it, links and all, and trust is kept under that name. */
function filesOf({ home, environment }: InstalledHook): { hooksFile: string; configFile: string } {
  const userHome = realPath(os.homedir()) === environment.home ? os.homedir() : environment.home;
  const folder = environment.variables.CODEX_HOME?.trim() ? home : path.join(userHome, '.codex');
  return { hooksFile: path.join(folder, 'hooks.json'), configFile: path.join(folder, 'config.toml') };
}

function entryFor(event: HookEvent, { command }: InstalledHook): object {
  return {
    type: 'command',
    command: command(event),
    timeout: TIMEOUT_SECONDS[event],
    ...((event === 'before' || event === 'after') && { onFailure: 'block' }),
    ...(event === 'before' && { statusMessage: 'Tool Guard' }),
  };
}

function groupsOf(file: string, text: string, event: string): unknown[] {
  const groups = valueAt(parseSettings(file, text), ['hooks', event]) ?? [];
  if (Array.isArray(groups)) return groups;
  throw new PolicyFileError(file, { en: `hooks.${event} is not a list.`, zh: `hooks.${event} 不是列表。` });
}

function entriesIn(group: unknown): unknown[] {
  return [field(group, 'hooks') ?? []].flat();
}

function isOurs(group: unknown): boolean {
  const entries = entriesIn(group);
  return entries.length === 1 && /tool-guard[/\\]run/.test(String(field(entries[0], 'command')));
}

/** Codex drops the whole file for a comment, or for one hook of a type that it does not know. */
function checkReadable(file: string): Check[] {
  try {
    const groups = Object.values(field(JSON.parse(textOf(file)), 'hooks') ?? {}).flat();
    if (!groups.flatMap(entriesIn).some((entry) => field(entry, 'type') === 'http')) return [];
  } catch {
    // The fix below names this cause too.
  }
  const fix = {
    en: 'Make it plain JSON, with no comment, byte order mark, trailing comma or hook of type "http".',
    zh: '请将其改为纯 JSON：不含注释、字节顺序标记、尾随逗号或 "http" 类型的钩子。',
  };
  return [problem('error', `Codex ignores ${file}`, `Codex 会忽略 ${file}`, fix)];
}

function checkTrust(hooksFile: string, configFile: string): Check[] {
  const state = valueAt(parseSettings(configFile), ['hooks', 'state']);
  const isTrusted = (name: string): boolean => {
    const groups = groupsOf(hooksFile, textOf(hooksFile), name);
    const at = groups.findIndex(isOurs);
    const record = field(state, trustKey(hooksFile, name, at));
    const hash = trustHash(name, entriesIn(groups[at])[0] ?? {});
    return (
      field(record, 'trusted_hash') === hash &&
      field(record, 'enabled') !== false &&
      field(groups[at], 'matcher') === undefined
    );
  };
  if (['PreToolUse', 'PostToolUse'].every(isTrusted)) return [];
  const fix = {
    en: 'Run `tool-guard install --agent codex`, or trust and enable it with /hooks in Codex.',
    zh: '请运行 `tool-guard install --agent codex`，或在 Codex 中用 /hooks 信任并启用它。',
  };
  return [
    problem(
      'error',
      'The hook is untrusted or disabled, so Codex skips it in silence',
      '钩子未受信任或已被禁用，Codex 会静默跳过它',
      fix,
    ),
  ];
}
