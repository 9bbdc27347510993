import * as vscode from 'vscode';
import type { GuardThread } from '../guard-thread';
import { localize } from '../localize';
import { reportingErrors } from '../notifications/messages';
import type { PanelActions } from './actions';
import type { LogQuery } from '../../presentation/intent';
import type { Tab } from '../../presentation/panel-state';
import { pageHtml, STOPPED_HTML } from './page';

const VIEW_ID = 'toolGuard.dashboard';

/** The side panel: it sends the page one state object, and takes intents from it. */
export class Dashboard implements vscode.WebviewViewProvider, vscode.Disposable {
  private readonly subscriptions: vscode.Disposable;
  private view: vscode.WebviewView | undefined;
  private tab: Tab = 'overview';
  private query: LogQuery = {};
  private pending = 0;
  private hasStopped = false;
  private isOutdated = false;
  private isSending = false;

  constructor(
    private readonly thread: GuardThread,
    private readonly actions: PanelActions,
    private readonly extensionUri: vscode.Uri,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.subscriptions = vscode.Disposable.from(
      vscode.window.registerWebviewViewProvider(VIEW_ID, this),
      thread.on('changed', ({ pending }) => {
        this.pending = pending;
        this.update();
      }),
      thread.on('stopped', (_, isFinal) => isFinal && this.showStopped()),
    );
  }

  /** The filters of the Activity tab, while it shows. */
  get logFilter(): LogQuery {
    return this.view?.visible && this.tab === 'activity' ? { ...this.query, offset: 0 } : {};
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    const folder = vscode.Uri.joinPath(this.extensionUri, 'dist');
    this.view = view;
    view.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
    view.webview.html = pageHtml(view.webview, folder);
    view.webview.onDidReceiveMessage((message) => reportingErrors(this.log, () => this.receive(message)));
    view.onDidDispose(() => (this.view = undefined));
    if (this.hasStopped) this.showStopped();
  }

  async show(): Promise<void> {
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
  }

  async showLog(query: LogQuery): Promise<void> {
    await this.receive({ type: 'queryLog', query });
    await this.show();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async receive(message: unknown): Promise<void> {
    const intent = await this.thread.guard.panel.readIntent(message);
    switch (intent.type) {
      case 'showTab':
        this.tab = intent.tab;
        break;
      case 'queryLog':
        this.tab = 'activity';
        this.query = intent.query;
        break;
      case 'ready':
        break;
      default:
        return this.actions.perform(intent);
    }
    this.update();
  }

  /** Nothing that the page has shown is in force here any more. */
  private showStopped(): void {
    this.hasStopped = true;
    this.pending = 0;
    if (this.view) this.view.webview.html = STOPPED_HTML;
    this.update();
  }

  private update(): void {
    if (!this.view) return;
    const value = this.pending;
    // An undefined badge would leave the old number showing.
    this.view.badge = { value, tooltip: localize({ en: `${value} waiting for approval`, zh: `${value} 项待审批` }) };
    this.isOutdated = !this.hasStopped;
    if (!this.isSending) void this.send();
  }

  /** One state at a time, so that a slow query neither piles up nor arrives after a newer one. */
  private async send(): Promise<void> {
    this.isSending = true;
    while (this.isOutdated && this.view?.visible) {
      const { view, thread, tab, query } = this;
      this.isOutdated = false;
      await reportingErrors(this.log, async () => view.webview.postMessage(await thread.guard.panel.state(tab, query)));
    }
    this.isSending = false;
  }
}
