import * as vscode from 'vscode';
import type { Localized } from '../../common/localized';
import type { Answer } from '../../guard/approvals/card';
import type { CardView } from '../../presentation/card-view';
import { plainText } from '../../presentation/plain-text';
import { modalDetail, toastText } from '../../presentation/prompt-text';
import type { Documents } from '../documents';
import type { GuardThread, RemoteGuard } from '../guard-thread';
import { language, localize } from '../localize';
import type { DesktopNotifier } from '../notifications/desktop';
import { reportingErrors, warn } from '../notifications/messages';
import { ReadingTime } from '../notifications/reading-time';
import type { Button, Toasts } from '../notifications/toasts';

/** No more fit in a notification. Details gives way, since the status bar leads to the card too. */
const MOST_TOAST_BUTTONS = 4;

const TOO_SOON: Localized = {
  en: 'A key or click came before this could be read, and was ignored. The call is still waiting.',
  zh: '刚才的按键或点击来得太快，已被忽略。该调用仍在等待。',
};

/** Asks through the editor's own modals and notifications, which work even if the panel does not. */
export class Prompts implements vscode.Disposable {
  /** By card. Each aborts once its card is settled. */
  private readonly waiting = new Map<string, AbortController>();
  private readonly guard: RemoteGuard;
  private readonly subscriptions: vscode.Disposable;
  private lastModal: Promise<unknown> = Promise.resolve();

  constructor(
    thread: GuardThread,
    private readonly toasts: Toasts,
    private readonly desktop: DesktopNotifier,
    private readonly documents: Documents,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.guard = thread.guard;
    this.subscriptions = vscode.Disposable.from(
      thread.on('settled', (cardId) => this.withdraw(cardId)),
      thread.on('stopped', () => this.waiting.forEach((_, cardId) => this.withdraw(cardId))),
    );
  }

  /** Answers reach the guard as the panel's do. If nothing can be shown this rejects, and so the call is rejected. */
  async ask(card: CardView): Promise<void> {
    const settled = new AbortController();
    this.waiting.set(card.id, settled);
    this.desktop.show({ en: 'A call is waiting for your approval.', zh: '有一次调用正在等待你的审批。' });
    await (card.urgent ? this.showModal(card) : this.showToast(card, settled.signal));
  }

  async answer(cardId: string, answer: Answer): Promise<void> {
    if ((await this.guard.approvals.answer(cardId, answer)) === 'accepted') return;
    warn({
      en: 'That answer came too late and changed nothing: the call had already been answered, timed out or been cancelled.',
      zh: '答复来得太晚，未起作用：该调用已被答复、已超时或已取消。',
    });
  }

  /** A modal cannot be withdrawn, so each waits its turn here and is skipped if its card is settled by then. */
  async showModal(card: CardView): Promise<void> {
    const turn = this.lastModal.then(async () => this.press(await this.askInModal(card)));
    this.lastModal = Promise.allSettled([turn]);
    await turn;
  }

  async showDiff(cardId: string): Promise<void> {
    const settled = this.waiting.get(cardId);
    if (!settled) return;
    const change = await this.guard.views.change(cardId);
    if (change === 'tooLarge')
      return warn({
        en: 'Only a regular file of up to 1 MiB can be compared.',
        zh: '只能比较不超过 1 MiB 的普通文件。',
      });
    if (!change) return warn({ en: 'There is no change to show any more.', zh: '已没有可显示的更改。' });
    const { name } = change;
    const title = localize({ en: `${name} (proposed change)`, zh: `${name}（待审批的更改）` });
    await this.documents.compare(name, title, change, settled.signal);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private withdraw(cardId: string): void {
    const settled = this.waiting.get(cardId);
    this.waiting.delete(cardId);
    settled?.abort();
  }

  /** The first button has the focus, so Enter denies. Escape leaves the call waiting in the panel. */
  private async askInModal(card: CardView): Promise<Button | undefined> {
    const readingTime = new ReadingTime();
    const details = { ...this.detailsButton(card), isCloseAffordance: true };
    for (let notes: string[] = []; this.waiting.has(card.id); notes = [localize(TOO_SOON)]) {
      const answers = card.answers.map(({ kind, name }) => this.answerButton(card, name, { kind }));
      const options = { modal: true, detail: [modalDetail(card, language), ...notes].join('\n\n') };
      readingTime.restart();
      const pressed = await vscode.window.showWarningMessage<Button>(
        `Tool Guard: ${card.headline}`,
        options,
        ...answers,
        details,
      );
      this.toasts.holdBack();
      if (!pressed || pressed === details || readingTime.hasPassed) return pressed;
    }
    return undefined;
  }

  private async showToast(card: CardView, settled: AbortSignal): Promise<void> {
    const { text, isWhole } = toastText(card, language);
    const answers = card.answers
      .filter(({ kind }) => isWhole || kind === 'deny')
      .map(({ kind, briefName }) => this.answerButton(card, briefName, { kind }));
    const review = { title: localize({ en: 'Review…', zh: '审阅…' }), press: () => this.showModal(card) };
    const buttons = [...answers, ...(isWhole ? [] : [review]), this.detailsButton(card)].slice(0, MOST_TOAST_BUTTONS);
    await this.press(await this.toasts.show(text, buttons, settled));
  }

  private answerButton(card: CardView, title: string, answer: Answer): Button {
    return { title: plainText(title), press: () => this.answer(card.id, answer) };
  }

  private detailsButton(card: CardView): Button {
    return {
      title: localize({ en: 'Details', zh: '详情' }),
      press: async () => {
        await vscode.commands.executeCommand('toolGuard.showDashboard');
        if (card.hasDiff) await this.showDiff(card.id);
      },
    };
  }

  private async press(button: Button | undefined): Promise<void> {
    if (button) await reportingErrors(this.log, button.press);
  }
}
