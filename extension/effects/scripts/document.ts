// Task files in JSON, YAML and TOML, as plain data with line numbers.
import { findNodeAtLocation, type Node, parse as parseJson, parseTree } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { isNode, parseDocument } from 'yaml';
import { isRecord, valueAt } from '../../common/values';
import type { Context } from '../core/context';
import { parseCache } from '../core/parse-cache';
import type { Script } from '../core/script-file';
import { literal, type Value } from '../core/value';
import { type Lines, openTaskFile } from './task-file';

type Key = string | number;

interface Parsed {
  data: unknown;
  /** Where the text of the value under these keys starts and ends. */
  rangeOf(keys: readonly Key[]): [number, number] | undefined;
}

const FORMATS = {
  json(text: string): Parsed {
    let tree: Node | undefined;
    return {
      data: parseJson(text),
      rangeOf(keys) {
        tree ??= parseTree(text);
        const node = tree && findNodeAtLocation(tree, [...keys]);
        return node && [node.offset, node.offset + node.length];
      },
    };
  },
  yaml(text: string): Parsed {
    const document = parseDocument(text, { merge: true, uniqueKeys: false });
    return {
      data: document.errors.length > 0 ? undefined : document.toJS(),
      rangeOf(keys) {
        // What an alias stands for has no node of its own under these keys.
        const nodes = keys.map((_, index) => document.getIn(keys.slice(0, index + 1), true));
        const [start, end] = nodes.findLast(isNode)?.range ?? [0, 0];
        return [/[|>]/.test(text.charAt(start)) ? text.indexOf('\n', start) + 1 : start, end];
      },
    };
  },
  toml(text: string): Parsed {
    const data = parseToml(text);
    return {
      data,
      // The parser keeps no positions, so the keys and then the value are looked for.
      rangeOf(keys) {
        const value = String(valueAt(data, keys)).trim();
        const pieces = [...keys.filter((key) => typeof key === 'string'), value.split(/["\\\n]/, 1)[0] ?? ''];
        const start = pieces.reduce((from, piece) => Math.max(from, text.indexOf(piece, from)), 0);
        return [start, start + value.length];
      },
    };
  },
};

const caches = { json: parseCache<Parsed>(), yaml: parseCache<Parsed>(), toml: parseCache<Parsed>() };

/** A value in a task file. What is missing, or has another type than is asked for, reads as empty. */
export class Field {
  constructor(
    readonly file: Script,
    private readonly parsed: Parsed,
    private readonly keys: readonly Key[] = [],
    readonly value: unknown = valueAt(parsed.data, keys),
  ) {}

  get(key: Key): Field {
    return new Field(this.file, this.parsed, [...this.keys, key]);
  }

  get exists(): boolean {
    return this.value !== undefined;
  }

  get text(): string | undefined {
    return /^(string|number|boolean)$/.test(typeof this.value) ? String(this.value) : undefined;
  }

  get names(): string[] {
    return isRecord(this.value) ? Object.keys(this.value) : [];
  }

  /** A list's items. Anything else is a list of one. */
  get items(): Field[] {
    if (Array.isArray(this.value)) return this.value.map((_, index) => this.get(index));
    return this.exists ? [this] : [];
  }

  get texts(): string[] {
    return this.items.flatMap(({ text }) => text ?? []);
  }

  /** A table of variables. */
  get variables(): Map<string, Value> {
    const known = this.names.map((name) => [name, this.get(name).text] as const);
    return new Map(known.flatMap(([name, text]) => (text === undefined ? [] : [[name, literal(text)] as const])));
  }

  get lines(): Lines {
    const [start, end] = this.parsed.rangeOf(this.keys) ?? [0, 1];
    const { file } = this.file.source;
    return [file.lineOf(start), file.lineOf(Math.max(start, end - 1))];
  }
}

/** Undefined if the file may not be read or does not parse: its runner would refuse it too. */
export function openDocument(context: Context, name: Value | string | undefined): Field | undefined {
  const file = openTaskFile(context, name);
  if (!file) return undefined;
  const { path } = file.source.file;
  const format = /\.jsonc?$/i.test(path) ? 'json' : /\.toml$/i.test(path) ? 'toml' : 'yaml';
  const parsed = caches[format](file.text, () => {
    try {
      return FORMATS[format](file.text);
    } catch {
      return { data: undefined, rangeOf: () => undefined };
    }
  });
  return isRecord(parsed.data) ? new Field(file, parsed) : undefined;
}
