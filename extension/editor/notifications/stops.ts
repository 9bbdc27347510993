import type * as vscode from 'vscode';
import type { Localized } from '../../common/localized';
import type { GuardThread } from '../guard-thread';
import { warn } from './messages';

const RESTARTED: Localized = {
  en: 'Tool Guard stopped unexpectedly and is starting again. Waiting calls are asked again. Some pauses and grants may have ended.',
  zh: 'Tool Guard 意外停止，正在重新启动。等待中的调用会再次询问。部分暂停和授权可能已结束。',
};

export const STOPPED_FOR_GOOD: Localized = {
  en: 'Tool Guard keeps stopping in this window. Connected agents are still guarded, and ask in their own chats. The Tool Guard output gives the cause. Reload the window to try again.',
  zh: 'Tool Guard 在此窗口中反复停止。已连接的智能体仍受防护，并在自己的对话中询问。原因见 Tool Guard 输出。可重新加载窗口后再试。',
};

export function notifyOfStops(thread: GuardThread, log: vscode.LogOutputChannel): vscode.Disposable {
  return thread.on('stopped', (cause, isFinal) => {
    log.error(`The guard has stopped: ${cause}`);
    warn(isFinal ? STOPPED_FOR_GOOD : RESTARTED);
  });
}
