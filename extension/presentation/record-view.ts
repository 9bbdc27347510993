// A record as the panel lists it. The search reads the same texts, so it finds whatever a row shows.
import type { Language, Localized } from '../common/localized';
import { oneLine, visible } from '../common/visible';
import type { AuditRecord } from '../guard/audit/record';
import type { Field } from './card-view';
import type { ChatNamer } from './chat-names';
import { pathText, subjectOf, truncate } from './format';
import { OUTCOME_NAMES, type Outcome } from './names';
import { ruleName } from './rule-names';

const LONGEST_SUBJECT = 200;

export interface RecordView extends Pick<AuditRecord, 'id' | 'timestamp' | 'blocked'> {
  outcome: Outcome;
  /** Empty for a setting, whose `subject` says what was set. */
  tool: string;
  subject: string;
  reason: string;
  /** Empty if the record is about no one chat. */
  chat: string;
  fields: Field[];
  args: string;
}

export function outcomeOf({ kind, decision }: AuditRecord): Outcome {
  return kind === 'setting' || kind === 'withheld' ? kind : decision;
}

export function recordView(record: AuditRecord, nameOf: ChatNamer, language: Language): RecordView {
  const { id, timestamp, blocked, matchedRule, workspace, sessionId, turnIndex } = record;
  const outcome = outcomeOf(record);
  const isSetting = outcome === 'setting';
  const chat = sessionId && nameOf({ id: sessionId, workspace });
  const fields: [Localized, string | null][] = [
    [{ en: 'Decision', zh: '结果' }, isSetting ? null : OUTCOME_NAMES[outcome][language]],
    [{ en: 'Rule', zh: '规则' }, matchedRule && ruleName(matchedRule)[language]],
    [{ en: 'Reason', zh: '原因' }, record.reason],
    [{ en: 'Chat', zh: '对话' }, chat],
    [{ en: 'Folder', zh: '文件夹' }, workspace],
    [{ en: 'Turn', zh: '轮次' }, turnIndex > 0 ? String(turnIndex) : null],
  ];
  return {
    id,
    timestamp,
    blocked,
    outcome,
    tool: isSetting ? '' : oneLine(record.toolName),
    subject: visible(isSetting ? record.reason : truncate(pathText(subjectOf(record), workspace), LONGEST_SUBJECT)),
    reason: isSetting ? '' : visible(record.reason),
    chat,
    fields: fields.flatMap(([name, value]) => (value ? { name: name[language], value: visible(value) } : [])),
    args: visible(JSON.stringify(record.args ?? {}, null, 2)),
  };
}

/** Every word of the search must stand somewhere in the record's row or details, in any letter case. */
export function recordSearch(search: string, nameOf: ChatNamer, language: Language): (record: AuditRecord) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return () => true;
  return (record) => {
    const { tool, subject, fields, args } = recordView(record, nameOf, language);
    // Every record of a folder has its path, so a word from that would find them all.
    const values = fields.map(({ value }) => value).filter((value) => value !== record.workspace);
    const text = [tool, subject, ...values, args, record.matchedRule, ...textsIn(record.args)].join('\n').toLowerCase();
    return words.every((word) => text.includes(word));
  };
}

/** The arguments as they were written, without JSON's escapes. */
function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
