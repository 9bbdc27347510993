// What the status bar and the panel both say about the guard as a whole.
import { LEVELS, type Level } from '../common/decision';
import type { Localized } from '../common/localized';
import type { PolicyView, Snapshot } from '../guard/snapshot';
import type { SwitchableRule } from '../policy/policy';
import type { AgentView } from './agents';
import { isOnByDefault, ruleName } from './rule-names';
import { liveSessions } from './views';

export interface Status {
  mode: 'locked' | 'disconnected' | 'off' | 'paused' | 'guarding';
  isConnected: boolean;
  /** The loosest in force, so that the status never promises too much. */
  level: Level | undefined;
  canPause: boolean;
  /** Also while no agent is connected, because the pause would reach one that connects. */
  pausedUntil: number | undefined;
  /** The rules that are on by default, and are off for a folder or a live session. */
  rulesOff: Localized[];
  /** The names of the agents that are connected, but whose calls are not checked. */
  unguarded: string[];
}

export function statusOf(snapshot: Snapshot, agents: readonly AgentView[] = []): Status {
  const sessions = liveSessions(snapshot);
  const views = sessions.length > 0 ? sessions : snapshot.folders;
  const level = LEVELS.find((candidate) => views.some((view) => view.level === candidate));
  const canPause = views.length === 0 || views.some(({ allowsPause }) => allowsPause);
  // A session that may not be paused ignores the window's pause, so the sessions know best.
  const pauses = sessions.length > 0 ? sessions : canPause ? [snapshot] : [];
  const pausedUntil = pauses.reduce((latest, view) => Math.max(latest, view.pausedUntil ?? 0), 0) || undefined;
  const rulesOff = switchedOff([...snapshot.folders, ...sessions]).map(ruleName);
  // An agent with hooks keeps no connection, so its setup or its sessions must speak for it.
  const isConnected =
    snapshot.connections.length + sessions.length > 0 ||
    agents.some(({ state, isPlugin }) => state === 'guarded' && !isPlugin);
  const unguarded = agents.filter(({ state }) => state === 'unguarded').map(({ name }) => name);
  const mode = faultOf(snapshot, views) ?? (!isConnected ? 'disconnected' : pausedUntil ? 'paused' : 'guarding');
  return { mode, isConnected, level, canPause, pausedUntil, rulesOff, unguarded };
}

function switchedOff(views: readonly PolicyView[]): SwitchableRule[] {
  const off = views.flatMap(({ rules }) => (Object.keys(rules) as SwitchableRule[]).filter((rule) => !rules[rule]));
  return [...new Set(off)].filter(isOnByDefault);
}

function faultOf({ safeLock }: Snapshot, views: readonly PolicyView[]): 'locked' | 'off' | undefined {
  if (safeLock || views.some(({ blocker }) => blocker)) return 'locked';
  return views.some(({ enabled }) => !enabled) ? 'off' : undefined;
}
