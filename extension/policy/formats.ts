import { createHash } from 'node:crypto';
import * as z from 'zod/mini';
import type { Format } from './layer-file';
import { onlyTightens, waitsForTrust } from './loosening';
import { parsePolicy } from './parse';
import { type PolicyPatch, policySchema } from './schema';
import { describeSetting, identityOf, type Setting } from './settings';
import type { BuiltIns } from './validate';

export interface PolicyContent {
  text: string;
  settings: Setting[];
}

export function policyFormat(builtIns: BuiltIns | undefined): Format<PolicyContent> {
  return {
    read(text) {
      const { patch, settings, diagnostics } = parsePolicy(text, builtIns);
      return { content: patch && { text, settings }, diagnostics };
    },
    looksCutShort(next, previous) {
      const kept = new Set(next.settings.map(identityOf));
      const dropsSettings = previous?.settings.some((setting) => !kept.has(identityOf(setting))) ?? false;
      return dropsSettings || !/[\n}]/.test(next.text.slice(-1));
    },
    meanwhile(next, previous = { text: '', settings: [] }) {
      const known = new Set(previous.settings.map(describeSetting));
      const added = next.settings.filter(
        (setting) => onlyTightens(setting) && !waitsForTrust(setting) && !known.has(describeSetting(setting)),
      );
      return added.length > 0 ? { ...previous, settings: [...previous.settings, ...added] } : undefined;
    },
  };
}

/** The guard's own records by path. They are JSON, of which no part is valid without the rest. */
function recordsFormat<T>(value: z.ZodMiniType<T>): Format<Record<string, T>> {
  const schema = z.object({ version: z.literal(1), entries: z.record(z.string(), value) });
  const message = {
    en: 'The file is damaged or from a later release. Repair or delete it.',
    zh: '文件已损坏或来自更新的版本，请修复或删除。',
  };
  return {
    read(text) {
      try {
        return { content: schema.parse(JSON.parse(text)).entries, diagnostics: [] };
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
export const overridesFormat = recordsFormat<PolicyPatch>(policySchema);

/** The digest of the content that was trusted for each project file. */
export const trustFormat = recordsFormat(z.string());

export function digestOf(text: string): string {
  return `sha256:${createHash('sha256').update(text).digest('hex')}`;
}
