// The shapes of overrides.json and trust.json. Each parser throws on any other.
import * as z from 'zod/mini';
import { policySchema } from './schema';

function parserOf<T>(value: z.ZodMiniType<T>): (data: unknown) => Record<string, T> {
  const schema = z.object({ version: z.literal(1), entries: z.record(z.string(), value) });
  return (data) => schema.parse(data).entries;
}

export const parseOverrides = parserOf(policySchema);
export const parseTrust = parserOf(z.string());
