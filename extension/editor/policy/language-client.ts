// A bundle of its own, loaded when the first policy file is opened.
import type * as vscode from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';

export async function startLanguageClient(
  context: vscode.ExtensionContext,
  patterns: readonly string[],
): Promise<void> {
  const client = new LanguageClient(
    'toolGuardPolicy',
    'Tool Guard Policy',
    { module: context.asAbsolutePath('dist/language-server.js'), transport: TransportKind.ipc },
    { documentSelector: patterns.map((pattern) => ({ scheme: 'file', pattern })) },
  );
  context.subscriptions.push(client);
  await client.start();
}
