import { type HereDoc, parse, type Word, type WordPart } from 'unbash';
import { join, parentOf } from '../../../common/paths';
import { EMPTY, literal, UNKNOWN, type Value } from '../../core/value';
import type { Field } from '../state';
import type { Step } from '../step';
import { valueOf, variable } from '../variables';
import { evaluate, numberValue } from './arithmetic';
import { type Atom, expandBraces } from './braces';
import { addFields, joinPieces, patternOf, type Piece } from './fields';
import { addParameter } from './parameters';
import { substituteCommand, substituteProcess } from './substitutions';

const NEEDS_EXPANSION = /[\\'"$`~*?[{(\r\uFFFF]/;
const PLAINLY_QUOTED = /^(?:'[^'\uFFFF]*'|"[^"\\$`\uFFFF]*")$/;
const ASSIGNMENT_START = /^[A-Za-z_]\w*\+?=/;

/** Adds the fields that a word expands to, as an argument does. */
export function expandWord(step: Step, word: Word, fields: Field[] = []): Field[] {
  step.spend(1 + word.text.length / 64);
  if (!NEEDS_EXPANSION.test(word.text) || word.text === '[') {
    fields.push(literal(word.text));
    return fields;
  }
  if (PLAINLY_QUOTED.test(word.text)) {
    fields.push(literal(word.text.slice(1, -1)));
    return fields;
  }
  const atoms = atomsOf(word);
  // Whether a carriage return before a line break is part of the last word depends on the shell and the terminal.
  const last = atoms.at(-1);
  if (typeof last === 'string' && last.endsWith('\r') && step.choose([true, false]))
    atoms.splice(-1, 1, last.slice(0, -1));
  const hasBraces = atoms.some((atom) => typeof atom === 'string' && atom.includes('{'));
  for (const variant of hasBraces ? expandBraces(step, atoms) : [atoms]) {
    addFields(step, piecesOf(step, variant, ASSIGNMENT_START.test(word.text)), fields);
  }
  return fields;
}

export function expandWords(step: Step, words: readonly Word[]): Field[] {
  const fields: Field[] = [];
  for (const word of words) expandWord(step, word, fields);
  return fields;
}

/** A word's value without splitting or globbing. */
export function expandValue(step: Step, word: Word, { isAssigned = false } = {}): Value {
  step.spend(word.text.length / 64);
  return NEEDS_EXPANSION.test(word.text) ? joinPieces(piecesOf(step, atomsOf(word), isAssigned)) : literal(word.text);
}

/** A word as a pattern, in which a backslash quotes. */
export function expandPattern(step: Step, word: Word): string {
  return patternOf(expandPieces(step, word));
}

export function expandPieces(step: Step, word: Word): Piece[] {
  return piecesOf(step, atomsOf(word), false);
}

/** Parts that stand between double quotes. */
export function expandQuoted(step: Step, parts: readonly WordPart[]): Value {
  const pieces: Piece[] = [];
  for (const part of parts) addPart(step, part, true, pieces);
  return joinPieces(pieces);
}

export function expandHereDocument(step: Step, { body, delimiter, operator }: HereDoc): Value {
  const isPlain = delimiter?.quoted ?? true;
  const parts = isPlain ? undefined : body.parts;
  const text = isPlain ? body.text : body.text.replace(/\\(?:\n|([$`\\]))/g, '$1');
  const value = parts ? expandQuoted(step, parts) : sourceText(step, text);
  return operator === '<<-' ? { ...value, text: value.text.replace(/^\t+/gm, '') } : value;
}

/** Expands a text that bash reads a second time, such as a subscript or a prompt. */
export function expandText(step: Step, text: string): Value {
  if (!/[$`"']/.test(text)) return literal(text);
  return step.reading(`"${text.replace(/^'([^']*)'$/, '$1')}"`, (source) => {
    const command = parse(source).commands[0]?.command;
    return command?.type === 'Command' && command.name ? expandValue(step, command.name) : literal(UNKNOWN);
  });
}

function atomsOf({ text, parts }: Word): Atom[] {
  return parts ? parts.flatMap(flattened) : [text];
}

function flattened(part: WordPart): Atom | Atom[] {
  switch (part.type) {
    case 'Literal':
      return part.text;
    case 'Glob':
      return part.parts ? ['[', ...part.parts.flatMap(flattened), ']'] : part.text;
    case 'ExtendedGlob':
      return part.parts ? [`${part.operator}(`, ...part.parts.flatMap(flattened), ')'] : part.text;
    case 'BraceExpansion':
      return part.parts ? ['{', ...part.parts.flatMap(flattened), '}'] : part.text;
    default:
      return part;
  }
}

function sourceText(step: Step, text: string): Value {
  step.spend(text.length / 64);
  const { origins } = step.scope;
  return origins.length > 0 && text.includes(UNKNOWN) ? { text, origins } : literal(text);
}

function piecesOf(step: Step, atoms: readonly Atom[], isAssigned: boolean): Piece[] {
  const pieces: Piece[] = [];
  for (const [index, atom] of atoms.entries()) {
    if (typeof atom !== 'string') {
      addPart(step, atom, false, pieces);
      continue;
    }
    const segments = isAssigned && atom.includes('~') ? atom.split(/(?<=[=:])(?=~)/) : [atom];
    for (const [place, segment] of segments.entries()) {
      const tilde = index === 0 || place > 0 ? /^~([\w.+-]*)([/:]?)/.exec(segment) : null;
      const isPrefix = tilde && (tilde[2] !== '' || (tilde[0] === segment && index === atoms.length - 1));
      const user = isPrefix ? tilde[1] : undefined;
      if (user !== undefined) pieces.push({ kind: 'quoted', value: homeOf(step, user) });
      addBareText(step, user === undefined ? segment : segment.slice(1 + user.length), pieces);
    }
  }
  return pieces;
}

function addBareText(step: Step, source: string, pieces: Piece[]): void {
  for (const [index, text] of source.split(/\\(.)/s).entries()) {
    const isEscaped = index % 2 === 1;
    if (text === '' || (isEscaped && text === '\n')) continue;
    pieces.push({ kind: isEscaped ? 'quoted' : 'bare', value: sourceText(step, text) });
  }
}

function homeOf(step: Step, user: string): Value {
  const { home, variables } = step.scope.context.trace.environment;
  if (user === '') return valueOf(step, { name: 'HOME' }) ?? literal(home);
  if (/^(\+|\+?0)$/.test(user)) return variable(step, 'PWD');
  if (user === '-') return variable(step, 'OLDPWD');
  if (/^[+-]?\d+$/.test(user)) return literal(UNKNOWN);
  if (user === variables.USER || home.endsWith(`/${user}`)) return literal(home);
  return literal(user === 'root' ? '/root' : join(home === '/root' ? '/home' : parentOf(home), user));
}

function addPart(step: Step, part: WordPart, isQuoted: boolean, pieces: Piece[]): void {
  const kind = isQuoted ? 'quoted' : 'expanded';
  switch (part.type) {
    case 'DoubleQuoted':
    case 'LocaleString':
      if (part.parts.length === 0) pieces.push({ kind: 'quoted', value: EMPTY });
      for (const child of part.parts) addPart(step, child, true, pieces);
      return;
    case 'SimpleExpansion':
    case 'ParameterExpansion':
      return addParameter(step, part, isQuoted, pieces);
    case 'CommandExpansion':
      return void pieces.push({ kind, value: substituteCommand(step, part) });
    case 'ArithmeticExpansion':
      return void pieces.push({ kind, value: numberValue(evaluate(step, part.expression)) });
    case 'ProcessSubstitution':
      return void pieces.push({ kind: 'quoted', value: substituteProcess(step, part) });
    case 'AnsiCQuoted':
      return void pieces.push({ kind: 'quoted', value: sourceText(step, part.value.split('\0', 1)[0] ?? '') });
    default:
      return void pieces.push({ kind: 'quoted', value: sourceText(step, 'value' in part ? part.value : part.text) });
  }
}
