import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Localized } from '../extension/common/localized';
import { visible } from '../extension/common/visible';
import type { LogQuery } from '../extension/presentation/intent';
import { LOG_PAGE_SIZE, type LogView } from '../extension/presentation/panel-state';
import { counted } from '../extension/presentation/format';
import { OUTCOME_NAMES, OUTCOMES } from '../extension/presentation/names';
import { localize, run, send } from './host';
import { Hint, IconButton } from './parts';
import { Records } from './records';
import { type Choice, Dropdown, TextField } from './toolkit';

const ANY = '*';

const DECISION_CHOICES: Choice[] = [
  { value: 'blocked', label: localize({ en: 'Any block', zh: '所有拦截' }) },
  ...OUTCOMES.map((value) => ({ value, label: localize(OUTCOME_NAMES[value]) })),
];

export function Activity({ log }: { log: LogView }): VNode {
  const { query, records } = log;
  const offset = query.offset ?? 0;
  const turnTo = (next: number): void => send({ type: 'queryLog', query: { ...query, offset: next } });
  const isPaged = log.total > LOG_PAGE_SIZE || offset > 0;
  const total = localize(counted(log.total, 'record', '条记录'));
  return (
    <div class="stack">
      <Filters log={log} />
      <div class="row toolbar">
        <span class="grow muted small" role="status">
          {isPaged ? `${offset + 1}–${offset + records.length} / ${total}` : total}
        </span>
        {isPaged && (
          <>
            <IconButton
              icon="chevron-left"
              label={{ en: 'Newer', zh: '较新' }}
              disabled={offset === 0}
              onClick={() => turnTo(Math.max(0, offset - LOG_PAGE_SIZE))}
            />
            <IconButton
              icon="chevron-right"
              label={{ en: 'Older', zh: '较早' }}
              disabled={offset + LOG_PAGE_SIZE >= log.total}
              onClick={() => turnTo(offset + LOG_PAGE_SIZE)}
            />
          </>
        )}
        <IconButton icon="export" label={{ en: 'Export log', zh: '导出日志' }} onClick={() => run('exportLog')} />
        <IconButton icon="clear-all" label={{ en: 'Clear log', zh: '清空日志' }} onClick={() => run('clearLog')} />
      </div>
      {log.dropped > 0 && <Hint text={droppedText(log.dropped)} />}
      <Records
        key={JSON.stringify(query)}
        records={records}
        empty={
          log.tools.length > 0
            ? { en: 'No record matches these filters.', zh: '没有符合筛选条件的记录。' }
            : { en: 'Every tool call is listed here as it is checked.', zh: '每次工具调用在检查后都会列在这里。' }
        }
      />
    </div>
  );
}

function droppedText(count: number): Localized {
  const { en, zh } = counted(count, 'older record', '条较早的记录');
  return {
    en: `${en} ${count === 1 ? 'is' : 'are'} gone from memory. Allowed calls go first; approvals and blocks are kept longest.`,
    zh: `${zh}已不在内存中。已放行的调用最先丢弃，审批和拦截保留得最久。`,
  };
}

function Filters({ log: { query, tools, chats, keptDays } }: { log: LogView }): VNode {
  // Held here, since the extension's echo lags behind typing.
  const [text, setText] = useState(query.text ?? '');
  const isReset = query.text === undefined;
  useEffect(() => {
    if (isReset) setText('');
  }, [isReset]);
  // So are the other changes until their echo comes, or a quick second change would undo the first.
  const unechoed = useRef<LogQuery>({});
  unechoed.current = Object.fromEntries(
    Object.entries(unechoed.current).filter(([key, value]) => query[key as keyof LogQuery] !== value),
  );
  const narrow = (change: LogQuery): void => {
    Object.assign(unechoed.current, change);
    send({ type: 'queryLog', query: { ...query, text, ...unechoed.current, offset: 0 } });
  };
  const choicesOf = (values: string[]): Choice[] => values.map((value) => ({ value, label: visible(value) }));
  return (
    <div class="filters" role="search">
      <TextField
        label={localize({ en: 'Filter by text', zh: '按文本筛选' })}
        value={text}
        onInput={(typed) => {
          setText(typed);
          narrow({ text: typed });
        }}
      />
      <Filter
        any={{ en: 'All decisions', zh: '所有结果' }}
        choices={DECISION_CHOICES}
        value={query.blocked ? 'blocked' : query.outcome}
        onChange={(value) => {
          const outcome = OUTCOMES.find((candidate) => candidate === value);
          narrow({ blocked: value === 'blocked' || undefined, outcome });
        }}
      />
      <Filter
        any={{ en: 'All tools', zh: '所有工具' }}
        choices={choicesOf(tools)}
        value={query.tool}
        onChange={(tool) => narrow({ tool })}
      />
      <Filter
        any={{ en: 'All sessions', zh: '所有会话' }}
        choices={chats.map(({ id, name }) => ({ value: id, label: name }))}
        value={query.sessionId}
        onChange={(sessionId) => narrow({ sessionId })}
      />
      {keptDays.length > 0 && (
        <Filter
          any={{ en: 'This window', zh: '当前窗口' }}
          choices={choicesOf(keptDays)}
          value={query.day}
          onChange={(day) => narrow({ day, tool: undefined, sessionId: undefined })}
        />
      )}
    </div>
  );
}

interface FilterProps {
  any: Localized;
  choices: Choice[];
  value: string | undefined;
  onChange: (value: string | undefined) => void;
}

function Filter({ any, choices, value = ANY, onChange }: FilterProps): VNode {
  const offered = [{ value: ANY, label: localize(any) }, ...choices];
  // A filter whose records are gone still applies, so it has to stay in sight.
  if (!offered.some((choice) => choice.value === value)) offered.push({ value, label: visible(value) });
  return (
    <Dropdown
      label={localize(any)}
      choices={offered}
      value={value}
      onChange={(chosen) => onChange(chosen === ANY ? undefined : chosen)}
    />
  );
}
