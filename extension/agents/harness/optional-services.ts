import type { Context, Services } from './harness-api';

/**
 * Asks a service that the guard can do without. One that is missing, or that a later Harness has given another shape,
 * has no answer: it must not be able to refuse calls.
 */
export function consult<Name extends keyof Services, Answer>(
  context: Context,
  name: Name,
  ask: (service: Services[Name]) => Answer,
): Answer | undefined {
  try {
    const service = context.get(name);
    return service && ask(service);
  } catch {
    return undefined;
  }
}
