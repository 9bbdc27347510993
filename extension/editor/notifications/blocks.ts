import * as vscode from 'vscode';
import type { Localized } from '../../common/localized';
import type { AuditRecord } from '../../guard/audit/record';
import type { Guard } from '../../guard/guard';
import { localize } from '../localize';
import type { Dashboard } from '../panel/dashboard';
import { throttle } from '../throttle';
import { shortened } from '../../presentation/format';
import { plainText } from '../../presentation/plain-text';
import type { DesktopNotifier } from './desktop';
import { isNotificationOn } from './messages';

/** As long as a notification shows. VS Code has room for only three, and approvals need them more. */
const BURST_MS = 12_000;

/** The first block is told at once, and those that follow it closely are told together. */
export function notifyOfBlocks(guard: Guard, dashboard: Dashboard, desktop: DesktopNotifier): vscode.Disposable {
  let burst: { count: number; latest: AuditRecord } | undefined;
  const notifier = throttle(BURST_MS, () => {
    if (burst) void tell(blockText(burst.latest, burst.count));
    burst = undefined;
  });

  async function tell(text: Localized): Promise<void> {
    const show = localize({ en: 'Show Blocks', zh: '查看拦截记录' });
    if (await vscode.window.showWarningMessage(plainText(localize(text)), show))
      await dashboard.showLog({ blocked: true });
  }

  const unsubscribe = guard.onBlock((record) => {
    // The human knows what they have just denied.
    if (record.decision === 'approve_deny') return;
    if (record.dangerous) desktop.show({ en: 'A dangerous call was blocked.', zh: '已拦截一次危险调用。' });
    if (!isNotificationOn('blocks')) return;
    burst = { count: (burst?.count ?? 0) + 1, latest: record };
    notifier.request();
  });
  return vscode.Disposable.from(notifier, { dispose: unsubscribe });
}

function blockText({ toolName, reason }: AuditRecord, count: number): Localized {
  const cause = shortened(reason, 300);
  return count === 1
    ? { en: `Blocked ${toolName}: ${cause}`, zh: `已拦截 ${toolName}：${cause}` }
    : {
        en: `Blocked ${count} calls. The last, ${toolName}: ${cause}`,
        zh: `已拦截 ${count} 次调用。最近一次 ${toolName}：${cause}`,
      };
}
