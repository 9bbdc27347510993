import { posix } from 'node:path';
import { concat, literal, type Origin, reshaped, UNKNOWN, type Value, withText } from '../../core/value';
import { type Field, INHERITED } from '../state';
import type { Step } from '../step';
import { valueOf } from '../variables';

/** A part of a word after substitution. Bare text may be a pattern, and an expansion's result is split as well. */
export interface Piece {
  kind: 'quoted' | 'bare' | 'expanded' | 'boundary';
  value: Field;
}

const MAX_PATTERN_LENGTH = 4096;
const WILDCARD = /[*?]|\[[^[]*\]|[+@!]\(/;
const ONLY_WILDCARDS = /^(?:\*+(?:\?\**)?|\?\*+|[@+*]\(\*\)|\[[!^]\.\]\*+)$/;

export function separatorsOf(step: Step): string {
  return valueOf(step, { name: 'IFS' })?.text ?? ' \t\n';
}

/** A text in which no character has a meaning in a pattern. */
function escapePattern(text: string): string {
  return text.replace(/[\\*?[\]()|+@!^-]/g, '\\$&');
}

export function patternOf(pieces: readonly Piece[]): string {
  return pieces.map(({ kind, value }) => (kind === 'quoted' ? escapePattern(value.text) : value.text)).join('');
}

/** Splits a word's pieces into fields and tries their patterns on the disk. */
export function addFields(step: Step, pieces: readonly Piece[], fields: Field[]): void {
  let current: Piece[] = [];
  const finish = (): void => {
    if (current.length > 0) addMatches(step, current, fields);
    current = [];
  };
  for (const piece of pieces) {
    const { kind, value } = piece;
    if (kind === 'boundary') finish();
    else if (kind !== 'expanded') current.push(piece);
    else {
      const separators = separatorsOf(step);
      const parts = separators.includes(UNKNOWN) ? [UNKNOWN] : splitKeepingSeparators(step, value.text, separators);
      for (const [index, text] of parts.entries()) {
        if (index % 2 === 0) {
          if (text !== '') current.push(text === value.text ? piece : { kind, value: withText(value, text) });
          continue;
        }
        if (current.length === 0 && text.trim() !== '') fields.push(withText(value, ''));
        finish();
      }
    }
  }
  finish();
}

/** Fields at the even places, and what separates them at the odd ones. */
export function splitKeepingSeparators(step: Step, text: string, separators: string): string[] {
  step.spend(separators.length / 8);
  const characters = new Set(separators);
  const isBlank = (at: number): boolean => characters.has(text.charAt(at)) && ' \t\n'.includes(text.charAt(at));
  const parts: string[] = [];
  let start = 0;
  for (let end = 0; end < text.length; end++) {
    if (!characters.has(text.charAt(end))) continue;
    let next = end;
    while (isBlank(next)) next++;
    if (characters.has(text.charAt(next))) next++;
    while (isBlank(next)) next++;
    step.spend(1);
    parts.push(text.slice(start, end), text.slice(end, next));
    start = next;
    end = next - 1;
  }
  parts.push(text.slice(start));
  return parts;
}

function addMatches(step: Step, pieces: readonly Piece[], fields: Field[]): void {
  step.spend(1);
  const whole = joinValues(pieces);
  const isOpen = pieces.some(({ kind, value }) => kind === 'expanded' && value.text.includes(UNKNOWN));
  const word: Field = isOpen ? { ...reshaped(whole), several: true } : whole;
  const unquoted = pieces.map(({ kind, value }) => (kind === 'quoted' ? '' : value.text)).join('');
  if (!WILDCARD.test(unquoted) || step.hasOption('noglob')) return void fields.push(word);

  const pattern = patternOf(pieces);
  step.spend(pattern.length / 8);
  const isEverything = ONLY_WILDCARDS.test(posix.basename(pattern));
  const add = (field: Field, name: string): void =>
    void fields.push(isEverything ? { ...field, everythingIn: posix.dirname(name) } : field);
  const ignores = step.binding('GLOBIGNORE');
  const options = {
    dot: step.hasOption('dotglob') || (ignores !== INHERITED && ignores.items.length > 0),
    globstar: step.hasOption('globstar'),
    nocase: step.hasOption('nocaseglob'),
  };
  const matches = pattern.length > MAX_PATTERN_LENGTH ? undefined : step.context.files.glob(pattern, options);
  if (!matches) {
    const text = word.text.replace(/[*?]+|[+@!]?\([^()]*\)|\[[^[\]]*\]/g, UNKNOWN);
    // Whoever reads these files reads an unknown part of the folder that the pattern starts in.
    const start = text.slice(0, text.lastIndexOf('/', text.indexOf(UNKNOWN)) + 1) || '.';
    const path = word.text.includes(UNKNOWN) ? undefined : step.context.files.locate(literal(start))?.path;
    const names: Origin[] = path === undefined ? [] : [{ kind: 'names', path }];
    return add({ text, origins: [...word.origins, ...names], several: true }, word.text);
  }
  step.spend(matches.length);
  for (const name of matches) add(literal(name), name);
  if (matches.length === 0 && !step.hasOption('nullglob')) add(word, word.text);
}

/** The pieces as one value, as an assignment takes them. */
export function joinPieces(pieces: readonly Piece[]): Value {
  const { text, origins } = joinValues(pieces);
  return { text, origins };
}

function joinValues(pieces: readonly Piece[]): Field {
  const whole = concat(pieces.map(({ value }) => value));
  const isAlone = pieces.some(({ value }) => value.text.length === whole.text.length);
  return isAlone ? whole : reshaped(whole);
}
