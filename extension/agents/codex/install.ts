import os from 'node:os';
import path from 'node:path';
import { realPath } from '../../common/environment';
import { field, valueAt } from '../../common/values';
import { PolicyFileError } from '../../policy/layer-file';
import { NOT_UTF8 } from '../../policy/syntax';
import { type Check, problem } from '../check';
import { type HookEvent, isDeciding, TIMEOUT_SECONDS } from '../hooks/events';
import { type InstalledHook, type Installer, switchedOff } from '../hooks/install/installer';
import { foldersUpToRepository, parseSettings, settingIn, textOf, withJsonValue } from '../hooks/install/settings-file';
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
    let text = textToEdit(hooksFile);
    const records = new Map<string, unknown>();
    for (const [name, event] of Object.entries(EVENTS)) {
      const groups = groupsOf(hooksFile, text, name);
      const entry = entryFor(event, hook);
      const [at = groups.length, index = 0] = placeOfOurs(groups) ?? [];
      const entries = entriesIn(groups[at]);
      const [place, old, wanted] =
        entries.length > 1
          ? [[at, 'hooks', index], entries[index], entry]
          : [[at < groups.length ? at : -1], groups[at], { hooks: [entry] }];
      if (JSON.stringify(old) !== JSON.stringify(wanted)) text = withJsonValue(text, ['hooks', name, ...place], wanted);
      records.set(trustKey(hooksFile, name, at, index), { trusted_hash: trustHash(name, entry) });
    }
    return { [configFile]: withTrust(configFile, textToEdit(configFile), records), [hooksFile]: text };
  },

  unregister(hook) {
    const { hooksFile, configFile } = filesOf(hook);
    const original = textToEdit(hooksFile);
    const state = valueAt(parseSettings(configFile), ['hooks', 'state']);
    const records = new Map<string, unknown>();
    let text = original;
    for (const name of Object.keys(EVENTS)) {
      const groups = groupsOf(hooksFile, text, name);
      const placed = groups.map((group, at) =>
        entriesIn(group).map((entry, index) => ({ entry, at, index, key: trustKey(hooksFile, name, at, index) })),
      );
      for (const { at, index } of placed
        .flat()
        .filter(({ entry }) => isOurs(entry))
        .reverse()) {
        const left = groupsOf(hooksFile, text, name);
        const place = entriesIn(left[at]).length > 1 ? [at, 'hooks', index] : left.length > 1 ? [at] : [];
        text = withJsonValue(text, ['hooks', name, ...place], undefined);
      }
      // The user's later hooks move up, and their trust moves with them.
      for (const { key } of placed.flat()) records.set(key, undefined);
      placed
        .filter((group) => group.length === 0 || !group.every(({ entry }) => isOurs(entry)))
        .forEach((group, at) =>
          group
            .filter(({ entry }) => !isOurs(entry))
            .forEach(({ key }, index) => records.set(trustKey(hooksFile, name, at, index), field(state, key))),
        );
    }
    const isBare = text !== original && text.replace(/\s/g, '') === '{"hooks":{}}';
    return { [hooksFile]: isBare ? '' : text, [configFile]: withTrust(configFile, textToEdit(configFile), records) };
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

/** Bytes of another encoding are lost in reading, and would be lost on disk. */
function textToEdit(file: string): string {
  const text = textOf(file);
  if (text.includes('\uFFFD')) throw new PolicyFileError(file, NOT_UTF8);
  return text;
}

function entryFor(event: HookEvent, { command }: InstalledHook): object {
  return {
    type: 'command',
    command: command(event),
    timeout: TIMEOUT_SECONDS[event],
    ...(isDeciding(event) && { onFailure: 'block' }),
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

function isOurs(entry: unknown): boolean {
  return /[/\\]tool-guard[/\\]run('|\.cmd") /.test(String(field(entry, 'command')));
}

/** The group and the index of the guard's entry. A group that it shares counts only if no matcher narrows it. */
function placeOfOurs(groups: readonly unknown[]): [number, number] | undefined {
  for (const [at, group] of groups.entries()) {
    const entries = entriesIn(group);
    const index = entries.findIndex(isOurs);
    if (index >= 0 && (entries.length === 1 || field(group, 'matcher') === undefined)) return [at, index];
  }
  return undefined;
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
    const [at = -1, index = 0] = placeOfOurs(groups) ?? [];
    const record = field(state, trustKey(hooksFile, name, at, index));
    const hash = trustHash(name, entriesIn(groups[at])[index] ?? {});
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
