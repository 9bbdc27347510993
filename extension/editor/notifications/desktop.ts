import * as vscode from 'vscode';
import type { Localized } from '../../common/localized';
import { errorText } from '../../common/values';
import { localize } from '../localize';
import { isNotificationOn } from './messages';
import { notifySystem } from './system-notification';

const QUIET_MS = 5000;

/** The system's notifications, for when the human is looking elsewhere. */
export class DesktopNotifier {
  private readonly lastShown = new Map<string, number>();

  constructor(
    private readonly icon: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** The text passes through a shell and may show on a locked screen, so it must hold nothing from a call. */
  show(text: Localized): void {
    const { icon, log } = this;
    const isRepeat = performance.now() - (this.lastShown.get(text.en) ?? -Infinity) < QUIET_MS;
    if (vscode.window.state.focused || !isNotificationOn('desktop') || isRepeat) return;
    this.lastShown.set(text.en, performance.now());
    const failed = (error: unknown): void => log.warn(`No desktop notification: ${errorText(error)}`);
    try {
      notifySystem(localize(text), icon, (error) => error && failed(error));
    } catch (error) {
      failed(error);
    }
  }
}
