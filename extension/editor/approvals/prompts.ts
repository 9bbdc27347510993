import * as vscode from 'vscode';
import type { Localized } from '../../common/localized';
import type { Answer, Card } from '../../guard/approvals/card';
import { language, localize } from '../localize';
import type { DesktopNotifier } from '../notifications/desktop';
import { reportingErrors, warn } from '../notifications/messages';
import type { Services } from '../services';
import { ANSWER_NAMES, sessionAnswerName } from '../../presentation/names';
import { plainText } from '../../presentation/plain-text';
import { headline, modalDetail, toastText } from '../../presentation/prompt-text';
import { showDiff } from './diff';
import { uncommittedFiles } from './uncommitted';

interface Button extends vscode.MessageItem {
  press(): unknown;
}

/** Asks through the editor's own modals and notifications, which work even if the panel does not. */
export class Prompts {
  private readonly waiting = new Map<string, { card: Card; settled: AbortSignal }>();
  /** The cards whose notification is still open. */
  private readonly toasted = new Set<string>();
  private lastModal: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly services: Services,
    private readonly desktop: DesktopNotifier,
  ) {}

  /** Answers reach the guard as the panel's do. If nothing can be shown this rejects, and so the call is rejected. */
  async ask(card: Card, signal: AbortSignal): Promise<'dismissed'> {
    this.waiting.set(card.id, { card, settled: signal });
    signal.addEventListener('abort', () => this.waiting.delete(card.id));
    this.desktop.show({ en: 'A call is waiting for your approval.', zh: '有一次调用正在等待你的审批。' });
    await (card.urgent ? this.showModal(card) : this.showToast(card));
    return 'dismissed';
  }

  /** A notification cannot be withdrawn, but it can be put away under the bell, where it no longer seems to ask. */
  answerOnCard(cardId: string, answer: Answer): void {
    if (this.toasted.has(cardId)) void vscode.commands.executeCommand('notifications.hideToasts');
    this.answer(cardId, answer);
  }

  private answer(cardId: string, answer: Answer): void {
    if (this.services.guard.answer(cardId, answer) === 'accepted') return;
    warn({
      en: 'That answer came too late and changed nothing: the call had already been answered, timed out or been cancelled.',
      zh: '答复来得太晚，未起作用：该调用已被答复、已超时或已取消。',
    });
  }

  /** A modal cannot be withdrawn, so each waits its turn here and is skipped if its card is settled by then. */
  async showModal(card: Card): Promise<void> {
    const turn = this.lastModal.then(async () => {
      const uncommitted = await uncommittedFiles(card);
      if (!this.waiting.has(card.id)) return;
      const options = { modal: true, detail: modalDetail(card, uncommitted ?? [], language) };
      const title = `Tool Guard: ${headline(card, language)}`;
      this.press(await vscode.window.showWarningMessage(title, options, ...this.modalButtons(card)));
    });
    this.lastModal = Promise.allSettled([turn]);
    await turn;
  }

  async showDiff(cardId: string): Promise<void> {
    const waiting = this.waiting.get(cardId);
    if (waiting) await showDiff(this.services, waiting.card, waiting.settled);
  }

  /** The first has the focus, so a stray Enter denies. Escape leaves the call waiting in the panel. */
  private modalButtons(card: Card): Button[] {
    return [
      this.answerButton(card, ANSWER_NAMES.deny, { kind: 'deny' }),
      this.answerButton(card, ANSWER_NAMES.once, { kind: 'once' }),
      ...(card.scope ? [this.answerButton(card, sessionAnswerName(card.scope), { kind: 'session' })] : []),
      ...(card.offersAlways ? [this.answerButton(card, ANSWER_NAMES.always, { kind: 'always' })] : []),
      { ...this.detailsButton(card), isCloseAffordance: true },
    ];
  }

  private async showToast(card: Card): Promise<void> {
    const { text, isWhole } = toastText(card, language);
    const forSession = { en: 'For session', zh: '本会话内允许' };
    const allowing = [
      this.answerButton(card, ANSWER_NAMES.once, { kind: 'once' }),
      ...(card.scope ? [this.answerButton(card, forSession, { kind: 'session' })] : []),
    ];
    const review = { title: localize({ en: 'Review…', zh: '审阅…' }), press: () => this.showModal(card) };
    const buttons = [
      this.answerButton(card, ANSWER_NAMES.deny, { kind: 'deny' }),
      ...(isWhole ? allowing : [review]),
      this.detailsButton(card),
    ];
    this.toasted.add(card.id);
    const pressed = await vscode.window.showWarningMessage(text, ...buttons);
    this.toasted.delete(card.id);
    this.press(pressed);
  }

  private answerButton(card: Card, title: Localized, answer: Answer): Button {
    return { title: plainText(localize(title)), press: () => this.answer(card.id, answer) };
  }

  private detailsButton(card: Card): Button {
    return {
      title: localize({ en: 'Details', zh: '详情' }),
      press: async () => {
        await vscode.commands.executeCommand('toolGuard.showDashboard');
        await this.showDiff(card.id);
      },
    };
  }

  private press(button: Button | undefined): void {
    if (button) void reportingErrors(this.services.log, button.press);
  }
}
