import type { VNode } from 'preact';
import type { Localized } from '../extension/common/localized';
import { visible } from '../extension/common/visible';
import type { PanelState } from '../extension/presentation/panel-state';
import { counted } from '../extension/presentation/format';
import { LEVEL_WORDS } from '../extension/presentation/names';
import type { SessionView } from '../extension/presentation/model';
import { liveSessions } from '../extension/presentation/views';
import { Agents } from './agents';
import { Chart } from './chart';
import { localize, send } from './host';
import { Countdown, Hint, Icon, IconButton, LinkButton, Section } from './parts';
import { Records } from './records';
import { Suggestions } from './suggestions';

const MOST_ENDED_SESSIONS = 3;

export function Overview({ state }: { state: PanelState }): VNode {
  const { snapshot, suggestions, recentBlocks } = state;
  const { counters, todayBlockCount, timeline } = snapshot;
  const showAll = (): void => send({ type: 'queryLog', query: { blocked: true } });
  return (
    <>
      <dl class="figures">
        <Figure label={{ en: 'Checked', zh: '已检查' }} value={counters.totalChecked} />
        <Figure label={{ en: 'Approved', zh: '已批准' }} value={counters.approved} />
        <Figure label={{ en: 'Blocked today', zh: '今日拦截' }} value={todayBlockCount} />
      </dl>
      <Chart timeline={timeline} />
      {suggestions.length > 0 && <Suggestions suggestions={suggestions} />}
      <Section
        title={{ en: 'Recent blocks', zh: '最近的拦截' }}
        actions={recentBlocks.length > 0 && <LinkButton label={{ en: 'Show all', zh: '查看全部' }} onClick={showAll} />}
      >
        <Records records={recentBlocks} empty={{ en: 'Nothing has been blocked.', zh: '还没有拦截任何调用。' }} />
      </Section>
      <Sessions state={state} />
      <Agents state={state} />
    </>
  );
}

function Figure({ label, value }: { label: Localized; value: number }): VNode {
  return (
    <div>
      <dt class="muted small">{localize(label)}</dt>
      <dd>{value.toLocaleString('en')}</dd>
    </div>
  );
}

function Sessions({ state: { snapshot, chatNames } }: { state: PanelState }): VNode {
  const { sessions } = snapshot;
  const ended = sessions.filter(({ endedAt }) => endedAt !== null).slice(0, MOST_ENDED_SESSIONS);
  const shown = [...liveSessions(snapshot), ...ended];
  return (
    <Section title={{ en: 'Sessions', zh: '会话' }}>
      {shown.length === 0 && (
        <Hint text={{ en: 'A session appears with its first tool call.', zh: '会话在首次调用工具时出现。' }} />
      )}
      <ul class="list">
        {shown.map((session) => (
          <Session key={session.key} session={session} name={chatNames[session.key]} />
        ))}
      </ul>
    </Section>
  );
}

function Session({ session, name }: { session: SessionView; name: string | undefined }): VNode {
  const { key: sessionKey, workspace, id, level, enabled, endedAt, pausedUntil, counters } = session;
  const isLive = endedAt === null;
  const condition = enabled ? LEVEL_WORDS[level].name : { en: 'Off', zh: '已关闭' };
  return (
    <li class={isLive ? 'row' : 'row muted'} title={visible(`${workspace}\n${id}`)}>
      <Icon name={isLive ? 'comment-discussion' : 'history'} />
      <div class="grow">
        <div>{name}</div>
        <div class="muted small">
          {localize(isLive ? condition : { en: 'Ended', zh: '已结束' })}
          {` · ${localize(counted(counters.totalChecked, 'call', '次调用'))}`}
          {isLive &&
            pausedUntil && [localize({ en: ' · paused ', zh: ' · 已暂停 ' }), <Countdown until={pausedUntil} />]}
        </div>
      </div>
      {isLive && session.allowsPause && (
        <IconButton
          icon={pausedUntil ? 'play' : 'debug-pause'}
          label={
            pausedUntil
              ? { en: 'Resume this session', zh: '恢复此会话' }
              : { en: 'Pause this session', zh: '暂停此会话' }
          }
          onClick={() => send({ type: pausedUntil ? 'resume' : 'pause', sessionKey })}
        />
      )}
    </li>
  );
}
