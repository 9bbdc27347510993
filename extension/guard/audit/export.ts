import { stringify } from 'csv-stringify/sync';
import type { Language } from '../../common/localized';
import { visible } from '../../common/visible';
import { eventEntry } from './log';
import type { AuditPage, AuditRecord } from './record';

const COLUMNS: (keyof AuditRecord)[] = [
  'id',
  'timestamp',
  'sessionId',
  'turnIndex',
  'toolName',
  'args',
  'decision',
  'matchedRule',
  'reason',
  'kind',
  'blocked',
  'workspace',
  'agent',
  'title',
];

/** A spreadsheet that splits at semicolons or tabs misses the quotes around a field, and finds new cells inside it. */
const INNER_FORMULA = /[;\t\n](?=[" ]{0,20}[=+@-])/g;

/** The text of a file. The CSV has the byte order mark that Excel needs to read UTF-8, and no cell is a formula. */
export function exportRecords(records: readonly AuditRecord[], format: 'csv' | 'json'): string {
  if (format === 'json') return `${JSON.stringify(records, undefined, 2)}\n`;
  return stringify(
    records.map((record) => ({ ...record, args: argumentsCell(record.args) })),
    {
      columns: COLUMNS,
      header: true,
      bom: true,
      record_delimiter: 'windows',
      quoted: true,
      escape_formulas: true,
      cast: { boolean: String, string: (text) => visible(text).replace(INNER_FORMULA, "$&'") },
    },
  );
}

/** A page's records for an export. If older ones are gone, a last record says how many. */
export function withDroppedNote({ records, dropped }: AuditPage, language: Language): AuditRecord[] {
  if (dropped === 0) return records;
  const text = {
    en: `${dropped} older ${dropped === 1 ? 'record is' : 'records are'} no longer in memory and not in this export.`,
    zh: `另有 ${dropped} 条较早的记录已不在内存中，未包含在此导出中。`,
  };
  const place = { id: 'dropped', timestamp: records.at(-1)?.timestamp ?? '', sessionId: '' };
  return [...records, { ...place, ...eventEntry('dropped', text[language], ''), args: { droppedRecords: dropped } }];
}

/** JSON's own escapes make the cell safe, so it still parses to the same arguments. */
function argumentsCell(args: unknown): string {
  const escape = (text: string): string =>
    text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return JSON.stringify(args ?? null)
    .replace(INNER_FORMULA, escape)
    .replace(/[^ -~]/gu, (character) => (visible(character) === character ? character : escape(character)));
}
