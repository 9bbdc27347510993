import * as vscode from 'vscode';

const SCHEME = 'tool-guard-policy';

/** Read-only documents. Each is named by a path whose last part is its tab's title. */
export class Previews implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, () => string>();
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;

  register(): vscode.Disposable {
    return vscode.Disposable.from(vscode.workspace.registerTextDocumentContentProvider(SCHEME, this), this.changes);
  }

  provideTextDocumentContent({ path }: vscode.Uri): string {
    return this.texts.get(path)?.() ?? '';
  }

  set(name: string, text: () => string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${name.replace(/^\/+/, '')}` });
    this.texts.set(uri.path, text);
    this.changes.fire(uri);
    return uri;
  }

  refresh(): void {
    for (const path of this.texts.keys()) this.changes.fire(vscode.Uri.from({ scheme: SCHEME, path }));
  }
}
