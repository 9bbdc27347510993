import * as z from 'zod/mini';
import { AUDIT_DECISIONS, type AuditRecord, RECORD_KINDS } from './record';

/** For records that come from a file or from another process. */
export const auditRecordSchema: z.ZodMiniType<AuditRecord> = z.object({
  id: z.string(),
  timestamp: z.string(),
  kind: z.enum(RECORD_KINDS),
  sessionId: z.string(),
  agent: z.optional(z.string()),
  title: z.optional(z.string()),
  workspace: z.string(),
  turnIndex: z.number(),
  toolName: z.string(),
  args: z.unknown(),
  decision: z.enum(AUDIT_DECISIONS),
  matchedRule: z.nullable(z.string()),
  reason: z.string(),
  blocked: z.boolean(),
  dangerous: z.optional(z.boolean()),
  cancelled: z.optional(z.boolean()),
  readableFolder: z.optional(z.string()),
});
