import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, type Node, parseDocument } from 'yaml';
import { type Diagnostic, type Issue, MAX_ISSUES, type Span } from './issue';
import type { PolicyPatch } from './schema';
import { typeAt } from './schema-lookup';
import type { Setting } from './settings';
import { ALIAS_BOMB, explainLine, MAX_ALIASES, refusalOf, type SyntaxFault, syntaxFaults } from './syntax';
import { type BuiltIns, validatePolicy } from './validate';

export interface ParsedPolicy {
  /** Absent if the text is invalid. */
  patch?: PolicyPatch;
  settings: Setting[];
  diagnostics: Diagnostic[];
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
function placeOf(document: Document, { path, onKey }: Issue): { span: Span; exact?: Node } {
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

/** Reads a policy's text. It never throws. Spans do not count a byte order mark. */
export function parsePolicy(source: string, builtIns?: BuiltIns): ParsedPolicy {
  const refusal = refusalOf(withLineFeeds(source));
  const text = refusal ? '' : source.replace(/^\uFEFF/, '');
  const lines = new LineCounter();
  const document = parseYaml(text, lines);

  const lineOf = ([start]: Span): number => Math.max(1, lines.linePos(start).line);
  const locate = (issue: Issue): Diagnostic => {
    const { span, exact } = placeOf(document, issue);
    const needsQuotes =
      issue.severity === 'error' && typeAt(issue.path) === 'string' && isScalar(exact) && exact.type === 'PLAIN';
    const replacement = issue.replacement ?? (needsQuotes ? JSON.stringify(text.slice(...span)) : undefined);
    const fix = exact && replacement !== undefined ? { span, text: replacement } : undefined;
    return { severity: issue.severity, message: issue.message, span, line: lineOf(span), fix };
  };
  const invalid = (faults: readonly SyntaxFault[]): ParsedPolicy => {
    const explained = faults.slice(0, MAX_ISSUES).map((fault) => explainLine(text, fault.span[0]) ?? fault);
    const diagnostics = explained.map((fault) => ({ severity: 'error' as const, ...fault, line: lineOf(fault.span) }));
    const isFirstAtItsPlace = ({ span }: Diagnostic, index: number): boolean =>
      diagnostics.findIndex((other) => other.span[0] === span[0]) === index;
    return { settings: [], diagnostics: diagnostics.filter(isFirstAtItsPlace), locate };
  };

  const faults = refusal ? [{ message: refusal, span: [0, 0] as const }] : syntaxFaults(document, text);
  if (faults.length > 0) return invalid(faults);
  let data: unknown;
  try {
    data = document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch {
    return invalid([{ message: ALIAS_BOMB, span: [0, 0] }]);
  }
  const { patch, settings, issues } = validatePolicy(data, builtIns);
  const diagnostics = issues.map(locate);
  return patch ? { patch, settings, diagnostics, locate } : invalid(diagnostics);
}
