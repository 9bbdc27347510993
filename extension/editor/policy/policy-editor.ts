import * as vscode from 'vscode';
import { type Environment, realPath } from '../../common/environment';
import type { Localized } from '../../common/localized';
import { baseName } from '../../common/paths';
import { PolicyFileError } from '../../policy/layer-file';
import { oneLine } from '../../policy/report';
import type { PolicyStore } from '../../policy/store';
import { localize } from '../localize';
import type { Previews } from './previews';

/** What the policy commands work with. */
export interface PolicyEditor {
  context: vscode.ExtensionContext;
  store: PolicyStore;
  environment: Environment;
  previews: Previews;
}

/** A toast would turn `[text](command:…)` into a link. */
export function toastText(text: Localized): string {
  return oneLine(localize(text)).replaceAll('](', '] (');
}

export function inform(text: Localized): void {
  void vscode.window.showInformationMessage(toastText(text));
}

export function showFailure(error: unknown): void {
  const { en, zh } = error instanceof PolicyFileError ? error.localized : { en: String(error), zh: String(error) };
  const where = error instanceof PolicyFileError ? `${error.file}: ` : '';
  void vscode.window.showErrorMessage(toastText({ en: where + en, zh: where + zh }));
}

/** Real paths. */
export function windowFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === 'file')
    .map(({ uri }) => realPath(uri.fsPath));
}

/** Asks only if there is a choice. */
export async function pickFolder(folders: readonly string[]): Promise<string | undefined> {
  if (folders.length === 0) inform({ en: 'Open a folder first.', zh: '请先打开一个文件夹。' });
  if (folders.length <= 1) return folders[0];
  const items = folders.map((folder) => ({ label: baseName(folder), description: folder }));
  const placeHolder = localize({ en: 'Choose a folder', zh: '选择文件夹' });
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.description;
}

/** A modal whose default button, which Enter presses, declines. */
export async function confirm(
  question: Localized,
  detail: string,
  buttons: { no: Localized; yes: Localized },
): Promise<boolean> {
  const no = { title: localize(buttons.no) };
  const yes = { title: localize(buttons.yes) };
  return (
    (await vscode.window.showWarningMessage(oneLine(localize(question)), { modal: true, detail }, no, yes)) === yes
  );
}
