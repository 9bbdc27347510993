import type { Localized } from '../common/localized';
import { LEVEL_WORDS } from './names';
import type { Status } from './status';

/** The status bar's text. */
export function statusLine(status: Status, pending: number, now: number): Localized {
  const { mode, pausedUntil, rulesOff, unguarded } = status;
  const parts = [
    conditionOf(status),
    pausedUntil && mode !== 'locked' && mode !== 'off' && pauseText(pausedUntil - now),
    mode !== 'off' && rulesOffText(rulesOff),
    unguarded.length > 0 && { en: `${unguarded.join(', ')} unguarded`, zh: `${unguarded.join('、')} 未受保护` },
    pending > 0 && { en: `${pending} pending`, zh: `${pending} 项待审批` },
  ].flatMap((part) => part || []);
  return {
    en: `Guard: ${parts.map(({ en }) => en).join(' · ')}`,
    zh: `防护：${parts.map(({ zh }) => zh).join(' · ')}`,
  };
}

function conditionOf({ mode, level }: Status): Localized | undefined {
  switch (mode) {
    case 'locked':
      return { en: 'safe-locked', zh: '安全锁定' };
    case 'off':
      return { en: 'off', zh: '已关闭' };
    case 'disconnected':
      return { en: 'not connected', zh: '未连接' };
    case 'paused':
      return undefined;
    case 'guarding':
      return level ? { en: level, zh: LEVEL_WORDS[level].name.zh } : { en: 'on', zh: '已开启' };
  }
}

function pauseText(milliseconds: number): Localized {
  const minutes = Math.max(1, Math.ceil(milliseconds / 60_000));
  return { en: `paused ${minutes} min`, zh: `已暂停 ${minutes} 分钟` };
}

function rulesOffText({ length }: readonly Localized[]): Localized | false {
  return length > 0 && { en: `${length} ${length === 1 ? 'rule' : 'rules'} off`, zh: `${length} 条规则已关闭` };
}

/** Which rules are off, as a sentence. */
export function rulesOffSentence(rules: readonly Localized[]): Localized {
  return {
    en: `Switched off: ${rules.map(({ en }) => en).join(', ')}.`,
    zh: `已关闭：${rules.map(({ zh }) => zh).join('、')}。`,
  };
}
