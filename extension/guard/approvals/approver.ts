import type { TextChange } from '../../effects/core/text-change';
import type { SessionJudgement } from '../calls/check-call';
import type { OutcomeKind } from '../calls/outcome';
import { redactorFor } from '../calls/redactor';
import type { CallRequest, EscalationRequest } from '../connection';
import type { AnswerHistory } from '../learning/history';
import { lessonFrom, mayTeach } from '../learning/lesson';
import type { Monitor } from '../monitor';
import type { GuardOptions } from '../options';
import type { Session } from '../sessions/session';
import { settingTexts } from '../sessions/setting-texts';
import { callCard, redactLocalized } from './build-card';
import type { Answer, Card } from './card';
import { ALWAYS, type Offer, offersFor } from '../grants';
import type { PendingApprovals, Settlement } from './pending';
import { changedFile } from './proposed-change';

/** Puts questions to the human, and acts on the answers. */
export class Approver {
  constructor(
    private readonly options: GuardOptions,
    private readonly approvals: PendingApprovals,
    private readonly history: AnswerHistory,
    private readonly monitor: Monitor,
  ) {}

  /** `realPath` is where a path in the arguments leads. `giveGrants` is for once the answer is known still to hold. */
  async askAboutCall(
    request: CallRequest,
    judgement: SessionJudgement,
    session: Session,
    signal: AbortSignal,
    realPath?: string,
  ): Promise<{ kind: OutcomeKind; note?: string; giveGrants?(): void }> {
    const { analysis, open: findings } = judgement;
    const { environment } = session.client.info;
    const redactor = redactorFor(analysis);
    const offers = offersFor(findings, environment.platform).map((offer) => ({
      ...offer,
      label: redactLocalized(offer.label, redactor),
    }));
    const question = { request, analysis, findings, offers, redactor, realPath };
    const card = callCard(question, session);
    const { kind, answer } = await this.ask(card, request, session, signal, changedFile(findings)?.textChange);
    if (!answer) return { kind };
    if (!this.options.isReplay && judgement.findings.every(mayTeach)) {
      this.history.add(lessonFrom(question, answer.kind !== 'deny', environment, this.options.clock.now()));
    }
    if (answer.kind === 'deny') return { kind, note: answer.note };
    return { kind, giveGrants: () => this.giveGrants(answer, offers, session) };
  }

  /** Says in the chat what waits and where, and waits. */
  async ask(
    card: Card,
    request: CallRequest | EscalationRequest,
    session: Session,
    signal: AbortSignal,
    change?: TextChange,
  ): Promise<Settlement> {
    const { expectsWindow = false } = request;
    const isChat = this.options.prompter.place === 'chat';
    const needsWindow = isChat && card.loosens;
    if (signal.aborted) return { kind: 'cancelled' };
    if (needsWindow && !expectsWindow) return { kind: 'editorOnly' };
    const { en, zh } = card.risks[0]?.summary ?? { en: '', zh: '' };
    const inChat = isChat && !needsWindow;
    session.notify(request, 'waiting', {
      en: `⏳ ${card.tool} is waiting for your approval ${inChat ? 'in this chat' : 'in VS Code'}: ${en}`,
      zh: `⏳ ${card.tool} 正在等待你在${inChat ? '本对话' : ' VS Code '}中审批：${zh}`,
    });
    return this.approvals.wait(card, signal, { change, isShown: !needsWindow, waitsUnseen: expectsWindow });
  }

  private giveGrants(answer: Answer, offers: readonly Offer[], session: Session): void {
    if (answer.kind === 'once') return;
    for (const offer of offers) session.grant(offer, answer.kind === 'timed' ? answer.minutes : undefined);
    if (answer.kind !== 'always') return;
    // The grant stands in for the setting where a later layer overrides it, or the file cannot be written.
    this.monitor.attempt('policy', () => {
      this.options.policies.editUserPolicy(ALWAYS);
      session.recordSetting(settingTexts.exemptedRecoverable);
    });
  }
}
