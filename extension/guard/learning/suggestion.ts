import type { Localized } from '../../common/localized';

/** A policy change that the human's answers speak for. Plain, redacted data. */
export interface Suggestion {
  id: string;
  effect: 'allow' | 'reject';
  title: Localized;
  workspace: string;
  /** The past calls that it would have decided, newest first. */
  calls: { at: number; tool: string; excerpt: string }[];
  /** The policy file that would change, and its text. */
  file: string;
  before: string;
  after: string;
}
