import type { Context, GateDecision } from './harness-api';
import { isMounted } from './mounts';

/** How long a new plugin is waited for. After a real unmount, a call is delayed by this much at most. */
const GRACE_MS = 2000;
const POLL_MS = 20;
const RELOADING = 'Tool Guard was being reloaded, so this call was not run. Make it again.';

/**
 * The Harness unloads a plugin before it starts the new one, and does not say whether one will follow. So for a moment
 * calls are held: they are refused if a new plugin comes, and run as in the stock Harness if none does.
 */
export function holdCallsUntilRemounted({ root }: Context): void {
  if (isMounted()) return;
  const deadline = performance.now() + GRACE_MS;
  const hold = async (_: unknown, next: () => Promise<GateDecision>): Promise<GateDecision> => {
    if (isMounted()) return next();
    while (performance.now() < deadline) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      if (isMounted()) return { kind: 'deny', reason: RELOADING };
    }
    return next();
  };
  try {
    // The listener goes on the root context, because the plugin's own is being disposed of. The timer removes it.
    setTimeout(root.on('tools/pre-execute', hold, { prepend: true }), GRACE_MS).unref();
  } catch {
    // The root context refuses listeners while the whole Harness is stopping, and then no call will come.
  }
}
