import path from 'node:path';
import * as vscode from 'vscode';
import { localize } from '../localize';
import { confirm, inform } from '../notifications/messages';
import type { Dashboard } from '../panel/dashboard';
import type { LogQuery } from '../../presentation/intent';
import type { RemoteGuard } from '../guard-thread';
import { counted } from '../../presentation/format';
import { pick } from './pick';

export async function exportLog(guard: RemoteGuard, home: string, filter: LogQuery): Promise<void> {
  const total = await guard.reports.countRecords(filter);
  if (total === 0) return inform({ en: 'There are no records to export.', zh: '没有可导出的记录。' });
  const count = counted(total, 'record', '条记录');
  const format = await pick<'csv' | 'json'>({ en: `Export ${count.en} as`, zh: `将 ${count.zh}导出为` }, [
    { value: 'csv', label: 'CSV', description: localize({ en: 'for a spreadsheet', zh: '用于电子表格' }) },
    { value: 'json', label: 'JSON', description: localize({ en: 'for a program', zh: '用于程序处理' }) },
  ]);
  if (!format) return;
  const file = await vscode.window.showSaveDialog({
    title: localize({ en: 'Export Log', zh: '导出日志' }),
    // Not the workspace, where the log would be committed or read by the agent.
    defaultUri: vscode.Uri.file(path.join(home, `tool-guard-log.${format}`)),
    filters: { [format.toUpperCase()]: [format] },
  });
  if (!file) return;
  // Calls may have come while the dialogs were open.
  const log = await guard.reports.exportedLog(filter, format);
  await vscode.workspace.fs.writeFile(file, log.bytes);
  const exported = counted(log.count, 'record', '条记录');
  inform({ en: `Exported ${exported.en} to ${file.fsPath}.`, zh: `已将 ${exported.zh}导出到 ${file.fsPath}。` });
}

export async function openEarlierLog(guard: RemoteGuard, dashboard: Dashboard): Promise<void> {
  const days = await guard.audit.keptDays();
  if (days.length === 0) {
    return inform({
      en: 'No log has been kept. Set audit.keepAfterUnload to true in your policy to keep them.',
      zh: '没有保留的日志。在策略中将 audit.keepAfterUnload 设为 true 即可保留。',
    });
  }
  const day = await pick(
    { en: 'Which day?', zh: '哪一天？' },
    days.map((value) => ({ value, label: value })),
  );
  if (day) await dashboard.showLog({ day });
}

const KEEP = { en: 'Keep', zh: '保留' };

export async function clearLog(guard: RemoteGuard): Promise<void> {
  const isSure = await confirm(
    { en: "Clear this window's log?", zh: '清空此窗口的日志？' },
    localize({
      en: 'Records and counters are emptied. Logs kept on disk stay.',
      zh: '记录和计数将被清空，磁盘上保留的日志不受影响。',
    }),
    { no: KEEP, yes: { en: 'Clear Log', zh: '清空日志' } },
  );
  if (isSure) await guard.controls.clearLog();
}

export async function forgetAnswers(guard: RemoteGuard): Promise<void> {
  const isSure = await confirm(
    { en: 'Forget your past answers?', zh: '清除已记住的审批记录？' },
    localize({
      en: 'Suggestions are made from them. Your policy stays as it is.',
      zh: '建议是根据这些记录生成的。你的策略不受影响。',
    }),
    { no: KEEP, yes: { en: 'Forget', zh: '清除' } },
  );
  if (isSure) await guard.learning.clear();
}
