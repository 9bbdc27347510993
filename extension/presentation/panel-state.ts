import type { AuditPage } from '../guard/audit/record';
import type { Suggestion } from '../guard/learning/suggestion';
import type { Snapshot } from '../guard/snapshot';
import type { SwitchableRule } from '../policy/policy';
import type { LogQuery } from './intent';

export const LOG_PAGE_SIZE = 50;

/** In the order in which the panel lists them. */
export const SWITCHABLE_RULES = [
  'dangerousCommands',
  'irreversible',
  'sensitiveFiles',
  'pathWhitelist',
  'writeProtection',
  'dataLeak',
  'network',
] as const satisfies readonly SwitchableRule[];

export type Tab = 'overview' | 'activity' | 'rules';

/** The one object that the page draws. */
export interface PanelState {
  /** The extension's clock, which may differ from that of a remote window. */
  now: number;
  tab: Tab;
  snapshot: Snapshot;
  /** Why no Harness can connect to this window. */
  bridgeProblem: string | undefined;
  /** Whether the Harness's patch names the plugin. */
  isMounted: boolean;
  /** By card: the files that a git discard would lose. */
  uncommitted: Record<string, string[]>;
  suggestions: SuggestionView[];
  masks: Mask[];
  /** Only while the Activity tab shows. */
  log: LogView | undefined;
}

export interface LogView {
  query: LogQuery;
  page: AuditPage;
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
