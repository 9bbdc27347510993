// A record as the panel lists it. The search reads the same texts, so it finds whatever a row shows.
import type { Language, Localized } from '../common/localized';
import { oneLine, visible } from '../common/visible';
import type { AuditFilter, AuditQuery, AuditRecord } from '../guard/audit/record';
import type { Field } from './card-view';
import { type ChatNamer, chatOf } from './chat-names';
import { pathText, subjectOf, truncate } from './format';
import type { LogQuery } from './intent';
import { OUTCOME_NAMES, type Outcome } from './names';
import { ruleName } from './rule-names';

const LONGEST_SUBJECT = 200;

export interface RecordView extends Pick<AuditRecord, 'id' | 'timestamp' | 'blocked'> {
  outcome: Outcome;
  /** Empty for a setting or a connection, whose `subject` says what happened. */
  tool: string;
  subject: string;
  reason: string;
  /** Empty if the record is about no one chat. */
  chat: string;
  fields: Field[];
  args: string;
}

function outcomeOf({ kind, decision, cancelled }: AuditRecord): Outcome {
  if (kind === 'call' || kind === 'escalation') return cancelled ? 'cancelled' : decision;
  return kind === 'dropped' ? 'setting' : kind;
}

export function recordView(record: AuditRecord, nameOf: ChatNamer, language: Language): RecordView {
  const { id, timestamp, blocked, matchedRule, workspace, sessionId, turnIndex } = record;
  const outcome = outcomeOf(record);
  const isEvent = outcome === 'setting' || outcome === 'connection';
  const chat = sessionId && nameOf(chatOf(record));
  const fields: [Localized, string | null][] = [
    [{ en: 'Decision', zh: '结果' }, isEvent ? null : OUTCOME_NAMES[outcome][language]],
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
    tool: isEvent ? '' : oneLine(record.toolName),
    subject: visible(isEvent ? record.reason : truncate(pathText(subjectOf(record), workspace), LONGEST_SUBJECT)),
    reason: isEvent ? '' : visible(record.reason),
    chat,
    fields: fields.flatMap(([name, value]) => (value ? { name: name[language], value: visible(value) } : [])),
    args: visible(JSON.stringify(record.args ?? {}, null, 2)),
  };
}

/** What a record's row and details show besides the record's own texts. */
export function searchText(record: AuditRecord, nameOf: ChatNamer, language: Language): string {
  const { matchedRule, sessionId } = record;
  const rule = matchedRule ? ruleName(matchedRule)[language] : '';
  const chat = sessionId && nameOf(chatOf(record));
  return [OUTCOME_NAMES[outcomeOf(record)][language], rule, chat, visible(subjectOf(record))].join('\n');
}

/** The guard's query for the filters of the panel. */
export function auditQuery({ outcome, ...rest }: LogQuery): AuditQuery {
  return { ...rest, ...(outcome && filterFor(outcome)) };
}

function filterFor(outcome: Outcome): AuditFilter {
  switch (outcome) {
    case 'setting':
    case 'withheld':
    case 'connection':
      return { kinds: [outcome] };
    case 'cancelled':
      return { cancelled: true };
    default:
      return { kinds: ['call', 'escalation'], decisions: [outcome], cancelled: false };
  }
}
