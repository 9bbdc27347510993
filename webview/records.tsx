import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Localized } from '../extension/common/localized';
import { OUTCOME_NAMES, type Outcome } from '../extension/presentation/names';
import type { RecordView } from '../extension/presentation/record-view';
import { localize, timeText } from './host';
import { Fields, Hint, Icon } from './parts';

const ICONS: Record<Outcome, string> = {
  allow: 'check',
  reject: 'circle-slash',
  approve_allow: 'pass',
  approve_deny: 'error',
  timeout: 'clockface',
  cancelled: 'debug-stop',
  withheld: 'eye-closed',
  setting: 'gear',
  connection: 'plug',
};

export function Records({ records, empty }: { records: RecordView[]; empty: Localized }): VNode {
  // While a record is open the list stands still, or new calls would push it away from under the reader.
  const [open, setOpen] = useState<{ id: string; among: RecordView[] }>();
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

function Summary({ record }: { record: RecordView }): VNode {
  const { outcome, tool, subject, timestamp, reason, blocked } = record;
  const tone = blocked && outcome !== 'cancelled' ? 'blocked' : outcome === 'approve_allow' ? 'approved' : 'muted';
  return (
    <>
      <span class={tone} role="img" aria-label={localize(OUTCOME_NAMES[outcome])}>
        <Icon name={ICONS[outcome]} />
      </span>
      <span class="clipped" title={record.chat}>
        {tool ? (
          <>
            <span class="muted">{tool}</span> <code>{subject}</code>
          </>
        ) : (
          subject
        )}
      </span>
      <time class="muted small">{timeText(timestamp)}</time>
      {(reason || (!tool && record.chat)) && <span class="reason muted small">{reason || record.chat}</span>}
    </>
  );
}

function Details({ record }: { record: RecordView }): VNode {
  return (
    <div class="details stack tight small">
      <Fields fields={record.fields} />
      <pre class="source">{record.args}</pre>
    </div>
  );
}
