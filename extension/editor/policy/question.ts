import * as vscode from 'vscode';

/** Put before the text that a question is about, as the question covers an editor's first lines. */
export const ROOM_FOR_QUESTION = '\n'.repeat(4);

/** Unlike a modal, it lets the user scroll through an editor before answering. Enter declines. */
export async function confirmWhileReading(title: string, no: string, yes: vscode.QuickPickItem): Promise<boolean> {
  return (await vscode.window.showQuickPick([{ label: no }, yes], { title, ignoreFocusOut: true })) === yes;
}
