// Selections from a snapshot that the editor and the page both make.
import type { PolicyView, SessionView } from '../guard/snapshot';
import type { PolicyProblem } from '../policy/policy';
import type { PanelSnapshot } from './panel-state';

export function liveSessions(snapshot: PanelSnapshot): SessionView[] {
  return snapshot.sessions.filter(({ endedAt }) => endedAt === null);
}

/** The window's folders, then those of sessions that work elsewhere. */
export function folderViews(snapshot: PanelSnapshot): PolicyView[] {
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
export function policyProblems(snapshot: PanelSnapshot): ShownProblem[] {
  const problems = new Map<string, ShownProblem>();
  const keyOf = ({ file, line, message }: PolicyProblem): string => JSON.stringify([file, line, message]);
  const views = [...snapshot.folders, ...liveSessions(snapshot)];
  for (const { blocker } of views) if (blocker) problems.set(keyOf(blocker), { ...blocker, blocksCalls: true });
  for (const problem of views.flatMap((view) => view.problems)) {
    if (!problems.has(keyOf(problem))) problems.set(keyOf(problem), { ...problem, blocksCalls: false });
  }
  return [...problems.values()];
}
