import { randomUUID } from 'node:crypto';
import { mapValues, uniqBy } from 'es-toolkit';
import { chainOf } from '../../effects/core/cause';
import type { Localized } from '../../common/localized';
import type { Analysis } from '../../effects/core/call';
import { Disk } from '../../effects/disk/disk';
import type { Effect, FileEffect } from '../../effects/core/effect';
import { display } from '../../effects/core/value';
import { isRecord } from '../../common/values';
import { lockOn } from '../../policy/floor';
import { stakeLines } from '../../stakes/summary';
import type { Finding } from '../../rules/finding';
import { sizeOfArguments } from '../calls/arguments';
import type { CallRequest, EscalationRequest } from '../connection';
import { ALWAYS, labelOf, type Offer } from '../grants';
import { redactAndTruncate, redactArguments } from '../../secrets/redact';
import type { Redactor } from '../calls/redactor';
import type { Session } from '../sessions/session';
import type { Card, CardChain, CardRisk } from './card';
import { cardFiles } from './card-files';
import { changedFile, LARGEST_DIFF } from './proposed-change';
import { sourceParts } from './source-parts';

const MOST_RISKS = 8;
const LONGEST_TEXT = 500;
const LONGEST_PATH = 4096;

/** What the human is asked about. */
export interface Question {
  request: CallRequest;
  analysis: Analysis;
  /** Those that no grant covers, the strictest first. */
  findings: Finding[];
  /** Their labels are redacted. */
  offers: Offer[];
  redactor: Redactor;
  realPath?: string;
}

export function callCard(question: Question, session: Session): Card {
  const { request, analysis, offers, redactor, realPath } = question;
  const findings = eachKindFirst(question.findings);
  const effects = findings.flatMap(({ effect }) => effect ?? []);
  const files = effects.filter((effect): effect is FileEffect => effect.kind === 'file');
  const disk = new Disk(session.options.fileSystem, session.client.info.environment.platform);
  const measured = cardFiles(files, disk, (path) => redactor(path, LONGEST_PATH));
  const changed = changedFile(question.findings);
  const hasDiff = changed && sizeOfArguments(request.args) + (measured.files[0]?.size ?? 0) <= LARGEST_DIFF;
  const chains = chainsOf(effects, redactor);
  const loosens = findings.some((finding) => finding.loosens);
  const nothingLost = offers.length > 0 && findings.every(({ recoverable }) => recoverable);
  const { defaultOnTimeout } = session.policy(request.workspace).policy.approval;
  return {
    ...blankCard(request, session),
    kind: 'call',
    urgent: findings.some(({ urgent }) => urgent),
    loosens,
    ...risksOf(findings, redactor),
    source: sourceParts(
      analysis,
      effects.map(({ cause }) => cause),
    ),
    args: [
      ...(realPath === undefined ? [] : [{ name: 'realPath', value: redactor(realPath, LONGEST_PATH) }]),
      ...scriptLines(effects, analysis.source).map((line) => ({ name: 'script', value: redactor(line, LONGEST_TEXT) })),
      ...otherArguments(request.args, analysis.source),
    ],
    ...(chains.length > 0 && { chains }),
    ...measured,
    stakes: stakeLines(
      findings.flatMap(({ stake }) => stake ?? []),
      request.workspace,
    ).map((line) => ({ ...line, names: line.names.map((name) => redactor(name, LONGEST_TEXT)) })),
    ...(analysis.sandbox && { sandbox: mapValues(analysis.sandbox, (text) => redactAndTruncate(text, LONGEST_TEXT)) }),
    ...(hasDiff && { diffPath: changed.path }),
    ...(offers.length > 0 && { scope: labelOf(offers) }),
    nothingLost,
    lockedBy: findings.find(({ lockedBy }) => lockedBy)?.lockedBy,
    offersAlways: nothingLost && !lockOn(session.policy(request.workspace), ALWAYS),
    onTimeout: loosens ? 'deny' : defaultOnTimeout,
  };
}

export function escalationCard(request: EscalationRequest, session: Session): Card {
  const { name } = session.client.agent;
  const summary = {
    en: `${name} asks whether this call may have wider sandbox rights`,
    zh: `${name} 询问是否给予此调用更大的沙箱权限`,
  };
  return {
    ...blankCard(request, session),
    kind: 'escalation',
    risks: [{ rule: 'level', id: 'sandbox-escalation', summary }],
    args: [{ name: 'reason', value: redactAndTruncate(request.reason, 2 * LONGEST_TEXT) }],
    source: session.calls.allowed.get(request.callId)?.source ?? [],
  };
}

function blankCard(
  { sessionId, callId, workspace, tool, waitedMs = 0, deadlineMs = Infinity }: CallRequest | EscalationRequest,
  session: Session,
): Omit<Card, 'kind' | 'risks' | 'source' | 'args'> {
  const createdAt = session.options.clock.now() - waitedMs;
  const timeoutMs = session.policy(workspace).policy.approval.timeoutSeconds * 1000;
  return {
    id: randomUUID(),
    sessionKey: session.key,
    sessionId,
    agent: session.client.agent.id,
    agentName: session.client.agent.name,
    title: session.state.title,
    callId,
    workspace,
    tool: redactAndTruncate(tool, LONGEST_TEXT),
    urgent: false,
    loosens: false,
    moreRisks: 0,
    files: [],
    moreFiles: 0,
    stakes: [],
    nothingLost: false,
    offersAlways: false,
    createdAt,
    expiresAt: createdAt + Math.min(timeoutMs, deadlineMs),
    onTimeout: 'deny',
  };
}

export function redactLocalized({ en, zh }: Localized, redactor: Redactor): Localized {
  return { en: redactor(en, LONGEST_TEXT), zh: redactor(zh, LONGEST_TEXT) };
}

/** Many harmless files must not push another kind of risk off the card. */
function eachKindFirst(findings: readonly Finding[]): Finding[] {
  return [...new Set([...uniqBy(findings, ({ rule, id }) => rule + id), ...findings])];
}

function risksOf(findings: readonly Finding[], redactor: Redactor): Pick<Card, 'risks' | 'moreRisks'> {
  const distinct = [...new Map(findings.map((finding) => [finding.summary.en, finding])).values()];
  const risks = distinct
    .slice(0, MOST_RISKS)
    .map(({ rule, id, summary }): CardRisk => ({ rule, id, summary: redactLocalized(summary, redactor) }));
  return { risks, moreRisks: distinct.length - risks.length };
}

function chainsOf(effects: readonly Effect[], redactor: Redactor): CardChain[] {
  const causes = uniqBy(
    effects.map(({ cause }) => cause).filter(({ line }) => line),
    ({ line, text }) => `${line?.source.file.path}:${line?.number} ${text}`,
  );
  return causes.slice(0, MOST_RISKS).map((cause) => {
    const { steps, path, line } = chainOf(cause);
    return {
      steps: steps.map((step) => redactor(display(step), LONGEST_TEXT)),
      path: redactor(path, LONGEST_PATH),
      line,
    };
  });
}

/** The responsible commands that neither the source nor a chain shows, such as the text that `eval` is given. */
function scriptLines(effects: readonly Effect[], source: string): string[] {
  const texts = new Set(effects.slice(0, MOST_RISKS).flatMap(({ cause }) => (cause.line ? [] : cause.text)));
  return [...texts].filter((text) => !source.includes(text)).map(display);
}

function otherArguments(args: unknown, source: string): Card['args'] {
  const entries = isRecord(args) ? Object.entries(args) : [['arguments', args]];
  const others = entries.filter(([, value]) => value !== undefined && (source === '' || value !== source));
  return Object.entries(redactArguments(Object.fromEntries(others)) as object).map(([name, value]) => ({
    name,
    value: typeof value === 'string' ? value : JSON.stringify(value),
  }));
}
