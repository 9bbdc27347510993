import * as z from 'zod/mini';
import { DESCRIPTIONS, policySchema } from './schema';

/** The text of policies/tool-guard.schema.json. */
export function jsonSchemaText(): string {
  const schema = z.toJSONSchema(z.nullable(policySchema), {
    target: 'draft-7',
    override({ zodSchema, jsonSchema }) {
      const description = DESCRIPTIONS.get(zodSchema);
      if (description) jsonSchema.description = description.en;
    },
  });
  return `${JSON.stringify({ title: 'Tool Guard policy', ...schema }, undefined, 2)}\n`;
}
