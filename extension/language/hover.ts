import type { Hover } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { BUILT_INS } from '../agents/profiles';
import type { Language } from '../common/localized';
import { tokenAt } from './cursor';
import { rangeOf } from './diagnostics';
import { describeEntry, describeKey } from './documentation';

export function hover(document: TextDocument, offset: number, language: Language): Hover | undefined {
  const token = tokenAt(document.getText(), offset);
  if (!token) return undefined;
  const { path, span } = token;
  const holdsId = path.at(-2) === 'disable' || path.at(-1) === 'entry';
  const entry = holdsId && BUILT_INS.entries.find(({ id }) => id === token.value);
  const keyPath = typeof path.at(-1) === 'number' ? path.slice(0, -1) : path;
  const value = entry ? describeEntry(entry, language) : describeKey(keyPath, language);
  return value ? { contents: { kind: 'markdown', value }, range: rangeOf(document, span) } : undefined;
}
