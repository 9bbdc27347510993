import * as vscode from 'vscode';
import { realPath } from '../common/environment';
import type { Guard } from '../guard/guard';
import type { Snapshot } from '../guard/snapshot';
import type { PolicyStore } from '../policy/store';
import type { AgentView } from '../presentation/agents';
import type { AgentSetups } from './agent-setups';
import { throttle } from './throttle';

const FASTEST_UPDATE_MS = 200;
/** The chart and "today" move on without any call. */
const SLOWEST_UPDATE_MS = 30_000;

/** The guard's state for this window, announced a few times a second however many calls there are. */
export class Feed implements vscode.Disposable {
  /** The window's folders: real, portable paths. */
  folders = windowFolders();
  private readonly updates = new vscode.EventEmitter<Snapshot>();
  readonly onUpdate = this.updates.event;
  private readonly updater = throttle(FASTEST_UPDATE_MS, () => this.updates.fire(this.snapshot()));
  readonly requestUpdate = this.updater.request;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly guard: Guard,
    policies: PolicyStore,
    private readonly setups: AgentSetups,
  ) {
    const lookAgain = (): void => {
      setups.forget();
      this.requestUpdate();
    };
    const timer = setInterval(this.requestUpdate, SLOWEST_UPDATE_MS);
    this.subscriptions = vscode.Disposable.from(
      this.updater,
      this.updates,
      { dispose: () => clearInterval(timer) },
      { dispose: guard.onChange(this.requestUpdate) },
      { dispose: policies.onChange(this.requestUpdate) },
      vscode.workspace.onDidChangeWorkspaceFolders(() => {
        this.folders = windowFolders();
        lookAgain();
      }),
      // The human may have changed an agent's settings, here or in another program.
      vscode.workspace.onDidSaveTextDocument(lookAgain),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && lookAgain()),
    );
    this.requestUpdate();
  }

  snapshot(): Snapshot {
    return this.guard.snapshot(this.folders);
  }

  /** An agent that is connected to this window is guarded, however its plugin was mounted. */
  agents({ connections }: Snapshot): AgentView[] {
    return this.setups.views.map((view) =>
      view.state === 'notConnected' && connections.some(({ agent }) => agent === view.id)
        ? { ...view, state: 'guarded' }
        : view,
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}

export function windowFolders(): string[] {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return folders.filter(({ uri }) => uri.scheme === 'file').map(({ uri }) => realPath(uri.fsPath));
}
