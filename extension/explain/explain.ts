import { quote } from 'shell-quote';
import type { Decision } from '../common/decision';
import type { Language, Localized } from '../common/localized';
import { isWithin } from '../common/paths';
import { oneLine } from '../common/visible';
import type { Effect } from '../effects/core/effect';
import type { Finding } from '../rules/finding';
import type { Judgement } from '../rules/judge';
import { describeFileEffect, cutBetweenWords } from '../rules/support/wording';
import { describeStakeLine, stakeLines } from '../stakes/summary';
import { chainSteps } from './refusal';

const MAX_EFFECTS = 200;

const HEADLINES: Record<Decision, Localized> = {
  allow: { en: 'allow: the call runs', zh: 'allow：调用将直接运行' },
  approve: { en: 'approve: a human must decide', zh: 'approve：需要人工决定' },
  reject: { en: 'reject: the call does not run', zh: 'reject：调用不会运行' },
};

/** What an effect is, whatever the rules make of it. Undefined for those that only a finding can put into words. */
export function describeEffect(effect: Effect, workspace: string): Localized | undefined {
  switch (effect.kind) {
    case 'run': {
      const command = cutBetweenWords(
        effect.words.map((word) => (/^[^\s'"\\]+$/.test(word) ? word : quote([word]))).join(' '),
      );
      return { en: `Runs ${command}`, zh: `运行 ${command}` };
    }
    case 'file': {
      const { path } = effect;
      const shown = cutBetweenWords(
        isWithin(path, workspace, 'linux') ? path.slice(workspace.length + 1) || '.' : path,
      );
      const isAbsent = effect.type === 'missing' && effect.operation !== 'create';
      return describeFileEffect(effect, shown, {
        remark: isAbsent ? { en: ' (not there)', zh: '（不存在）' } : undefined,
      });
    }
    case 'network':
      return { en: `Contacts ${effect.host ?? 'an unknown host'}`, zh: `连接 ${effect.host ?? '未知主机'}` };
    case 'hazard':
      return effect.hazard.summary;
    default:
      return undefined;
  }
}

/** Lines that are safe for a terminal: the verdict, then each part of the call with its effects and their findings. */
export function explain({ analysis, verdict }: Judgement, language: Language): string[] {
  const findingsOf = new Map<Effect | undefined, Finding[]>();
  for (const finding of verdict.findings)
    findingsOf.set(finding.effect, [...(findingsOf.get(finding.effect) ?? []), finding]);
  const objections = (effect: Effect | undefined): string[] =>
    (findingsOf.get(effect) ?? []).flatMap(({ decision, urgent, rule, id, summary, stake }) => [
      `    ${decision}${urgent ? '!' : ''} [${rule}: ${id}] ${summary[language]}`,
      ...stakeLines(stake ? [stake] : [], analysis.call.workspace).map(
        (line) => `      ${describeStakeLine(line)[language]}`,
      ),
    ]);
  const lines = [HEADLINES[verdict.decision][language], ...objections(undefined)];
  const isLong = analysis.effects.length > MAX_EFFECTS;
  const shown = (isLong ? analysis.effects.filter((effect) => findingsOf.has(effect)) : analysis.effects).slice(
    0,
    MAX_EFFECTS,
  );
  let lastHeading: string | undefined;
  for (const effect of shown) {
    const description = describeEffect(effect, analysis.call.workspace)?.[language];
    if (description === undefined && !findingsOf.has(effect)) continue;
    const { start, end, text } = effect.cause;
    const heading = `${chainSteps(effect.cause).join(' → ') || cutBetweenWords(text)}  (${start}-${end})`;
    if (heading !== lastHeading) lines.push('', (lastHeading = heading));
    if (description !== undefined) lines.push(`  ${description}`);
    lines.push(...objections(effect));
  }
  const leftOut = analysis.effects.length - shown.length;
  if (leftOut > 0) lines.push('', { en: `${leftOut} more effects`, zh: `另有 ${leftOut} 项效果` }[language]);
  return lines.map(oneLine);
}
