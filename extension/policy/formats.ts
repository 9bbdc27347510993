import type { Localized } from '../common/localized';
import type { Format } from './layer-file';
import { onlyTightens, waitsForTrust } from './loosening';
import { looksLikePolicy, parsePolicy } from './parse';
import { parseOverrides, parseTrust } from './records-format';
import { describeSetting, identityOf, type Setting } from './settings';
import type { BuiltIns } from './validate';

export interface PolicyContent {
  text: string;
  settings: Setting[];
  /** The keys of the lists that are written as `[]`. */
  emptyLists: string[];
}

export function policyFormat({
  builtIns,
  isUnattended,
}: {
  builtIns?: BuiltIns;
  isUnattended?: boolean;
}): Format<PolicyContent> {
  return {
    read(text) {
      const { patch, settings, emptyLists, diagnostics, lineOf } = parsePolicy(text, builtIns);
      const numbered = settings.map((setting) => ({ ...setting, line: lineOf(setting.path) }));
      return { content: patch && { text, settings: numbered, emptyLists }, diagnostics };
    },
    blocksWhenInvalid: (lastGood) => isUnattended === true && !lastGood?.settings.length,
    looksCutShort(next, previous) {
      const kept = new Set(next.settings.map(identityOf));
      const dropsSettings = previous?.settings.some((setting) => !kept.has(identityOf(setting))) ?? false;
      return dropsSettings || !/[\n}]/.test(next.text.slice(-1));
    },
    meanwhile(next, previous = { text: '', settings: [], emptyLists: [] }) {
      const known = new Set(previous.settings.map(describeSetting));
      const added = next.settings.filter(
        (setting) => onlyTightens(setting) && !waitsForTrust(setting) && !known.has(describeSetting(setting)),
      );
      return added.length > 0 ? { ...previous, settings: [...previous.settings, ...added] } : undefined;
    },
  };
}

/** A floor with a hole in it is no floor, so a skipped entry is an error, and no error is sat out. */
export function managedFormat(builtIns: BuiltIns | undefined): Format<PolicyContent> {
  const format = policyFormat({ builtIns });
  return {
    ...format,
    read(text) {
      const { content, diagnostics } = format.read(text);
      const strict = diagnostics.map((it) => (it.severity === 'skipped' ? { ...it, severity: 'error' as const } : it));
      return { content, diagnostics: strict };
    },
    blocksWhenInvalid: () => true,
  };
}

function misnamedMessage(rightFile: string): Localized {
  return {
    en: `The guard does not read a policy under this name. Move its settings to ${rightFile}, and remove this file.`,
    zh: `防护程序不会读取此名称的策略。请将其中的设置移到 ${rightFile}，并删除此文件。`,
  };
}

/** A file under a wrong name is an error if it holds a key of a policy. */
export function misnamedFormat(rightFile: string): Format<never> {
  return {
    read(text) {
      return { diagnostics: looksLikePolicy(text) ? [{ severity: 'error', message: misnamedMessage(rightFile) }] : [] };
    },
    blocksWhenInvalid: () => true,
  };
}

/** The guard's own records by path. They are JSON, of which no part is valid without the rest. */
function recordsFormat<T>(parse: (data: unknown) => Record<string, T>): Format<Record<string, T>> {
  const message = {
    en: 'The file is damaged or from a later release. Repair or delete it.',
    zh: '文件已损坏或来自更新的版本，请修复或删除。',
  };
  return {
    read(text) {
      try {
        return { content: parse(JSON.parse(text)), diagnostics: [] };
      } catch {
        return { diagnostics: [{ severity: 'error', message }] };
      }
    },
  };
}

export function recordsText(entries: Record<string, unknown>): string {
  return `${JSON.stringify({ version: 1, entries }, undefined, 2)}\n`;
}

/** What the human set for each folder. */
export const overridesFormat = recordsFormat((data) => parseOverrides(data));

/** The fingerprint of what was trusted for each project file. */
export const trustFormat = recordsFormat((data) => parseTrust(data));
