import { errorText } from '../../common/values';
import { redact } from '../../secrets/redact';
import type { Context } from './harness-api';

export function causeOf(error: unknown): string {
  return redact(errorText(error));
}

export function warn(context: Context, message: string): void {
  context.logger.warn(`Tool Guard: ${message}`);
}

/** For what the guard can do without. A throw at start-up stops the Harness, and so does an unhandled rejection. */
export function attempt(context: Context, purpose: string, action: () => unknown): void {
  (async () => action())().catch((error: unknown) => warn(context, `could not ${purpose}: ${causeOf(error)}`));
}

/** What the model is told of a call for which there is no verdict. */
export function uncheckedRefusal(error: unknown): string {
  return `Tool Guard could not check this call, so it was not run: ${causeOf(error)}`;
}
