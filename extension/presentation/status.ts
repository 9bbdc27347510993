// What the status bar and the panel both say about the guard as a whole.
import { LEVELS, type Level } from '../common/decision';
import type { Localized } from '../common/localized';
import type { PolicyView, Snapshot } from '../guard/snapshot';
import type { SwitchableRule } from '../policy/policy';
import { isOnByDefault, ruleName } from './rule-names';
import { isConnected, liveSessions } from './views';

export interface Status {
  mode: 'locked' | 'disconnected' | 'off' | 'paused' | 'guarding';
  /** The loosest in force, so that the status never promises too much. */
  level: Level | undefined;
  canPause: boolean;
  /** Also while no agent is connected, because the pause would reach one that connects. */
  pausedUntil: number | undefined;
  /** The rules that are on by default, and are off for a folder or a live session. */
  rulesOff: Localized[];
}

export function statusOf(snapshot: Snapshot): Status {
  const sessions = liveSessions(snapshot);
  const views = sessions.length > 0 ? sessions : snapshot.folders;
  const level = LEVELS.find((candidate) => views.some((view) => view.level === candidate));
  const canPause = views.length === 0 || views.some(({ allowsPause }) => allowsPause);
  // A session that may not be paused ignores the window's pause, so the sessions know best.
  const pauses = sessions.length > 0 ? sessions : canPause ? [snapshot] : [];
  const pausedUntil = pauses.reduce((latest, view) => Math.max(latest, view.pausedUntil ?? 0), 0) || undefined;
  const rulesOff = switchedOff([...snapshot.folders, ...sessions]).map(ruleName);
  return { mode: modeOf(snapshot, views, pausedUntil), level, canPause, pausedUntil, rulesOff };
}

function switchedOff(views: readonly PolicyView[]): SwitchableRule[] {
  const off = views.flatMap(({ rules }) => (Object.keys(rules) as SwitchableRule[]).filter((rule) => !rules[rule]));
  return [...new Set(off)].filter(isOnByDefault);
}

function modeOf(snapshot: Snapshot, views: readonly PolicyView[], pausedUntil: number | undefined): Status['mode'] {
  if (snapshot.safeLock || views.some(({ blocker }) => blocker)) return 'locked';
  if (views.some(({ enabled }) => !enabled)) return 'off';
  if (!isConnected(snapshot)) return 'disconnected';
  return pausedUntil ? 'paused' : 'guarding';
}
