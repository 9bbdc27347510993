import * as vscode from 'vscode';
import { reportingErrors } from '../notifications/messages';

/** Links and other extensions can run a command. So arguments may only say what to ask about, never answer it. */
export function registerCommands(
  commands: Record<string, (...args: unknown[]) => unknown>,
  log: vscode.LogOutputChannel,
): vscode.Disposable[] {
  return Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`toolGuard.${name}`, (...args) => reportingErrors(log, () => run(...args))),
  );
}
