import { marksOf } from '../effects/core/line-marks';
import type { RememberedFile } from '../effects/core/memory';
import { hasOrigin, UNKNOWN, type Value } from '../effects/core/value';
import { firstState, type SessionState } from '../guard/sessions/state';

type States = Map<string, SessionState>;

/** A reload brings a new copy of this file, so the copies meet on the global object. The number is the state's format. */
const STATES = Symbol.for('dsh-plugin-tool-guard.sessions.2');
const FIRST_RELEASE_STATES = Symbol.for('dsh-plugin-tool-guard.sessions.1');

const shared = globalThis as { [STATES]?: States; [FIRST_RELEASE_STATES]?: States };

/** An unloaded plugin leaves its sessions to the next, so that a reload makes none of them laxer. */
export function leaveStates(states: readonly SessionState[]): void {
  shared[STATES] = new Map(states.map((state) => [state.id, state]));
}

export function takeStates(): SessionState[] {
  const states = [
    ...(shared[STATES]?.values() ?? []),
    ...[...(shared[FIRST_RELEASE_STATES]?.values() ?? [])].map(upgrade),
  ];
  shared[STATES]?.clear();
  shared[FIRST_RELEASE_STATES]?.clear();
  return states;
}

/** Release 0.1 kept no records but the blocks. Its grants reached further than today's may, so they are asked again. */
function upgrade(state: SessionState): SessionState {
  const { id, workspace, startedAt, recentBlocks, counters, memory } = state;
  const files = Object.entries(memory.files).map(([path, file]) => [path, upgradeFile(file)]);
  const droppedRecords = Math.max(0, counters.totalChecked - recentBlocks.length);
  return {
    ...firstState(id, workspace, startedAt),
    ...state,
    memory: { ...memory, files: Object.fromEntries(files) },
    grants: [],
    records: recentBlocks.toReversed(),
    droppedRecords,
  };
}

/** Release 0.1 kept the text that a session wrote. Now the file is read when it runs, if the session is its author. */
function upgradeFile({ content, ...file }: RememberedFile & { content?: Value }): RememberedFile {
  if (!content) return file;
  const { text, origins } = content;
  const isKnown = !text.includes(UNKNOWN);
  const authorship = !isKnown && hasOrigin(content, 'file') ? marksOf(text) : 'whole';
  return { ...file, authorship, origins, isLiteral: isKnown && origins.length === 0 };
}
