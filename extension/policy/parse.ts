import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, type Node, parseDocument } from 'yaml';
import { misindentedLine } from './indentation';
import { type Diagnostic, type Issue, MAX_ISSUES, type Span } from './issue';
import type { KeyPath } from './key-path';
import { matchedTexts } from './mangled-entries';
import { type PolicyPatch, policySchema } from './schema';
import { keysAt, typeAt } from './schema-lookup';
import { emptyListsOf, type Setting } from './settings';
import { ALIAS_BOMB, explainLine, MAX_ALIASES, NOT_UTF8, refusalOf, type SyntaxFault, syntaxFaults } from './syntax';
import { type BuiltIns, validatePolicy } from './validate';

export interface ParsedPolicy {
  /** Absent if the text is invalid. */
  patch?: PolicyPatch;
  settings: Setting[];
  /** The keys of the lists that are written as `[]`. */
  emptyLists: string[];
  diagnostics: Diagnostic[];
  lineOf(path: KeyPath): number;
  /** Finds the place of a further issue in the text. */
  locate(issue: Issue): Diagnostic;
}

/** The library does not take a lone CR as the end of a line, so one comment would swallow the whole file. */
function withLineFeeds(text: string): string {
  return text.replace(/\r(?!\n)/g, '\n');
}

/** Duplicate keys are left to `syntaxFaults`: the library's own check takes quadratic time. */
export function parseYaml(text: string, lineCounter?: LineCounter): Document {
  return parseDocument(withLineFeeds(text), {
    lineCounter,
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
  });
}

function spanOf(node: unknown): Span | undefined {
  return isNode(node) && node.range && node.range[1] > node.range[0] ? [node.range[0], node.range[1]] : undefined;
}

/** The place of an issue, or the nearest place if its path leads through an alias or to a missing key. */
function placeOf(document: Document, { path, onKey }: Pick<Issue, 'path' | 'onKey'>): { span: Span; exact?: Node } {
  let node: unknown = document.contents;
  let key: unknown;
  for (const step of path) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === step)
      : undefined;
    const child = isSeq(node) ? node.items[Number(step)] : pair?.value;
    if (!pair && !child) return { span: spanOf(key) ?? spanOf(node) ?? [0, 0] };
    [node, key] = [child, pair?.key];
  }
  const target = onKey ? key : node;
  const span = spanOf(target);
  const emptyAt = (isNode(target) && target.range?.[0]) || 0;
  return span ? { span, exact: target as Node } : { span: spanOf(key) ?? [emptyAt, emptyAt] };
}

function hasPolicyShape(text: string): boolean {
  const document = parseYaml(text);
  if (syntaxFaults(document, text).length > 0) return false;
  try {
    return policySchema.safeParse(document.toJS({ maxAliasCount: MAX_ALIASES })).success;
  } catch {
    return false;
  }
}

/** Whether a text, valid or not, seems meant as a policy: it has one of the keys, or nothing but `version: 1`. */
export function looksLikePolicy(source: string): boolean {
  const keys = keysAt([]).filter((key) => !['$schema', 'version', 'tests'].includes(key));
  // UTF-16 has a NUL beside each letter.
  const text = source.replaceAll('\0', '');
  // Other formats have `rules` too, as a list.
  if (new RegExp(`^\\W{0,2}(${keys.join('|')}) ?[:：](?!(?<=rules:)\\s*[-[])`, 'm').test(text)) return true;
  try {
    const found = Object.keys(JSON.parse(text.trim()) as object);
    return found.some((key) => keys.includes(key)) || found.join() === 'version';
  } catch {
    return new RegExp(`^\\s*\\{\\s*["']?(version|${keys.join('|')})["']?\\s*:`).test(text.trim());
  }
}

/** Reads a policy's text. It never throws. Spans do not count a byte order mark. */
export function parsePolicy(source: string, builtIns?: BuiltIns): ParsedPolicy {
  const refusal = refusalOf(withLineFeeds(source));
  const text = refusal ? '' : source.replace(/^\uFEFF/, '');
  const lines = new LineCounter();
  const document = parseYaml(text, lines);

  const lineAt = ([start]: Span): number => Math.max(1, lines.linePos(start).line);
  const lineOf = (path: KeyPath): number => lineAt(placeOf(document, { path }).span);
  const locate = (issue: Issue): Diagnostic => {
    const { span, exact } = placeOf(document, issue);
    const needsQuotes =
      issue.severity === 'error' &&
      typeAt(issue.path) === 'string' &&
      isScalar(exact) &&
      exact.type === 'PLAIN' &&
      typeof exact.value !== 'string';
    const source = text.slice(...span);
    const hasEscape = issue.severity === 'error' && /^"[^']*\\[^']*"$/.test(source);
    const quoted = hasEscape ? `'${source.slice(1, -1)}'` : needsQuotes ? JSON.stringify(source) : undefined;
    const replacement = issue.replacement ?? quoted;
    const fix = exact && replacement !== undefined ? { span, text: replacement } : undefined;
    return { severity: issue.severity, message: issue.message, span, line: lineAt(span), fix };
  };
  const common = { locate, lineOf };
  const invalid = (faults: readonly SyntaxFault[]): ParsedPolicy => {
    const explained = faults.slice(0, MAX_ISSUES).map((fault) => explainLine(text, fault.span[0]) ?? fault);
    const diagnostics = explained.map((fault) => ({ severity: 'error' as const, ...fault, line: lineAt(fault.span) }));
    const isFirstAtItsPlace = ({ span }: Diagnostic, index: number): boolean =>
      diagnostics.findIndex((other) => other.span[0] === span[0]) === index;
    return { ...common, settings: [], emptyLists: [], diagnostics: diagnostics.filter(isFirstAtItsPlace) };
  };

  const faults = refusal ? [{ message: refusal, span: [0, 0] as const }] : syntaxFaults(document, text);
  const orOneLine = (found: readonly SyntaxFault[]): ParsedPolicy => {
    const offset = Math.min(...found.map(({ span }) => span[0]));
    const line = refusal || explainLine(text, offset) ? undefined : misindentedLine(text, offset, hasPolicyShape);
    return invalid(line ? [line] : found);
  };
  if (faults.length > 0) return orOneLine(faults);
  let data: unknown;
  try {
    data = document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch {
    return invalid([{ message: ALIAS_BOMB, span: [0, 0] }]);
  }
  const { patch, settings, issues } = validatePolicy(data, builtIns);
  const diagnostics = issues.map(locate);
  if (!patch) return diagnostics.length > 1 ? orOneLine(diagnostics) : invalid(diagnostics);
  // In a file of another encoding, such as GBK, only ASCII has come through. That is harmless in a comment.
  const garbled = text.includes('\uFFFD') && settings.flatMap(matchedTexts).find(([, it]) => /\P{ASCII}/u.test(it));
  if (garbled) return invalid([locate({ severity: 'error', path: garbled[0], message: NOT_UTF8 })]);
  return { ...common, patch, settings, emptyLists: emptyListsOf(data), diagnostics };
}
