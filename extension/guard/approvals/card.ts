import type { Localized } from '../../common/localized';
import type { FileEffect, FileOperation } from '../../effects/core/effect';
import type { RuleName } from '../../rules/finding';
import type { StakeLine } from '../../stakes/summary';

/** A question for the human. Plain, redacted data; control characters are left for the display to make visible. */
export interface Card {
  id: string;
  /** `escalation` is the agent's own prompt for wider sandbox rights. */
  kind: 'call' | 'escalation';
  sessionKey: string;
  sessionId: string;
  /** The id and the name of the agent's profile. */
  agent: string;
  agentName: string;
  /** The chat's name. Empty until the agent has given one. */
  title: string;
  callId: string;
  workspace: string;
  tool: string;
  urgent: boolean;
  /** Only an answer in the editor can allow it. */
  loosens: boolean;
  /** What would happen, the strictest first. Never empty. */
  risks: CardRisk[];
  /** How many more risks there are than are listed. */
  moreRisks: number;
  /** The command, code or path, in order. What is long is shortened around the responsible parts. */
  source: SourcePart[];
  /** The arguments that `source` does not show. `script` is a responsible line of a script; a name may repeat. */
  args: { name: string; value: string }[];
  /** How the call reaches the responsible commands that stand in script files. */
  chains?: CardChain[];
  files: CardFile[];
  moreFiles: number;
  /** What would be lost, the gravest kind first. Empty if the call is not asked about for a loss. */
  stakes: StakeLine[];
  /** The call asks its agent for these sandbox rights. Allowing the call grants them. */
  sandbox?: { permissions: string; justification: string };
  /** The file for which `Guard.diff` has a before and an after. */
  diffPath?: string;
  /** What the answers `session` and `timed` would cover; it completes "Allow … for this session". Absent: not offered. */
  scope?: Localized;
  /** All that is at stake can be brought back, so the answer `session` is "Allow when nothing is lost". */
  nothingLost: boolean;
  /** The managed policy file that demands this prompt, so that no grant is offered. */
  lockedBy?: string;
  /** Whether the answer `always` is offered. It sets `exemptRecoverable`. */
  offersAlways: boolean;
  /** Epoch milliseconds. */
  createdAt: number;
  expiresAt: number;
  onTimeout: 'deny' | 'allow';
}

export interface CardRisk {
  rule: RuleName;
  id: string;
  summary: Localized;
}

export interface CardChain {
  /** The call's command, then each file's line and its command: `pnpm clean`, `package.json:12`, `git clean -xdf`. */
  steps: string[];
  /** The last file, as a real path, and its line. */
  path: string;
  line: number;
}

export interface SourcePart {
  /** `omitted` stands for text that is left out, and reads like `… 1200 …` (characters). */
  kind: 'plain' | 'responsible' | 'omitted';
  text: string;
}

export interface CardFile {
  operation: FileOperation;
  path: string;
  type: FileEffect['type'];
  destination?: string;
  /** Bytes of an existing file. */
  size?: number;
  /** The files under a folder. Without `exact` there are at least that many. */
  contents?: { files: number; exact: boolean };
}

export type Answer =
  | { kind: 'deny'; note?: string }
  | { kind: 'once' }
  | { kind: 'session' }
  | { kind: 'timed'; minutes: number }
  | { kind: 'always' };

/** Something that can ask a human. */
export interface Prompter {
  readonly place: 'editor' | 'chat';
  /**
   * `signal` aborts once the card is settled in any way. `unavailable` denies the call at once; `dismissed` leaves the
   * card waiting for `Guard.answer` or its timeout; `leftToAgent` ends it, because the agent will ask by itself.
   */
  ask(card: Card, signal: AbortSignal): Promise<Answer | 'unavailable' | 'dismissed' | 'leftToAgent'>;
}
