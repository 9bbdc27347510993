// What the status bar and the panel both say about the guard as a whole.
import { LEVELS, type Level } from '../common/decision';
import type { PolicyProblem } from '../policy/policy';
import type { PolicyView, SessionView, Snapshot } from '../guard/snapshot';

export interface Status {
  mode: 'locked' | 'disconnected' | 'off' | 'paused' | 'guarding';
  /** The loosest in force, so that the status never promises too much. */
  level: Level | undefined;
  pausedUntil: number | undefined;
}

export function liveSessions(snapshot: Snapshot): SessionView[] {
  return snapshot.sessions.filter(({ endedAt }) => endedAt === null);
}

/** The window's folders, then those of sessions that work elsewhere. */
export function folderViews(snapshot: Snapshot): PolicyView[] {
  const views = new Map<string, PolicyView>();
  for (const view of [...snapshot.folders, ...liveSessions(snapshot)]) {
    if (!views.has(view.workspace)) views.set(view.workspace, view);
  }
  return [...views.values()];
}

export interface ShownProblem extends PolicyProblem {
  blocksCalls: boolean;
}

/** Each once, though a file may apply to several folders and sessions. */
export function policyProblems(snapshot: Snapshot): ShownProblem[] {
  const problems = new Map<string, ShownProblem>();
  const keyOf = ({ file, line, message }: PolicyProblem): string => JSON.stringify([file, line, message]);
  const views = [...snapshot.folders, ...liveSessions(snapshot)];
  for (const { blocker } of views) if (blocker) problems.set(keyOf(blocker), { ...blocker, blocksCalls: true });
  for (const problem of views.flatMap((view) => view.problems)) {
    if (!problems.has(keyOf(problem))) problems.set(keyOf(problem), { ...problem, blocksCalls: false });
  }
  return [...problems.values()];
}

export function statusOf(snapshot: Snapshot): Status {
  const sessions = liveSessions(snapshot);
  const views = sessions.length > 0 ? sessions : snapshot.folders;
  const level = LEVELS.find((candidate) => views.some((view) => view.level === candidate));
  // A session at the strict level ignores the window's pause, so the sessions know best.
  const pauses = sessions.length > 0 ? sessions : level === 'strict' ? [] : [snapshot];
  const pausedUntil = pauses.reduce((latest, view) => Math.max(latest, view.pausedUntil ?? 0), 0) || undefined;
  return { mode: modeOf(snapshot, views, pausedUntil), level, pausedUntil };
}

function modeOf(snapshot: Snapshot, views: readonly PolicyView[], pausedUntil: number | undefined): Status['mode'] {
  if (snapshot.safeLock || views.some(({ blocker }) => blocker)) return 'locked';
  if (views.some(({ enabled }) => !enabled)) return 'off';
  if (pausedUntil) return 'paused';
  return snapshot.connections.length > 0 ? 'guarding' : 'disconnected';
}
