import { promisify } from 'node:util';
import { brotliDecompress } from 'node:zlib';
import type { Node, Parser } from '@vscode/tree-sitter-wasm';
import { GrammarNeeded } from '../core/grammar-needed';
import { LimitExceeded } from '../core/limits';

export type SyntaxNode = Node;
export type Grammar = keyof typeof PACKED_GRAMMARS;
type Packed = Promise<{ default: string }>;

const PACKED_GRAMMARS = {
  python: (): Packed => import('@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm'),
  // It reads plain JavaScript too.
  typescript: (): Packed => import('@vscode/tree-sitter-wasm/wasm/tree-sitter-typescript.wasm'),
  // JSX takes the place of TypeScript's `<Type>value`.
  tsx: (): Packed => import('@vscode/tree-sitter-wasm/wasm/tree-sitter-tsx.wasm'),
};
/** Recovering from syntax errors can take far longer than the text's length suggests. */
const MAX_PARSE_MICROS = 600_000;

const parsers = new Map<Grammar, Parser>();
const loading = new Map<Grammar, Promise<void>>();
let runtime: ReturnType<typeof startRuntime> | undefined;

/** Parses a text and hands its tree to `read`, after which the tree is freed. */
export function withSyntaxTree<T>(grammar: Grammar, text: string, read: (root: SyntaxNode) => T): T {
  const parser = parsers.get(grammar);
  if (!parser) throw new GrammarNeeded(() => loadOnce(grammar));
  // Processor time, so that a busy machine does not turn a sound script away.
  const start = process.cpuUsage();
  // If the time limit interrupts the parser, it is never put back, and the next call loads a sound one.
  parsers.delete(grammar);
  loading.delete(grammar);
  const tree = parser.parse(text, null, { progressCallback: () => process.cpuUsage(start).user > MAX_PARSE_MICROS });
  parsers.set(grammar, parser);
  if (!tree) {
    parser.reset();
    throw new LimitExceeded('work');
  }
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

function loadOnce(grammar: Grammar): Promise<void> {
  const loaded = loading.get(grammar) ?? load(grammar);
  loading.set(grammar, loaded);
  return loaded;
}

async function load(grammar: Grammar): Promise<void> {
  const { Language, Parser } = await (runtime ??= startRuntime());
  const language = await Language.load(await unpack(PACKED_GRAMMARS[grammar]()));
  parsers.set(grammar, new Parser().setLanguage(language));
}

async function startRuntime(): Promise<typeof import('@vscode/tree-sitter-wasm')> {
  const { default: treeSitter } = await import('@vscode/tree-sitter-wasm');
  const options = { wasmBinary: await unpack(import('@vscode/tree-sitter-wasm/wasm/tree-sitter.wasm')) };
  await treeSitter.Parser.init({ ...options, locateFile: (name) => name });
  return treeSitter;
}

async function unpack(packed: Packed): Promise<Uint8Array> {
  return promisify(brotliDecompress)(Buffer.from((await packed).default, 'base64'));
}
