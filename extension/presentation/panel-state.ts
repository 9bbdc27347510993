import type { Level } from '../common/decision';
import type { Suggestion } from '../guard/learning/suggestion';
import type { Snapshot } from '../guard/snapshot';
import type { SwitchableRule } from '../policy/policy';
import type { AgentView } from './agents';
import type { CardView } from './card-view';
import type { LogQuery } from './intent';
import type { RecordView } from './record-view';
import type { Status } from './status';

export const LOG_PAGE_SIZE = 50;

export type Tab = 'overview' | 'activity' | 'rules';

/** The one object that the page draws. */
export interface PanelState {
  /** The extension's clock, which may differ from that of a remote window. */
  now: number;
  tab: Tab;
  snapshot: PanelSnapshot;
  status: Status;
  cards: CardView[];
  recentBlocks: RecordView[];
  /** By session key. */
  chatNames: Record<string, string>;
  switches: RuleSwitch[];
  /** Why no agent can connect to this window. */
  bridgeProblem: string | undefined;
  agents: AgentView[];
  suggestions: SuggestionView[];
  masks: Mask[];
  /** Only while the Activity tab shows. */
  log: LogView | undefined;
}

/** Cards and records come as views of their own. */
export type PanelSnapshot = Omit<Snapshot, 'cards' | 'recentBlocks'>;

export interface RuleSwitch {
  /** Undefined for a rule that is always on. */
  rule: SwitchableRule | undefined;
  title: string;
  description: string;
  fromLevel: Level;
}

export interface LogView {
  query: LogQuery;
  /** One page, newest first. */
  records: RecordView[];
  /** How many match in all. */
  total: number;
  /** How many older records are gone from the memory. */
  dropped: number;
  /** The choices of the filters. */
  tools: string[];
  chats: { id: string; name: string }[];
  keptDays: string[];
}

export interface SuggestionView extends Omit<Suggestion, 'before' | 'after'> {
  /** The changed lines and those around them, each starting with `+`, `-` or a space. */
  diff: string[];
}

/** A setting made in the panel that hides another value in a policy file. */
export interface Mask {
  workspace: string;
  /** The folder for which it was set: the workspace or one above it. */
  folder: string;
  key: string;
  value: string;
  file: string;
  fileValue: string;
}
