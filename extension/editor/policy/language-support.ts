import { createRequire } from 'node:module';
import * as vscode from 'vscode';
import { baseName, parentOf } from '../../common/paths';
import { PROJECT_FILE } from '../../policy/locations';

/** Starts the language server when a policy file is first opened. */
export function startLanguageSupportOnDemand(context: vscode.ExtensionContext, userPolicy: string): void {
  // By its last two names, as the editor may reach the guard's home through a link. Brackets make a character literal.
  const userFile = `${baseName(parentOf(userPolicy))}/${baseName(userPolicy)}`.replace(/[*?[{]/g, '[$&]');
  const patterns = [`**/${PROJECT_FILE}`, `**/${userFile}`];
  const selector = patterns.map((pattern) => ({ scheme: 'file', pattern }));
  let isStarted = false;

  function startFor(document: vscode.TextDocument): void {
    if (isStarted || !vscode.languages.match(selector, document)) return;
    isStarted = true;
    const bundle = context.asAbsolutePath('dist/language-client.js');
    const { startLanguageClient } = createRequire(bundle)(bundle) as typeof import('./language-client');
    // The client shows its own errors. The next policy file tries again.
    startLanguageClient(context, patterns).catch(() => (isStarted = false));
  }

  context.subscriptions.push(vscode.workspace.onDidOpenTextDocument(startFor));
  vscode.workspace.textDocuments.forEach(startFor);
}
