import type { Decision, Level } from '../common/decision';
import type { EffectivePolicy, PolicyProblem, SwitchableRule } from '../policy/policy';
import type { Card } from './approvals/card';
import type { Counters } from './audit/counters';
import type { AuditRecord } from './audit/record';
import type { Grant } from './sessions/state';

/** All that a panel draws, as plain data. Times are epoch milliseconds. */
export interface Snapshot {
  /** The plugins that are connected. A hook shows only through its sessions. */
  connections: ConnectionView[];
  /** The live ones first, then the newest. */
  sessions: SessionView[];
  /** The folders asked for, without any session's own changes. */
  folders: PolicyView[];
  /** The end of a pause of the whole window, which also reaches sessions that start during it. */
  pausedUntil: number | null;
  /** The guard failed, and rejected the call. It clears when a call is next judged without a fault. */
  safeLock: { cause: string; at: number } | null;
  /** Why kept records or learning data cannot be written. Calls are judged as ever. */
  storageProblem: string | null;
  /** Oldest first. */
  cards: Card[];
  counters: Counters;
  todayBlockCount: number;
  /** The last 30 minutes, one entry a minute, oldest first. */
  timeline: TimelineEntry[];
  /** Newest first. */
  recentBlocks: AuditRecord[];
  /** Changes whenever the audit log in memory does. */
  auditRevision: number;
  /** Changes whenever the suggestions may have. */
  learningRevision: number;
}

interface ConnectionView {
  id: string;
  /** The id and the name of the agent's profile. */
  agent: string;
  agentName: string;
  pid?: number;
  pluginVersion: string;
  connectedAt: number;
}

export interface PolicyView {
  workspace: string;
  enabled: boolean;
  level: Level;
  rules: Record<SwitchableRule, boolean>;
  /** Besides the workspace. */
  whitelist: string[];
  /** False at `strict`, and where a policy says `allowPause: false`. */
  allowsPause: boolean;
  /** The lines of the nearest project file that count only once it is trusted. */
  awaitingTrust: NonNullable<EffectivePolicy['awaitingTrust']>;
  /** The keys that the managed policy keeps from being loosened. `value` is the loosest that a single value may be. */
  locks: { key: string; file: string; value: unknown }[];
  problems: PolicyProblem[];
  /** Calls are rejected until this is mended. */
  blocker: PolicyProblem | null;
}

export interface SessionView extends PolicyView {
  /** Names the session among those of all agents. */
  key: string;
  id: string;
  agent: string;
  agentName: string;
  /** The chat's name, redacted. Empty until the agent has given one. */
  title: string;
  /** Null for a hook's session. */
  connectionId: string | null;
  startedAt: number;
  endedAt: number | null;
  pausedUntil: number | null;
  /** Without what they cover, which is not redacted. */
  grants: Omit<Grant, 'covers'>[];
  counters: Counters;
}

/** What one live session would get for a command. */
export interface SessionVerdict {
  sessionKey: string;
  decision: Decision;
  /** What lifts some or all of the findings. */
  liftedBy?: 'pause' | 'grant';
}

/** One minute's calls. */
export interface TimelineEntry {
  start: number;
  allowed: number;
  approved: number;
  blocked: number;
}
