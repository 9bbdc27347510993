import * as vscode from 'vscode';
import type { Localized } from '../../common/localized';
import { baseName } from '../../common/paths';
import type { PolicyView } from '../../guard/snapshot';
import { localize } from '../localize';
import { inform } from '../notifications/messages';
import type { RemoteGuard } from '../guard-thread';
import { folderViews } from '../../presentation/views';
import { minutesText } from '../../presentation/format';
import { MINUTE_CHOICES } from '../../presentation/names';
import { plainText } from '../../presentation/plain-text';

interface Option<T> extends Pick<vscode.QuickPickItem, 'label' | 'description' | 'detail'> {
  value: T;
}

/** Undefined if the human cancels. */
export async function pick<T>(question: Localized, options: readonly Option<T>[]): Promise<T | undefined> {
  const items = options.map(({ value, label, description, detail }) => ({
    value,
    label: plainText(label),
    description: description && plainText(description),
    detail: detail && plainText(detail),
  }));
  return (await vscode.window.showQuickPick(items, { title: 'Tool Guard', placeHolder: localize(question) }))?.value;
}

export function pickMinutes(question: Localized): Promise<number | undefined> {
  return pick(
    question,
    MINUTE_CHOICES.map((value) => ({ value, label: localize(minutesText(value)) })),
  );
}

/** Asks only if there is more than one. */
export async function pickFolder(guard: RemoteGuard): Promise<PolicyView | undefined> {
  const views = folderViews(await guard.views.snapshot());
  if (views.length === 0)
    inform({
      en: 'Open a folder first: settings are kept for each folder.',
      zh: '请先打开文件夹：设置按文件夹分别保存。',
    });
  if (views.length <= 1) return views[0];
  return pick(
    { en: 'For which folder?', zh: '针对哪个文件夹？' },
    views.map((value) => ({ value, label: baseName(value.workspace), description: value.workspace })),
  );
}
