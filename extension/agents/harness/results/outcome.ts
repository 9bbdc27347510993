import { field, textField } from '../../../common/values';
import type { CallRequest, FinishedCall } from '../../../guard/connection';
import type { ToolResult } from '../harness-api';

export type Outcome = Pick<FinishedCall, 'failed' | 'terminalId'>;

/** How a persistent shell's result ends after a timeout or an `exit`. Neither counts as an error. */
const SHELL_RESET = /The persistent \w+ shell was reset;[^\n]*$/;

export function outcomeOf({ tool, persistentShell }: CallRequest, result: ToolResult): Outcome {
  if (result.isError) return { failed: true };
  const { value } = result;
  const wasReset = persistentShell !== undefined && typeof value === 'string' && SHELL_RESET.test(value.slice(-200));
  return {
    failed: wasReset || field(value, 'timedOut') === true,
    terminalId: tool === 'terminal_open' ? textField(value, 'sessionId') : undefined,
  };
}
