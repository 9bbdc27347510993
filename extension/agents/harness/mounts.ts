import type { Undo } from './harness-api';

interface Mount {
  config: unknown;
  start(): Undo;
}

interface Mounts {
  all: Mount[];
  active?: { mount: Mount; stop: Undo };
}

/** Each install route loads its own copy of this file, so the copies meet on the global object. */
const MOUNTS = Symbol.for('dsh-plugin-tool-guard.mounts');

/** Keeps exactly one mount of the plugin at work, so that no call is asked about twice. Returns what unmounts. */
export function mount(added: Mount): Undo {
  const mounts = ((globalThis as { [MOUNTS]?: Mounts })[MOUNTS] ??= { all: [] });
  mounts.all.push(added);
  elect(mounts);
  return () => {
    mounts.all = mounts.all.filter((other) => other !== added);
    elect(mounts);
  };
}

/** Whether any copy of the plugin is at work. */
export function isMounted(): boolean {
  return (globalThis as { [MOUNTS]?: Mounts })[MOUNTS]?.active !== undefined;
}

/** A mount that the user has configured goes before one that they have not. */
function elect(mounts: Mounts): void {
  const chosen = mounts.all.find(({ config }) => Object.keys(config ?? {}).length > 0) ?? mounts.all[0];
  if (chosen === mounts.active?.mount) return;
  mounts.active?.stop();
  mounts.active = undefined;
  if (chosen) mounts.active = { mount: chosen, stop: chosen.start() };
}
