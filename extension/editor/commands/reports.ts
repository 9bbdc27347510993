import * as vscode from 'vscode';
import type { Documents } from '../documents';
import { windowFolders } from '../folders';
import type { RemoteGuard } from '../guard-thread';
import { localize } from '../localize';
import { pickFolder } from './pick';

export async function explainCommand(guard: RemoteGuard, home: string, documents: Documents): Promise<void> {
  const workspace = windowFolders().length > 0 ? (await pickFolder(guard))?.workspace : home;
  if (!workspace) return;
  const command = await vscode.window.showInputBox({
    title: 'Tool Guard',
    prompt: localize({ en: 'A command to explain. It is not run.', zh: '要解释的命令，它不会被运行。' }),
    placeHolder: 'git reset --hard',
  });
  if (!command) return;
  const name = localize({ en: 'Explanation.txt', zh: '解释.txt' });
  await documents.show(name, await guard.reports.explanation(command, workspace));
}

export async function doctor(guard: RemoteGuard, documents: Documents): Promise<void> {
  const name = localize({ en: 'Tool Guard Doctor.txt', zh: 'Tool Guard 诊断.txt' });
  await documents.show(name, await guard.reports.diagnosis());
}
