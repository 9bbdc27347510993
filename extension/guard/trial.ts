import { oneLine } from '../common/visible';
import type { Analysis } from '../effects/core/call';
import { descriptorOf } from '../rules/all-rules';
import type { Finding } from '../rules/finding';
import { judge } from '../rules/judge';
import { callCard, redactLocalized } from './approvals/build-card';
import type { Answer, Card } from './approvals/card';
import { changedFile } from './approvals/proposed-change';
import type { CallReference, CallRequest } from './connection';
import { isCovered, type Offer, offersFor } from './grants';
import { lessonFrom, mayTeach } from './learning/lesson';
import type { GuardOptions } from './options';
import { redactorFor } from './calls/redactor';
import type { Ruling } from './ruling';
import type { Services } from './services';
import type { Session } from './session';
import { notices, refusals, remarks, settingTexts } from './wording';

export const WITHDRAWN = { decision: 'timeout', refusal: refusals.withdrawn, remark: remarks.withdrawn } as const;

interface Weighing {
  analysis: Analysis;
  findings: Finding[];
  /** Those that neither a pause nor a grant lifts. */
  open: Finding[];
}

/** One call's way to a ruling: the rules, then pause and grants, then the human, then the rules again. */
export class Trial {
  constructor(
    private readonly request: CallRequest,
    private readonly signal: AbortSignal,
    private readonly session: Session,
    private readonly services: Services,
  ) {}

  get isCancelled(): boolean {
    return this.signal.aborted || this.session.endedAt !== null;
  }

  /** `realPath` is where a path in the arguments leads, for a card whose findings do not say. */
  async rule(realPath?: string): Promise<Ruling> {
    const weighing = await this.weigh();
    const { analysis, findings, open } = weighing;
    if (findings.length === 0) return { decision: 'allow', findings, analysis };
    if (open.length === 0) {
      const remark = this.session.isPausedIn(this.request.workspace) ? remarks.paused : remarks.granted;
      return { decision: 'allow', findings, analysis, remark };
    }
    if (open[0]?.decision === 'reject')
      return { decision: 'reject', refusal: refusals.rejected, findings: open, analysis };
    return { findings: open, analysis, ...(await this.ask(weighing, realPath)) };
  }

  private async weigh(): Promise<Weighing> {
    const { request, session, services } = this;
    const { environment } = session.link.info;
    const { analysis, verdict } = await judge(request, {
      agent: services.options.agents[0],
      agents: services.options.agents,
      environment,
      fileSystem: services.options.fileSystem,
      memory: session.state.memory,
      policy: session.policy(request.workspace),
    });
    const isPaused = session.isPausedIn(request.workspace);
    const open = verdict.findings.filter(
      (finding) =>
        (!isPaused || descriptorOf(finding.rule)?.holdsWhilePaused) &&
        !isCovered(finding, session.state.grants, environment.platform),
    );
    return { analysis, findings: verdict.findings, open };
  }

  private async ask(
    weighing: Weighing,
    realPath: string | undefined,
  ): Promise<Partial<Ruling> & Pick<Ruling, 'decision'>> {
    const { request, session, signal } = this;
    const { options, desk, history } = this.services;
    const { analysis, open: findings } = weighing;
    if (this.isCancelled) return WITHDRAWN;
    if (options.prompter.place !== 'editor' && findings.some(({ loosens }) => loosens)) {
      return { decision: 'approve_deny', refusal: refusals.editorOnly, remark: remarks.editorOnly };
    }

    const { environment } = session.link.info;
    const redactor = redactorFor(analysis);
    const offers = offersFor(findings, environment.platform).map((it) => ({
      ...it,
      label: redactLocalized(it.label, redactor),
    }));
    const question = { request, analysis, findings, offers, redactor, realPath };
    const card = callCard(question, session, options);
    announceWait(request, card, session, options);
    const settlement = await desk.ask(card, signal, changedFile(findings)?.textChange);

    switch (settlement.kind) {
      case 'withdrawn':
        return WITHDRAWN;
      case 'unavailable':
        return { decision: 'approve_deny', refusal: refusals.nobody, remark: remarks.nobody };
      case 'timeout':
        if (card.onTimeout === 'deny' || !settlement.waited) {
          return { decision: 'timeout', refusal: refusals.timedOut, remark: remarks.timedOut };
        }
        return { decision: 'timeout', remark: remarks.allowedOnTimeout, ...(await this.weighAgain(findings)) };
      default: {
        if (weighing.findings.every(mayTeach)) {
          history.add(lessonFrom(question, settlement.kind !== 'deny', environment, options.clock.now()));
        }
        if (settlement.kind === 'deny') {
          return {
            decision: 'approve_deny',
            refusal: refusals.denied,
            remark: remarks.denied,
            detail: settlement.note,
          };
        }
        const again = await this.weighAgain(findings);
        if (!again.refusal && session.endedAt === null) this.grant(settlement, offers);
        return { decision: 'approve_allow', remark: remarks.approved, ...again };
      }
    }
  }

  /** An answer holds only for the findings that were on its card. */
  private async weighAgain(answered: readonly Finding[]): Promise<Partial<Ruling>> {
    this.session.refresh();
    const { analysis, open } = await this.weigh();
    const known = new Set(answered.map(({ key }) => key));
    const findings = open.filter(({ key }) => !known.has(key));
    if (findings.length === 0) return { analysis };
    return { decision: 'reject', refusal: refusals.changed, remark: remarks.changed, findings, analysis };
  }

  private grant(answer: Answer, offers: readonly Offer[]): void {
    const { session } = this;
    const { options, monitor } = this.services;
    if (answer.kind === 'once') return;
    for (const offer of offers) session.grant(offer, answer.kind === 'timed' ? answer.minutes : undefined);
    if (answer.kind !== 'always') return;
    // The grant stands in for the setting where a later layer overrides it, or the file cannot be written.
    monitor.attempt('policy', () => {
      options.policies.editUserPolicy({ rules: { writeProtection: { exemptSessionFiles: true } } });
      session.recordSetting(settingTexts.exemptedSessionFiles);
    });
  }
}

/** Says in the chat what waits, and where to answer. */
export function announceWait(
  call: CallReference,
  { tool, risks }: Card,
  session: Session,
  options: GuardOptions,
): void {
  const waiting = notices.waiting(tool, risks[0]?.summary ?? { en: '', zh: '' }, options.prompter.place);
  session.tell((peer) => peer.notice(call, oneLine(waiting[options.language])));
}
