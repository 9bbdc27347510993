import * as z from 'zod/mini';
import { LEVELS } from '../common/decision';
import { auditRecordSchema } from './audit/record-schema';
import type { SessionState } from './session-state';

const text = z.string();
const number = z.number();
const switches = z.optional(z.record(text, z.boolean()));

const coverage = z.union([
  z.object({ kind: z.literal('scope'), rule: text, key: text, folder: z.optional(text) }),
  z.object({ kind: z.literal('sessionFiles') }),
  z.object({ kind: z.literal('rule'), rule: text }),
]);

const schema = z.object({
  id: text,
  workspace: text,
  startedAt: number,
  settings: z.object({ level: z.optional(z.enum(LEVELS)), rules: switches, whitelist: switches }),
  pausedUntil: z.nullable(number),
  grants: z.array(
    z.object({ id: text, covers: coverage, label: z.object({ en: text, zh: text }), expiresAt: z.nullable(number) }),
  ),
  counters: z.object({ totalChecked: number, allowed: number, rejected: number, approved: number, timeout: number }),
  blocksToday: z.object({ day: number, count: number }),
  recentBlocks: z.array(auditRecordSchema),
  memory: z.object({
    files: z.record(text, z.looseObject({ stamp: text, created: z.boolean(), isFolder: z.boolean() })),
    activity: z.array(z.tuple([number, number])),
    shells: z.record(text, z.looseObject({ cwd: z.optional(text) })),
  }),
  searchBases: z.array(text),
});

/** Checks a state that comes from another process, as far as the guard itself reads it. */
export function parseSessionState(state: unknown): SessionState {
  const { data, error } = schema.safeParse(state);
  if (error) throw new Error(`The session's state is malformed at "${error.issues[0]?.path.join('.')}".`);
  return data as SessionState;
}
