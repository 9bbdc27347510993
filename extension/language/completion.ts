import { type CompletionItem, CompletionItemKind, InsertTextMode } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { isMap } from 'yaml';
import { BUILT_INS } from '../agents/profiles';
import type { Language } from '../common/localized';
import { type KeyPath, keyOf } from '../policy/key-path';
import { parseYaml } from '../policy/parse';
import { choicesAt, keysAt, typeAt } from '../policy/schema-lookup';
import { DISABLE_LISTS } from '../explain/policy-risks';
import { tokenAt } from './cursor';
import { rangeOf } from './diagnostics';
import { describeEntry, describeKey } from './documentation';

interface Suggestion {
  label: string;
  kind: CompletionItemKind;
  /** What is inserted after the label. */
  tail?: string;
  documentation?: string;
}

/** Stands for the word being typed, so that the parser can say where in the policy that is. */
const PLACEHOLDER = 'placeholder';
const WORD_CHARACTER = /[\w$-]/;
const SUGGEST_AGAIN = { title: '', command: 'editor.action.triggerSuggest' };

function valuesAt(path: KeyPath, language: Language): Suggestion[] {
  const kind = CompletionItemKind.EnumMember;
  const key = keyOf(path);
  const isListItem = typeof path.at(-1) === 'number';
  const entries = BUILT_INS.entries.filter(
    (entry) => key === 'customRules.entry' || (isListItem && DISABLE_LISTS[entry.class] === key),
  );
  return [
    ...choicesAt(path).map((choice) => ({ label: String(choice), kind })),
    ...entries.map((entry) => ({ label: entry.id, kind, documentation: describeEntry(entry, language) })),
  ];
}

/** `indent` is that of the key, if it starts its line. */
function tailOf(path: KeyPath, indent: string | undefined): string {
  const type = typeAt(path);
  if (indent === undefined) return ': ';
  if (type === 'array') return `:\n${indent}  - `;
  return type === 'object' || type === 'record' ? `:\n${indent}  ` : ': ';
}

function suggestionsFor(before: string, after: string, language: Language): Suggestion[] {
  const lineStart = before.slice(before.lastIndexOf('\n') + 1);
  const startsLine = /^[ -]*$/.test(lineStart);
  const hasColon = after.startsWith(':');
  const text = before + PLACEHOLDER + (startsLine && !hasColon ? ': ' : '') + after;
  const token = tokenAt(text, before.length);
  if (!token) return [];
  if (!token.isKey) return valuesAt(token.path, language);
  const section = token.path.slice(0, -1);
  if (typeAt(section) !== 'object') return valuesAt(section, language);
  const siblings = parseYaml(text).getIn(section);
  return keysAt(section)
    .filter((key) => key !== '$schema' && !(isMap(siblings) && siblings.has(key)))
    .map((key) => ({
      label: key,
      kind: CompletionItemKind.Property,
      tail: hasColon ? '' : tailOf([...section, key], startsLine ? ' '.repeat(lineStart.length) : undefined),
      documentation: describeKey([...section, key], language),
    }));
}

export function complete(document: TextDocument, offset: number, language: Language): CompletionItem[] {
  const text = document.getText();
  let [start, end] = [offset, offset];
  while (WORD_CHARACTER.test(text[start - 1] ?? '')) start--;
  while (WORD_CHARACTER.test(text[end] ?? '')) end++;
  if (text[start] === '-' || text[start - 1] === ':') return [];
  const range = rangeOf(document, [start, end]);
  return suggestionsFor(text.slice(0, start), text.slice(end), language).map(
    ({ label, kind, tail = '', documentation }) => ({
      label,
      kind,
      documentation: documentation && { kind: 'markdown', value: documentation },
      textEdit: { range, newText: label + tail },
      insertTextMode: InsertTextMode.asIs,
      command: tail ? SUGGEST_AGAIN : undefined,
    }),
  );
}
