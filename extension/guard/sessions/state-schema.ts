import * as z from 'zod/mini';
import { LEVELS } from '../../common/decision';
import { auditRecordSchema } from '../audit/record-schema';
import type { SessionState } from './state';

const text = z.string();
const number = z.number();
const switches = z.optional(z.record(text, z.boolean()));

const coverage = z.union([
  z.looseObject({
    kind: z.literal('scope'),
    rule: text,
    key: text,
    folder: z.optional(text),
    paths: z.optional(z.array(text)),
  }),
  z.object({ kind: z.literal('recoverable') }),
  z.object({ kind: z.literal('reading'), folder: text }),
  z.object({ kind: z.literal('rule'), rule: text }),
]);

export const settingsSchema = z.object({ level: z.optional(z.enum(LEVELS)), rules: switches, whitelist: switches });

const memoryShape = z.looseObject({
  files: z.record(text, z.looseObject({ stamp: text, created: z.boolean(), isFolder: z.boolean() })),
  activity: z.array(z.tuple([number, number])),
  shells: z.record(text, z.looseObject({ cwd: z.optional(text) })),
  selections: z.optional(z.record(text, text)),
});
export const memorySchema = memoryShape as z.ZodMiniType as z.ZodMiniType<SessionState['memory']>;

/** For a state that comes from another process. It is checked as far as the guard itself reads it. */
export const sessionStateSchema = z.object({
  id: text,
  title: text,
  workspace: text,
  startedAt: number,
  settings: settingsSchema,
  pausedUntil: z.nullable(number),
  grants: z.array(
    z.object({ id: text, covers: coverage, label: z.object({ en: text, zh: text }), expiresAt: z.nullable(number) }),
  ),
  counters: z.object({ totalChecked: number, allowed: number, rejected: number, approved: number, timeout: number }),
  blocksToday: z.object({ day: number, count: number }),
  recentBlocks: z.array(auditRecordSchema),
  minutes: z.array(z.object({ start: number, allowed: number, approved: number, blocked: number })),
  records: z.array(auditRecordSchema),
  droppedRecords: number,
  memory: memorySchema,
  searchBases: z.array(text),
} satisfies Record<keyof SessionState, unknown>) as z.ZodMiniType as z.ZodMiniType<SessionState>;
