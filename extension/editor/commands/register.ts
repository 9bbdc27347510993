import * as vscode from 'vscode';
import { reportingErrors } from '../notifications/messages';

/** Links and other extensions can run a command, so none is given arguments, and what loosens asks the human. */
export function registerCommands(
  commands: Record<string, () => unknown>,
  log: vscode.LogOutputChannel,
): vscode.Disposable[] {
  return Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`toolGuard.${name}`, () => reportingErrors(log, run)),
  );
}
