import { stringify } from 'csv-stringify/sync';
import type { AuditRecord } from './record';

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
];

/** The text of a file. The CSV has the byte order mark that Excel needs to read UTF-8, and no cell is a formula. */
export function exportRecords(records: readonly AuditRecord[], format: 'csv' | 'json'): string {
  if (format === 'json') return `${JSON.stringify(records, undefined, 2)}\n`;
  return stringify(
    records.map((record) => ({ ...record, args: JSON.stringify(record.args) })),
    {
      columns: COLUMNS,
      header: true,
      bom: true,
      record_delimiter: 'windows',
      // A spreadsheet that splits at semicolons or tabs would otherwise find new cells inside a field.
      quoted: true,
      escape_formulas: true,
      cast: { boolean: String },
    },
  );
}
