import { closest, distance } from 'fastest-levenshtein';
import type { Localized } from '../common/localized';
import type { KeyPath } from './key-path';

/** An `error` makes the whole policy invalid. A `skipped` entry is left out and the rest applies. */
type Severity = 'error' | 'skipped' | 'warning';

/** Something wrong with a value of a policy. */
export interface Issue {
  severity: Severity;
  message: Localized;
  path: KeyPath;
  /** The key is at fault, not its value. */
  onKey?: boolean;
  /** YAML text that puts it right. */
  replacement?: string;
}

/** Offsets into the text. */
export type Span = readonly [start: number, end: number];

/** Something wrong with a part of a policy's text. */
export interface Diagnostic {
  severity: Severity;
  message: Localized;
  span: Span;
  /** From 1. */
  line: number;
  fix?: { span: Span; text: string };
}

/** More than this many help nobody, and a hostile file could have a million. */
export const MAX_ISSUES = 100;

export function clipValue(text: string): string {
  return text.length > 60 ? `${text.slice(0, 60)}…` : text;
}

/** The candidate of which `word` is a likely misspelling. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0 || word.length > 64) return undefined;
  const fold = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, '');
  const folded = candidates.map(fold);
  const best = closest(fold(word), folded);
  return distance(fold(word), best) <= Math.max(2, best.length / 3) ? candidates[folded.indexOf(best)] : undefined;
}

export function withSuggestion(message: Localized, suggestion: string | undefined): Localized {
  if (suggestion === undefined) return message;
  return { en: `${message.en} Did you mean "${suggestion}"?`, zh: `${message.zh}是否想写“${suggestion}”？` };
}
