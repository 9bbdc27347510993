import * as vscode from 'vscode';
import type { Localized } from '../../common/localized';
import type { Block } from '../../window/channel';
import type { GuardThread } from '../guard-thread';
import { localize } from '../localize';
import type { Dashboard } from '../panel/dashboard';
import { throttle } from '../../window/throttle';
import { truncate } from '../../presentation/format';
import { plainText } from '../../presentation/plain-text';
import type { DesktopNotifier } from './desktop';
import { inform, isNotificationOn, reportingErrors } from './messages';
import type { Toasts } from './toasts';

/** As long as a notification shows. VS Code has room for only three, and approvals need them more. */
const BURST_MS = 12_000;

/** The first block is told at once, and those that follow it closely are told together. */
export function notifyOfBlocks(
  thread: GuardThread,
  dashboard: Dashboard,
  toasts: Toasts,
  desktop: DesktopNotifier,
  log: vscode.LogOutputChannel,
): vscode.Disposable {
  const { guard } = thread;
  // Of a burst, a read that the human can allow is told rather than what followed it.
  let burst: { count: number; sample: Block } | undefined;
  const notifier = throttle(BURST_MS, () => {
    const told = burst;
    burst = undefined;
    if (told) void reportingErrors(log, () => tell(told.sample, told.count));
  });

  async function tell(record: Block, count: number): Promise<void> {
    const chat = await guard.views.chatName(record);
    const show = {
      title: localize({ en: 'Show Blocks', zh: '查看拦截记录' }),
      press: () => dashboard.showLog({ blocked: true }),
    };
    const folder = record.readableFolder;
    const offer = folder && {
      en: ` · “Allow Reading” lets this chat read all files in ${folder}`,
      zh: ` · “允许读取”会让此对话读取 ${folder} 中的所有文件`,
    };
    const open = {
      title: localize({ en: 'Allow Reading', zh: '允许读取' }),
      press: async () => {
        await guard.controls.openForReading({ ...record, args: null });
        inform({
          en: `${chat} may now read in ${folder}. Ask it to try again.`,
          zh: `${chat} 现在可以读取 ${folder} 中的文件，请让它重试。`,
        });
      },
    };
    const text = localize(blockText(record, chat, count)) + (offer ? localize(offer) : '');
    const pressed = await toasts.show(plainText(text), offer ? [show, open] : [show]);
    await pressed?.press();
  }

  const subscription = thread.on('blocked', (record) => {
    // The human knows what they have just denied or cancelled.
    if (record.decision === 'approve_deny' || record.cancelled) return;
    if (record.dangerous) desktop.show({ en: 'A dangerous call was blocked.', zh: '已拦截一次危险调用。' });
    if (!isNotificationOn('blocks')) return;
    burst = {
      count: (burst?.count ?? 0) + 1,
      sample: burst?.sample.readableFolder && !record.readableFolder ? burst.sample : record,
    };
    notifier.request();
  });
  return vscode.Disposable.from(notifier, subscription);
}

function blockText({ toolName, reason }: Block, chat: string, count: number): Localized {
  const cause = truncate(reason, 300);
  return count === 1
    ? { en: `Blocked ${toolName} in ${chat}: ${cause}`, zh: `已拦截 ${chat} 的 ${toolName}：${cause}` }
    : {
        en: `Blocked ${count} calls. One was ${toolName} in ${chat}: ${cause}`,
        zh: `已拦截 ${count} 次调用。其中一次是 ${chat} 的 ${toolName}：${cause}`,
      };
}
