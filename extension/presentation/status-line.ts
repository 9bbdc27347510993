import type { Localized } from '../common/localized';
import type { Status } from './status';
import { LEVEL_WORDS } from './names';

/** The status bar's text. */
export function statusLine(status: Status, pending: number, now: number): Localized {
  const { en, zh } = conditionOf(status, now);
  return {
    en: `Guard: ${en}${pending > 0 ? ` · ${pending} pending` : ''}`,
    zh: `防护：${zh}${pending > 0 ? ` · ${pending} 项待审批` : ''}`,
  };
}

function conditionOf({ mode, level, pausedUntil = 0 }: Status, now: number): Localized {
  switch (mode) {
    case 'locked':
      return { en: 'safe-locked', zh: '安全锁定' };
    case 'off':
      return { en: 'off', zh: '已关闭' };
    case 'disconnected':
      return { en: 'not connected', zh: '未连接' };
    case 'paused': {
      const minutes = Math.max(1, Math.ceil((pausedUntil - now) / 60_000));
      return { en: `paused ${minutes} min`, zh: `已暂停 ${minutes} 分钟` };
    }
    case 'guarding':
      return level ? { en: level, zh: LEVEL_WORDS[level].name.zh } : { en: 'on', zh: '已开启' };
  }
}
