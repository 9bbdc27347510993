import type { VNode } from 'preact';
import type { Localized } from '../extension/common/localized';
import { counted } from '../extension/presentation/format';
import { lockSentences } from '../extension/presentation/locks';
import type { PolicyView } from '../extension/presentation/model';
import { LEVEL_WORDS } from '../extension/presentation/names';
import type { PanelSnapshot, PanelState } from '../extension/presentation/panel-state';
import type { Status } from '../extension/presentation/status';
import { rulesOffSentence } from '../extension/presentation/status-line';
import { liveSessions } from '../extension/presentation/views';
import { localize, send } from './host';
import { Countdown, Hint, Icon, LinkButton, Note } from './parts';
import { LevelSwitch, folderSubjects, useSubject } from './subjects';
import { Button } from './toolkit';

const MODES: Record<Status['mode'], { icon: string; title: Localized }> = {
  guarding: { icon: 'workspace-trusted', title: { en: 'Guarding', zh: '防护中' } },
  paused: { icon: 'debug-pause', title: { en: 'Paused', zh: '已暂停' } },
  off: { icon: 'workspace-untrusted', title: { en: 'Off', zh: '已关闭' } },
  locked: { icon: 'lock', title: { en: 'Safe-locked', zh: '安全锁定' } },
  disconnected: { icon: 'shield', title: { en: 'Waiting for an agent', zh: '等待智能体' } },
};

const PAUSED_NOTE = { en: 'A paused session runs its calls unasked.', zh: '已暂停的会话不经询问即运行调用。' };

export function StatusHeader({ state }: { state: PanelState }): VNode {
  const { snapshot, status } = state;
  const [folder, chooser] = useSubject(folderSubjects(state));
  const { mode, canPause, pausedUntil, rulesOff } = status;
  return (
    <section class={`status ${mode}`} aria-label={localize({ en: 'Status', zh: '状态' })}>
      <div class="row">
        <Icon name={MODES[mode].icon} />
        <div class="grow">
          <h1 aria-live="polite">{localize(MODES[mode].title)}</h1>
          {mode !== 'paused' && <p class="muted small">{localize(detailOf(mode, snapshot))}</p>}
          {pausedUntil && (
            <p class="muted small">
              {localize(
                mode === 'paused'
                  ? { en: 'Resumes in ', zh: '距恢复还有 ' }
                  : { en: 'Paused for another ', zh: '已暂停，还剩 ' },
              )}
              <Countdown until={pausedUntil} />
            </p>
          )}
        </div>
        {pausedUntil && (
          <Button appearance="primary" onClick={() => send({ type: 'resume' })}>
            {localize({ en: 'Resume', zh: '恢复' })}
          </Button>
        )}
        {mode === 'guarding' && (
          <Button disabled={!canPause} onClick={() => send({ type: 'pause' })}>
            {localize({ en: 'Pause', zh: '暂停' })}
          </Button>
        )}
      </div>
      {chooser}
      {folder && <LevelSwitch subject={folder} />}
      {folder && <Hint text={mode === 'paused' ? PAUSED_NOTE : levelNote(folder.view, state)} />}
      {rulesOff.length > 0 && mode !== 'off' && <Note icon="warning">{localize(rulesOffSentence(rulesOff))}</Note>}
      {folder && lockSentences(folder.view).map((sentence) => <Note icon="lock">{localize(sentence)}</Note>)}
      {folder && folder.view.awaitingTrust.length > 0 && state.tab !== 'rules' && (
        <Note icon="workspace-untrusted">
          <LinkButton
            label={awaitingTrustText(folder.view.awaitingTrust.length)}
            onClick={() => send({ type: 'showTab', tab: 'rules' })}
          />
        </Note>
      )}
    </section>
  );
}

function awaitingTrustText(count: number): Localized {
  const { en, zh } = counted(count, 'policy line', '行策略');
  return { en: `${en} ${count === 1 ? 'waits' : 'wait'} for your trust`, zh: `${zh}正在等待你的信任` };
}

function levelNote({ level, workspace }: PolicyView, { snapshot, chatNames }: PanelState): Localized {
  const other = liveSessions(snapshot).find((session) => session.workspace === workspace && session.level !== level);
  if (!other) return LEVEL_WORDS[level].description;
  const { en, zh } = LEVEL_WORDS[other.level].name;
  const chat = chatNames[other.key];
  return { en: `${chat} has a level of its own: ${en}.`, zh: `${chat} 使用自己的级别：${zh}。` };
}

function detailOf(mode: Exclude<Status['mode'], 'paused'>, snapshot: PanelSnapshot): Localized {
  switch (mode) {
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
