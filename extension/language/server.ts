// The policy language server. The extension starts it when a policy file is opened.
import { fileURLToPath } from 'node:url';
import { createConnection, TextDocuments, TextDocumentSyncKind } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { currentEnvironment } from '../agents/environment';
import { realPath } from '../common/environment';
import { BUILT_INS } from '../agents/profiles';
import { type Language, languageOf } from '../common/localized';
import { toPortable } from '../common/paths';
import { PolicyStore } from '../policy/store';
import { complete } from './completion';
import { diagnose, quickFixes } from './diagnostics';
import { hover } from './hover';

const TYPING_PAUSE_MS = 150;

const connection = createConnection();
const documents = new TextDocuments(TextDocument);
const environment = currentEnvironment();
const store = new PolicyStore(environment.guardHome, { watch: true, builtIns: BUILT_INS });
const timers = new Map<string, NodeJS.Timeout>();
let language: Language = 'en';

async function publish(uri: string): Promise<void> {
  const workspaceFolders = (await connection.workspace.getWorkspaceFolders()) ?? [];
  const folders = workspaceFolders
    .filter((folder) => folder.uri.startsWith('file:'))
    .map((folder) => realPath(fileURLToPath(folder.uri)));
  const live = documents.get(uri);
  if (!live) return connection.sendDiagnostics({ uri, diagnostics: [] });
  // A copy, as the live document changes while examples are judged.
  const document = TextDocument.create(uri, live.languageId, live.version, live.getText());
  const file = toPortable(fileURLToPath(uri), environment.platform);
  const diagnostics = await diagnose(document, file, { environment, language, store, folders });
  if (documents.get(uri)?.version === document.version) await connection.sendDiagnostics({ uri, diagnostics });
}

function publishSoon({ uri }: TextDocument): void {
  clearTimeout(timers.get(uri));
  const run = (): void => void publish(uri).catch((error: unknown) => connection.console.error(String(error)));
  timers.set(uri, setTimeout(run, TYPING_PAUSE_MS));
}

connection.onInitialize(({ locale }) => {
  language = languageOf(locale);
  return {
    capabilities: {
      textDocumentSync: TextDocumentSyncKind.Incremental,
      completionProvider: {},
      hoverProvider: true,
      codeActionProvider: true,
    },
  };
});
connection.onCompletion(({ textDocument, position }) => {
  const document = documents.get(textDocument.uri);
  return document && complete(document, document.offsetAt(position), language);
});
connection.onHover(({ textDocument, position }) => {
  const document = documents.get(textDocument.uri);
  return document && hover(document, document.offsetAt(position), language);
});
connection.onCodeAction(({ context }) => quickFixes(context.diagnostics));

documents.onDidChangeContent(({ document }) => publishSoon(document));
documents.onDidClose(({ document }) => publishSoon(document));
store.onChange(() => documents.all().forEach(publishSoon));
documents.listen(connection);
connection.listen();
