import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Localized } from '../extension/common/localized';
import { visible } from '../extension/common/visible';
import { pathText, sessionText, shortId, shortened, subjectOf } from '../extension/presentation/format';
import { DECISION_NAMES, ruleName } from '../extension/presentation/names';
import type { AuditDecision, AuditRecord } from '../extension/guard/audit/record';
import { localize, timeText } from './host';
import { Hint, Icon } from './parts';

const DECISION_ICONS: Record<AuditDecision, string> = {
  allow: 'check',
  reject: 'circle-slash',
  approve_allow: 'pass',
  approve_deny: 'error',
  timeout: 'clockface',
};
const KIND_ICONS: Partial<Record<AuditRecord['kind'], string>> = { setting: 'gear', withheld: 'eye-closed' };

export function Records({ records, empty }: { records: AuditRecord[]; empty: Localized }): VNode {
  // While a record is open the list stands still, or new calls would push it away from under the reader.
  const [open, setOpen] = useState<{ id: string; among: AuditRecord[] }>();
  const shown = open && records.length > 0 ? open.among : records;
  if (shown.length === 0) return <Hint text={empty} />;
  return (
    <ul class="records">
      {shown.map((record) => (
        <li key={record.id}>
          <button
            type="button"
            aria-expanded={record.id === open?.id}
            onClick={() => setOpen(record.id === open?.id ? undefined : { id: record.id, among: shown })}
          >
            <Summary record={record} />
          </button>
          {record.id === open?.id && <Details record={record} />}
        </li>
      ))}
    </ul>
  );
}

function Summary({ record }: { record: AuditRecord }): VNode {
  const { kind, decision, toolName, timestamp, reason, blocked } = record;
  const tone = blocked ? 'blocked' : decision === 'approve_allow' ? 'approved' : 'muted';
  return (
    <>
      <span class={tone} role="img" aria-label={localize(DECISION_NAMES[decision])}>
        <Icon name={KIND_ICONS[kind] ?? DECISION_ICONS[decision]} />
      </span>
      <span class="clipped">
        {kind === 'setting' ? (
          <>
            {visible(reason)} <span class="muted small">{shortId(record.sessionId)}</span>
          </>
        ) : (
          <>
            <span class="muted">{visible(toolName)}</span>{' '}
            <code>{visible(shortened(pathText(subjectOf(record), record.workspace), 200))}</code>
          </>
        )}
      </span>
      <time class="muted small">{timeText(timestamp)}</time>
      {kind !== 'setting' && reason && <span class="reason muted small">{visible(reason)}</span>}
    </>
  );
}

function Details({ record }: { record: AuditRecord }): VNode {
  const { decision, matchedRule, reason, workspace, sessionId, turnIndex, args } = record;
  const fields: [Localized, string | false | null][] = [
    [
      { en: 'Decision', zh: '结果' },
      ['call', 'escalation'].includes(record.kind) && localize(DECISION_NAMES[decision]),
    ],
    [{ en: 'Rule', zh: '规则' }, matchedRule && localize(ruleName(matchedRule))],
    [{ en: 'Reason', zh: '原因' }, reason],
    [{ en: 'Session', zh: '会话' }, sessionId && sessionText(workspace, sessionId)],
    [{ en: 'Turn', zh: '轮次' }, turnIndex > 0 && String(turnIndex)],
  ];
  return (
    <div class="details stack tight small">
      <dl class="fields">
        {fields.map(([name, value]) => value && [<dt>{localize(name)}</dt>, <dd>{visible(value)}</dd>])}
      </dl>
      <pre class="source">{visible(JSON.stringify(args ?? {}, null, 2))}</pre>
    </div>
  );
}
