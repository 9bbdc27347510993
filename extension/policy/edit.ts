// Edits are spliced into the text. Printing the whole document again would move comments between sections.
import { isDeepStrictEqual } from 'node:util';
import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Pair,
  stringify,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { isObject } from '../common/values';
import { type KeyPath } from './key-path';
import { PolicyFileError } from './layer-file';
import { parsePolicy, parseYaml } from './parse';
import type { PolicyPatch } from './schema';
import { assign, identityOf, patchOf, settingsOf } from './settings';
import { NOT_UTF8 } from './syntax';

interface Splice {
  start: number;
  end: number;
  text: string;
}

type Section = Record<string, unknown>;

function rangeOf(node: unknown): { start: number; end: number } {
  const [start = 0, end = 0] = (isNode(node) && node.range) || [];
  return { start, end };
}

class Splicer {
  private readonly document: Document;
  private readonly step: number;

  /** `text` has plain line feeds, and ends with one unless it is empty. */
  constructor(private readonly text: string) {
    this.document = parseYaml(text);
    this.step = /^ {2,}(?=\w)/m.exec(text)?.[0].length ?? 2;
  }

  with(changes: Section): string {
    const { contents } = this.document;
    const splices = isMap(contents) ? this.intoMap(contents, changes, []) : [this.intoEmptyFile(changes)];
    let [result, done] = ['', 0];
    for (const { start, end, text } of splices.toSorted((a, b) => a.start - b.start)) {
      result += this.text.slice(done, start) + text;
      done = end;
    }
    return result + this.text.slice(done);
  }

  private intoEmptyFile(changes: Section): Splice {
    return { start: this.text.length, end: this.text.length, text: (this.text && '\n') + this.block(changes, 0) };
  }

  private intoMap(map: YAMLMap, changes: Section, path: KeyPath): Splice[] {
    const pairs = new Map(map.items.map((pair) => [isScalar(pair.key) ? String(pair.key.value) : '', pair]));
    const entries = Object.entries(changes);
    const added = entries.filter(([key]) => !pairs.has(key));
    const changed = entries.flatMap(([key, value]) => {
      const pair = pairs.get(key);
      return pair ? this.intoPair(pair, value, [...path, key], map.flow === true) : [];
    });
    return added.length > 0 ? [...changed, this.append(map, Object.fromEntries(added))] : changed;
  }

  private intoPair(pair: Pair, change: unknown, path: KeyPath, isInFlow: boolean): Splice[] {
    const node = pair.value;
    const isWhole = !isObject(change) || (path[0] === 'tools' && path.length === 2);
    const staysFlow = isInFlow || (isNode(node) && Boolean(node.comment));
    if (!isWhole && isCollection(node) && (node.items.length > 0 || staysFlow))
      return isMap(node) ? this.intoMap(node, change as Section, path) : [this.append(node as YAMLSeq, change)];
    const old: unknown = isAlias(node)
      ? node.resolve(this.document)?.toJS(this.document)
      : isScalar(node)
        ? node.value
        : null;
    const value = isWhole ? change : combined(old, change);
    const key = rangeOf(pair.key);
    const afterColon = this.text.indexOf(':', key.end) + 1;
    const { start, end } = isNode(node) ? rangeOf(node) : { start: afterColon, end: afterColon };
    if (isInFlow || !isObject(value) || Object.keys(value).length === 0) {
      if (isScalar(node) && start < end)
        return [{ start, end, text: isInFlow ? JSON.stringify(value) : this.flow(value) }];
      const lineEnd = this.text[end - 1] === '\n' ? '\n' : '';
      return [{ start: afterColon, end: start < end ? end : afterColon, text: ` ${this.flow(value)}${lineEnd}` }];
    }
    // The value goes on lines of its own, below a comment that follows the key.
    const below = this.nextLine(start < end ? end - 1 : afterColon);
    const text = this.block(value, this.columnOf(key.start) + this.step);
    if (start === end) return [{ start: below, end: below, text }];
    if (this.text[end - 1] === '\n') return [{ start: this.nextLine(afterColon), end, text }];
    return [
      { start: afterColon, end, text: '' },
      { start: below, end: below, text },
    ];
  }

  /** Adds entries after the last one, and so before any comment that introduces what follows. */
  private append(collection: YAMLMap | YAMLSeq, entries: object): Splice {
    const { start } = rangeOf(collection);
    const isEmpty = collection.items.length === 0;
    if (!collection.flow) {
      const column = this.columnOf(start);
      // A comment that is indented further still belongs to the last entry.
      const nested = new RegExp(`(\\n* {${column + 1},}#.*\\n)*`, 'y');
      nested.lastIndex = this.nextLine(this.endOf(collection) - 1);
      nested.test(this.text);
      return { start: nested.lastIndex, end: nested.lastIndex, text: this.block(entries, column) };
    }
    const at = isEmpty ? start + 1 : this.endOfLast(collection);
    const isJson = this.text.trimStart().startsWith('{');
    const inner = (isJson ? JSON.stringify(entries) : this.flow(entries)).slice(1, -1);
    return { start: at, end: at, text: isEmpty ? inner : `, ${inner}` };
  }

  /** Where a node's own text ends. The library counts the comments after a block as part of it. */
  private endOf(node: unknown): number {
    return isCollection(node) && !node.flow ? this.endOfLast(node as YAMLMap | YAMLSeq) : rangeOf(node).end;
  }

  private endOfLast(collection: YAMLMap | YAMLSeq): number {
    if (isSeq(collection)) return this.endOf(collection.items.at(-1));
    const { key, value } = collection.items.at(-1) as Pair;
    const { start, end } = rangeOf(value);
    return start < end ? this.endOf(value) : this.text.indexOf(':', rangeOf(key).end) + 1;
  }

  private nextLine(offset: number): number {
    return this.text.indexOf('\n', offset) + 1;
  }

  private columnOf(offset: number): number {
    return offset === 0 ? 0 : offset - this.text.lastIndexOf('\n', offset - 1) - 1;
  }

  private block(value: unknown, column: number): string {
    const text = stringify(value, { lineWidth: 0, indent: this.step, aliasDuplicateObjects: false });
    return text.replace(/^(?=.)/gm, ' '.repeat(column));
  }

  private flow(value: unknown): string {
    return stringify(value, { lineWidth: 0, collectionStyle: 'flow', flowCollectionPadding: false }).trim();
  }
}

/** An alias or a lone entry gets a copy of its own, with the change in it. */
function combined(old: unknown, change: unknown): unknown {
  if (Array.isArray(change)) return [...[old ?? []].flat(), ...change];
  if (!isObject(old) || !isObject(change)) return change;
  return { ...old, ...Object.fromEntries(Object.entries(change).map(([key, it]) => [key, combined(old[key], it)])) };
}

/** A policy's text with a patch written into it. Every other character stays as it is. */
export function editPolicyText(file: string, text: string, patch: PolicyPatch): string {
  const before = parsePolicy(text);
  const error = before.diagnostics.find(({ severity }) => severity === 'error');
  if (error) throw new PolicyFileError(`${file}:${error.line}`, error.message);
  const present = new Map(before.settings.map((setting) => [identityOf(setting), setting.value]));
  const changes = settingsOf(patch).filter(
    (setting) => !isDeepStrictEqual(present.get(identityOf(setting)), setting.value),
  );
  if (changes.length === 0) return text;

  // Bytes of another encoding were lost in reading, and would be lost on disk.
  if (text.includes('\uFFFD')) throw new PolicyFileError(file, NOT_UTF8);

  const mark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const plain = text
    .slice(mark.length)
    .replace(/\r\n?/g, '\n')
    .replace(/[^\n]$/, '$&\n');
  const edited = new Splicer(plain).with(assign({}, changes));

  // A value that is shared through an anchor would change in its other places too.
  if (!isDeepStrictEqual(patchOf(parsePolicy(edited).settings), patchOf([...before.settings, ...changes]))) {
    throw new PolicyFileError(file, {
      en: 'The change would alter other values through an anchor or a merge key. Make it by hand.',
      zh: '此更改会通过锚点或合并键影响其他值，请手动修改。',
    });
  }
  return mark + (text.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited);
}
