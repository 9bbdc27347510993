import * as vscode from 'vscode';
import type { Snapshot } from '../../guard/snapshot';
import type { Feed } from '../feed';
import { localize } from '../localize';
import { reportingErrors } from '../notifications/messages';
import type { PanelActions } from './actions';
import { type LogQuery, intentSchema } from '../../presentation/intent';
import { pageHtml } from './page';
import type { StateBuilder } from './state-builder';

const VIEW_ID = 'toolGuard.dashboard';

/** The side panel: it sends the page one state object, and takes intents from it. */
export class Dashboard implements vscode.WebviewViewProvider, vscode.Disposable {
  private readonly subscriptions: vscode.Disposable;
  private view: vscode.WebviewView | undefined;
  private unsent: Snapshot | undefined;
  private isSending = false;

  constructor(
    private readonly feed: Feed,
    private readonly state: StateBuilder,
    private readonly actions: PanelActions,
    private readonly extensionUri: vscode.Uri,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.subscriptions = vscode.Disposable.from(
      vscode.window.registerWebviewViewProvider(VIEW_ID, this),
      state,
      feed.onUpdate((snapshot) => this.update(snapshot)),
    );
  }

  /** The filters of the Activity tab, while it shows. */
  get logFilter(): LogQuery {
    return this.view?.visible && this.state.tab === 'activity' ? { ...this.state.query, offset: 0 } : {};
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    const folder = vscode.Uri.joinPath(this.extensionUri, 'dist');
    this.view = view;
    view.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
    view.webview.html = pageHtml(view.webview, folder);
    view.webview.onDidReceiveMessage((message) => reportingErrors(this.log, () => this.receive(message)));
    view.onDidDispose(() => (this.view = undefined));
  }

  async show(): Promise<void> {
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
  }

  async showLog(query: LogQuery): Promise<void> {
    await this.receive({ type: 'queryLog', query });
    await this.show();
  }

  showBridgeProblem(cause: string): void {
    this.state.bridgeProblem = cause;
    this.update();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async receive(message: unknown): Promise<void> {
    const intent = intentSchema.parse(message);
    switch (intent.type) {
      case 'showTab':
        this.state.tab = intent.tab;
        break;
      case 'queryLog':
        this.state.tab = 'activity';
        this.state.query = intent.query;
        break;
      case 'ready':
        break;
      default:
        return this.actions.perform(intent);
    }
    this.update();
  }

  private update(snapshot = this.feed.snapshot()): void {
    if (!this.view) return;
    const value = snapshot.cards.length;
    // An undefined badge would leave the old number showing.
    this.view.badge = { value, tooltip: localize({ en: `${value} waiting for approval`, zh: `${value} 项待审批` }) };
    this.unsent = snapshot;
    if (!this.isSending) void this.send();
  }

  /** One state at a time, so that a slow query neither piles up nor arrives after a newer one. */
  private async send(): Promise<void> {
    this.isSending = true;
    while (this.unsent && this.view?.visible) {
      const { unsent, view } = this;
      this.unsent = undefined;
      await reportingErrors(this.log, async () =>
        view.webview.postMessage(await this.state.build(unsent, this.feed.agents(unsent))),
      );
    }
    this.isSending = false;
  }
}
