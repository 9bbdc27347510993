import { GUARD_TOOLS } from '../../guard/guard-tools';
import type { Execution, ToolDefinition } from './harness-api';

/** The `guard_*` tools as the Harness takes them. The Guard validates their arguments and runs them. */
export function guardTools(run: (execution: Execution) => Promise<unknown>): ToolDefinition[] {
  return Object.entries(GUARD_TOOLS).map(([name, { description, properties = {}, required, returns = 'object' }]) => ({
    name,
    description: description.replace(/\s+/g, ' '),
    parameters: { type: 'object', properties, ...(required && { required }) },
    output: { schema: { type: returns }, render: (_, value) => [{ type: 'text', text: JSON.stringify(value) }] },
    // The Harness refuses a result with an undefined property.
    execute: async (_, execution) => JSON.parse(JSON.stringify(await run(execution))) as unknown,
  }));
}
