// The entry point. It stays small: the rest is a bundle of its own, loaded just after activation.
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import type * as Editor from './start';

let editor: typeof Editor | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const begunAt = performance.now();
  const elapsed = (): number => Math.round(performance.now() - begunAt);
  const log = vscode.window.createOutputChannel('Tool Guard', { log: true });
  const declared: { command: string }[] = context.extension.packageJSON.contributes.commands;
  // The command that has woken the extension must be found, though its handler is not loaded yet.
  const standIns = vscode.Disposable.from(
    ...declared.map(({ command }) =>
      vscode.commands.registerCommand(command, () => started.then(() => vscode.commands.executeCommand(command))),
    ),
  );
  context.subscriptions.push(log, standIns);
  log.info(`Activated in ${elapsed()} ms.`);

  const started = nextTurn().then(async () => {
    standIns.dispose();
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- `import()` would not be given the `vscode` module.
    editor = require(context.asAbsolutePath('dist/editor.js')) as typeof Editor;
    await editor.start(context, log);
    log.info(`Ready for calls after ${elapsed()} ms.`);
  });
  started.catch((error: Error) => {
    log.error(error);
    log.show(true);
  });
}

export async function deactivate(): Promise<void> {
  await editor?.stop();
}
