import * as vscode from 'vscode';

const SCHEME = 'tool-guard-text';

/** Read-only texts in editors. They are never written to disk, and are dropped when their editor closes. */
export class Documents implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private count = 0;
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => this.texts.get(query) ?? '',
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      if (uri.scheme !== SCHEME) return;
      // A change of language closes a document only to open it again.
      setTimeout(() => {
        const isOpen = vscode.workspace.textDocuments.some((document) => document.uri.toString() === uri.toString());
        if (!isOpen) this.texts.delete(uri.query);
      });
    }),
  );

  async show(name: string, text: string): Promise<void> {
    await vscode.window.showTextDocument(this.add(name, text));
  }

  /** `name` chooses the syntax colours. The editor closes when `outdated` aborts. */
  async compare(
    name: string,
    title: string,
    texts: Record<'before' | 'after', string>,
    outdated?: AbortSignal,
  ): Promise<void> {
    const after = this.add(name, texts.after);
    await vscode.commands.executeCommand('vscode.diff', this.add(name, texts.before), after, title);
    const close = (): void => {
      const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
      const isOurs = ({ input }: vscode.Tab): boolean =>
        input instanceof vscode.TabInputTextDiff && input.modified.toString() === after.toString();
      void vscode.window.tabGroups.close(tabs.filter(isOurs), true);
    };
    if (outdated?.aborted) close();
    else outdated?.addEventListener('abort', close);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private add(name: string, text: string): vscode.Uri {
    const query = String(++this.count);
    this.texts.set(query, text);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query });
  }
}
