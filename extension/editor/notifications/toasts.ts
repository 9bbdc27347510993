import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { ReadingTime } from './reading-time';

/** VS Code shows at most three new notifications in 800 ms, and files any more under the bell unseen. */
const GAP_MS = 300;

export interface Button extends vscode.MessageItem {
  press(): unknown;
}

interface OpenToast {
  text: string;
  buttons: Button[];
  /** It is about a call that waits. */
  asks: boolean;
  close(pressed: Button | undefined): void;
  fail(error: unknown): void;
  /** Counts its showings, since an earlier one ends when a later one replaces it. */
  showings: number;
}

/** Notifications with buttons. They share one corner, so each one that comes or goes moves the others. */
export class Toasts {
  private readonly open = new Set<OpenToast>();
  private readonly readingTime = new ReadingTime();
  private nextShowing: Promise<unknown> = Promise.resolve();

  /**
   * Gives the button that was pressed on purpose. `text` must be plain already. Once `outdated` aborts, the
   * notification is put away under the bell, where its buttons can still be pressed.
   */
  show(text: string, buttons: Button[], outdated?: AbortSignal): Promise<Button | undefined> {
    return new Promise((close, fail) => {
      const asks = outdated !== undefined;
      const toast: OpenToast = { text: asks ? this.distinct(text) : text, buttons, asks, close, fail, showings: 0 };
      this.open.add(toast);
      outdated?.addEventListener('abort', () => this.putAway(toast));
      this.enqueue(toast);
    });
  }

  /** A dialog has closed, and may have uncovered a notification. */
  holdBack(): void {
    this.readingTime.restart();
  }

  /** VS Code replaces a notification by another with the same text. */
  private distinct(text: string): string {
    const taken = new Set(Array.from(this.open, (toast) => toast.text));
    let candidate = text;
    for (let count = 2; taken.has(candidate); count++) candidate = `${text} (${count})`;
    return candidate;
  }

  private enqueue(toast: OpenToast): void {
    const showing = ++toast.showings;
    this.nextShowing = this.nextShowing.then(async () => {
      if (!this.open.has(toast) || showing !== toast.showings) return;
      this.present(toast, showing).catch((error: unknown) => {
        this.open.delete(toast);
        toast.fail(error);
      });
      await sleep(GAP_MS);
    });
  }

  private async present(toast: OpenToast, showing: number): Promise<void> {
    this.readingTime.restart();
    const pressed = await vscode.window.showWarningMessage(toast.text, ...toast.buttons);
    if (!pressed && showing !== toast.showings) return;
    const isTooSoon = pressed && !this.readingTime.hasPassed && this.open.has(toast);
    this.readingTime.restart();
    if (isTooSoon) return this.enqueue(toast);
    this.open.delete(toast);
    toast.close(pressed);
  }

  /** VS Code can only hide all notifications, so those that still ask something are shown again. */
  private putAway(toast: OpenToast): void {
    if (!this.open.delete(toast)) return;
    void vscode.commands.executeCommand('notifications.hideToasts');
    for (const other of this.open) if (other.asks) this.enqueue(other);
  }
}
