// Every notification goes through here or `plainText`, so that no text from a call or a file becomes a link.
import * as vscode from 'vscode';
import type { Localized } from '../../common/localized';
import { oneLine } from '../../common/visible';
import { errorText } from '../../common/values';
import { localize } from '../localize';
import { plainText } from '../../presentation/plain-text';

export function inform(text: Localized): void {
  void vscode.window.showInformationMessage(plainText(localize(text)));
}

export function warn(text: Localized): void {
  void vscode.window.showWarningMessage(plainText(localize(text)));
}

/** A modal whose default button, which Enter presses, declines. */
export async function confirm(
  question: Localized,
  detail: string,
  buttons: Record<'no' | 'yes', Localized>,
): Promise<boolean> {
  const no = { title: localize(buttons.no) };
  const yes = { title: localize(buttons.yes) };
  const options = { modal: true, detail };
  return (await vscode.window.showWarningMessage(oneLine(localize(question)), options, no, yes)) === yes;
}

/** Runs what the human asked for, and tells them if it fails. */
export async function reportingErrors(log: vscode.LogOutputChannel, action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    log.error(error instanceof Error ? error : String(error));
    void vscode.window.showErrorMessage(plainText(`Tool Guard: ${errorText(error)}`));
  }
}

export function isNotificationOn(kind: 'blocks' | 'desktop'): boolean {
  return vscode.workspace.getConfiguration('toolGuard.notifications').get(kind, true);
}
