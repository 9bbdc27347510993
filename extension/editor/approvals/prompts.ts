import * as vscode from 'vscode';
import type { Localized } from '../../common/localized';
import type { Answer, Card } from '../../guard/approvals/card';
import type { Guard } from '../../guard/guard';
import { type CardView, cardView } from '../../presentation/card-view';
import { plainText } from '../../presentation/plain-text';
import { modalDetail, toastText } from '../../presentation/prompt-text';
import type { Documents } from '../documents';
import { namerFor } from '../chats';
import { language, localize } from '../localize';
import type { DesktopNotifier } from '../notifications/desktop';
import { reportingErrors, warn } from '../notifications/messages';
import { ReadingTime } from '../notifications/reading-time';
import type { Button, Toasts } from '../notifications/toasts';
import { showDiff } from './diff';

/** No more fit in a notification. Details gives way, since the status bar leads to the card too. */
const MOST_TOAST_BUTTONS = 4;

const TOO_SOON: Localized = {
  en: 'A key or click came before this could be read, and was ignored. The call is still waiting.',
  zh: '刚才的按键或点击来得太快，已被忽略。该调用仍在等待。',
};

/** Asks through the editor's own modals and notifications, which work even if the panel does not. */
export class Prompts {
  private readonly waiting = new Map<string, { card: Card; settled: AbortSignal }>();
  private lastModal: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly guard: Guard,
    private readonly toasts: Toasts,
    private readonly desktop: DesktopNotifier,
    private readonly documents: Documents,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Answers reach the guard as the panel's do. If nothing can be shown this rejects, and so the call is rejected. */
  async ask(card: Card, signal: AbortSignal): Promise<'dismissed'> {
    this.waiting.set(card.id, { card, settled: signal });
    signal.addEventListener('abort', () => this.waiting.delete(card.id));
    this.desktop.show({ en: 'A call is waiting for your approval.', zh: '有一次调用正在等待你的审批。' });
    await (card.urgent ? this.showModal(card) : this.showToast(card, signal));
    return 'dismissed';
  }

  answer(cardId: string, answer: Answer): void {
    if (this.guard.answer(cardId, answer) === 'accepted') return;
    warn({
      en: 'That answer came too late and changed nothing: the call had already been answered, timed out or been cancelled.',
      zh: '答复来得太晚，未起作用：该调用已被答复、已超时或已取消。',
    });
  }

  /** A modal cannot be withdrawn, so each waits its turn here and is skipped if its card is settled by then. */
  async showModal(card: Card): Promise<void> {
    const turn = this.lastModal.then(async () => this.press(await this.askInModal(card)));
    this.lastModal = Promise.allSettled([turn]);
    await turn;
  }

  async showDiff(cardId: string): Promise<void> {
    const waiting = this.waiting.get(cardId);
    if (waiting) await showDiff(this.guard, this.documents, waiting.card, waiting.settled);
  }

  /** The first button has the focus, so Enter denies. Escape leaves the call waiting in the panel. */
  private async askInModal(card: Card): Promise<Button | undefined> {
    const readingTime = new ReadingTime();
    const details = { ...this.detailsButton(card), isCloseAffordance: true };
    for (let notes: string[] = []; this.waiting.has(card.id); notes = [localize(TOO_SOON)]) {
      const view = this.viewOf(card);
      const answers = view.answers.map(({ kind, name }) => this.answerButton(card, name, { kind }));
      const options = { modal: true, detail: [modalDetail(view, language), ...notes].join('\n\n') };
      readingTime.restart();
      const pressed = await vscode.window.showWarningMessage<Button>(
        `Tool Guard: ${view.headline}`,
        options,
        ...answers,
        details,
      );
      this.toasts.holdBack();
      if (!pressed || pressed === details || readingTime.hasPassed) return pressed;
    }
    return undefined;
  }

  private async showToast(card: Card, settled: AbortSignal): Promise<void> {
    const view = this.viewOf(card);
    const { text, isWhole } = toastText(view, language);
    const answers = view.answers
      .filter(({ kind }) => isWhole || kind === 'deny')
      .map(({ kind, briefName }) => this.answerButton(card, briefName, { kind }));
    const review = { title: localize({ en: 'Review…', zh: '审阅…' }), press: () => this.showModal(card) };
    const buttons = [...answers, ...(isWhole ? [] : [review]), this.detailsButton(card)].slice(0, MOST_TOAST_BUTTONS);
    this.press(await this.toasts.show(text, buttons, settled));
  }

  private viewOf(card: Card): CardView {
    return cardView(card, namerFor(this.guard.snapshot([])), language);
  }

  private answerButton(card: Card, title: string, answer: Answer): Button {
    return { title: plainText(title), press: () => this.answer(card.id, answer) };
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
    if (button) void reportingErrors(this.log, button.press);
  }
}
