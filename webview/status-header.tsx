import type { VNode } from 'preact';
import type { Localized } from '../extension/common/localized';
import { type Status, liveSessions, statusOf } from '../extension/presentation/status';
import { counted, shortId } from '../extension/presentation/format';
import { LEVEL_WORDS } from '../extension/presentation/names';
import type { PolicyView, Snapshot } from '../extension/guard/snapshot';
import { localize, send } from './host';
import { Countdown, Hint, Icon } from './parts';
import { LevelSwitch, folderSubjects, useSubject } from './subjects';
import { Button } from './toolkit';

const MODES: Record<Status['mode'], { icon: string; title: Localized }> = {
  guarding: { icon: 'workspace-trusted', title: { en: 'Guarding', zh: '防护中' } },
  paused: { icon: 'debug-pause', title: { en: 'Paused', zh: '已暂停' } },
  off: { icon: 'workspace-untrusted', title: { en: 'Off', zh: '已关闭' } },
  locked: { icon: 'lock', title: { en: 'Safe-locked', zh: '安全锁定' } },
  disconnected: { icon: 'shield', title: { en: 'Waiting for a Harness', zh: '等待 Harness' } },
};

const PAUSED_NOTE = { en: 'A paused session runs its calls unasked.', zh: '已暂停的会话不经询问即运行调用。' };

export function StatusHeader({ snapshot }: { snapshot: Snapshot }): VNode {
  const [folder, chooser] = useSubject(folderSubjects(snapshot));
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
      {chooser}
      {folder && <LevelSwitch subject={folder} />}
      {folder && <Hint text={mode === 'paused' ? PAUSED_NOTE : levelNote(folder.view, snapshot)} />}
    </section>
  );
}

function levelNote({ level, workspace }: PolicyView, snapshot: Snapshot): Localized {
  const other = liveSessions(snapshot).find((session) => session.workspace === workspace && session.level !== level);
  if (!other) return LEVEL_WORDS[level].description;
  const { en, zh } = LEVEL_WORDS[other.level].name;
  const id = shortId(other.id);
  return { en: `Session ${id} has a level of its own: ${en}.`, zh: `会话 ${id} 使用自己的级别：${zh}。` };
}

function detailOf(mode: Status['mode'], snapshot: Snapshot): Localized {
  switch (mode) {
    case 'paused':
      return { en: 'Resumes in ', zh: '距恢复还有 ' };
    case 'off':
      return { en: 'The policy says enable: false', zh: '策略中设置了 enable: false' };
    case 'locked':
      return { en: 'Calls are being rejected', zh: '调用正在被拦截' };
    case 'disconnected':
      return { en: 'No calls reach this window', zh: '没有调用发送到此窗口' };
    case 'guarding':
      return counted(liveSessions(snapshot).length, 'live session', '个活动会话');
  }
}
