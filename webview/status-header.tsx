import type { VNode } from 'preact';
import { LEVELS } from '../extension/common/decision';
import type { Localized } from '../extension/common/localized';
import { type Status, liveSessions, statusOf } from '../extension/editor/status';
import { counted } from '../extension/editor/wording/format';
import { LEVEL_WORDS } from '../extension/editor/wording/names';
import type { Snapshot } from '../extension/guard/snapshot';
import { localize, send } from './host';
import { Countdown, Hint, Icon } from './parts';
import type { Subject } from './subjects';
import { Button, Dropdown } from './toolkit';

const MODES: Record<Status['mode'], { icon: string; title: Localized }> = {
  guarding: { icon: 'workspace-trusted', title: { en: 'Guarding', zh: '防护中' } },
  paused: { icon: 'debug-pause', title: { en: 'Paused', zh: '已暂停' } },
  off: { icon: 'workspace-untrusted', title: { en: 'Off', zh: '已关闭' } },
  locked: { icon: 'lock', title: { en: 'Safe-locked', zh: '安全锁定' } },
  disconnected: { icon: 'shield', title: { en: 'Waiting for a Harness', zh: '等待 Harness' } },
};

interface Props {
  snapshot: Snapshot;
  subjects: Subject[];
  subject: Subject | undefined;
  onChoose: (value: string) => void;
}

export function StatusHeader({ snapshot, subjects, subject, onChoose }: Props): VNode {
  const { mode, level, pausedUntil } = statusOf(snapshot);
  return (
    <section class={`status ${mode}`} aria-label={localize({ en: 'Status', zh: '状态' })}>
      <div class="row">
        <Icon name={MODES[mode].icon} />
        <div class="grow">
          <h1 aria-live="polite">{localize(MODES[mode].title)}</h1>
          <p class="muted small">
            {localize(detailOf(mode, snapshot))}
            {mode === 'paused' && pausedUntil && <Countdown until={pausedUntil} />}
          </p>
        </div>
        {pausedUntil && (
          <Button appearance="primary" onClick={() => send({ type: 'resume' })}>
            {localize({ en: 'Resume', zh: '恢复' })}
          </Button>
        )}
        {mode === 'guarding' && (
          <Button disabled={level === 'strict'} onClick={() => send({ type: 'pause' })}>
            {localize({ en: 'Pause', zh: '暂停' })}
          </Button>
        )}
      </div>
      {subject && subjects.length > 1 && (
        <Dropdown
          label={localize({ en: 'Level and rules apply to', zh: '级别和规则的适用范围' })}
          choices={subjects}
          value={subject.value}
          onChange={onChoose}
        />
      )}
      {subject && <LevelSwitch subject={subject} />}
    </section>
  );
}

function detailOf(mode: Status['mode'], snapshot: Snapshot): Localized {
  switch (mode) {
    case 'paused':
      return { en: 'Calls run unasked for ', zh: '调用不再询问，剩余 ' };
    case 'off':
      return { en: 'The policy says enable: false', zh: '策略中设置了 enable: false' };
    case 'locked':
      return { en: 'Calls are being rejected', zh: '调用正在被拦截' };
    case 'disconnected':
      return { en: 'No calls reach this window', zh: '没有调用发送到此窗口' };
    case 'guarding': {
      const { en, zh } = counted(liveSessions(snapshot).length, 'session', '个会话');
      const count = snapshot.connections.length;
      return { en: `${count} ${count === 1 ? 'Harness' : 'Harnesses'} · ${en}`, zh: `${count} 个 Harness · ${zh}` };
    }
  }
}

// Buttons rather than radios: an arrow key must not lower the level in passing.
function LevelSwitch({ subject: { target, view } }: { subject: Subject }): VNode {
  return (
    <div class="stack tight">
      <div class="levels" role="group" aria-label={localize({ en: 'Security level', zh: '安全级别' })}>
        {LEVELS.map((level) => (
          <button
            key={level}
            type="button"
            aria-pressed={level === view.level}
            title={localize(LEVEL_WORDS[level].description)}
            onClick={() => send({ type: 'change', target, change: { setting: 'level', level } })}
          >
            {localize(LEVEL_WORDS[level].name)}
          </button>
        ))}
      </div>
      <Hint text={LEVEL_WORDS[view.level].description} />
    </div>
  );
}
