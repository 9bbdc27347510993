import { parse } from 'shell-quote';
import { globTest } from '../common/globs';
import { isInProjectScript } from '../effects/core/cause';
import { memoize } from '../common/memoize';
import { baseName } from '../common/paths';
import { nameMatcher } from '../effects/disk/glob';
import { accessOf, type Effect, type HazardEffect, type RunEffect } from '../effects/core/effect';
import type { Hazard } from '../effects/core/hazard';
import type { CustomRule } from '../policy/policy';
import { hazardAt } from './dangerous-commands';
import { type Finding, findingOf } from './finding';
import { productionEntry } from './production';
import type { RuleContext, RuleDescriptor } from './rule';
import { meaningTest, startsWith, startsWithBesideOptions, usualWords } from './support/command-meaning';
import { covers } from './support/globs';
import { withTarget } from './support/targets';

type EffectTest = (effect: Effect, context: RuleContext) => boolean;

interface CompiledRule {
  rule: CustomRule;
  /** As the user wrote it. */
  subject: string;
  matchesTool(tool: string): boolean;
  matchesEffect: EffectTest;
}

export const customRules: RuleDescriptor = {
  name: 'custom',
  title: { en: 'Custom rule', zh: '自定义规则' },
  description: { en: 'The rules in your policy files', zh: '你的策略文件中的规则' },
  grantable: true,
};

const never = (): boolean => false;

const compile = memoize((rules: CustomRule[]) =>
  rules.map((rule): CompiledRule => {
    const { entry, command, path, tool = '' } = rule;
    if (entry !== undefined) return { rule, subject: entry, matchesTool: never, matchesEffect: entryTest(entry) };
    if (command !== undefined)
      return { rule, subject: command, matchesTool: never, matchesEffect: commandTest(command, rule) };
    if (path !== undefined) return { rule, subject: path, matchesTool: never, matchesEffect: pathTest(path, rule) };
    return { rule, subject: tool, matchesTool: nameMatcher(tool), matchesEffect: never };
  }),
);

/** The findings under the user's own rules: without those that an `allow` lifts, and with those that the others add. */
export function applyCustomRules(findings: Finding[], context: RuleContext): Finding[] {
  const { policy, analysis } = context;
  const rules = compile(policy.customRules);
  if (rules.length === 0) return findings;
  const allowing = rules.filter(({ rule }) => rule.decision === 'allow');
  const isLifted = (finding: Finding): boolean => allowing.some((rule) => lifts(rule, finding, context));
  const added = rules.flatMap((compiled) => {
    const effects = namesTool(compiled, context)
      ? [undefined]
      : analysis.effects.filter((effect) => !isInProjectScript(effect) && compiled.matchesEffect(effect, context));
    return effects.flatMap((effect) => customFinding(compiled, effect, context) ?? []);
  });
  return [...findings.filter((finding) => !isLifted(finding)), ...added];
}

function namesTool({ matchesTool }: CompiledRule, { analysis: { call, tool } }: RuleContext): boolean {
  return matchesTool(call.tool) || (tool.commonName !== undefined && matchesTool(tool.commonName));
}

function lifts(allowing: CompiledRule, { effect, catastrophic, rule, id }: Finding, context: RuleContext): boolean {
  if (catastrophic || rule === 'selfProtection' || id === 'send-secret') return false;
  // Allowing `cat` must not open every secret: only a rule that names the file does.
  if (rule === 'sensitiveFiles' && effect?.kind === 'file') {
    const namesFile = allowing.rule.path !== undefined || allowing.subject.includes(baseName(effect.named));
    return namesFile && comesFrom(effect, allowing, context);
  }
  return namesTool(allowing, context) || comesFrom(effect, allowing, context);
}

function comesFrom(effect: Effect | undefined, rule: CompiledRule, context: RuleContext): boolean {
  return effect !== undefined && (rule.matchesEffect(effect, context) || comesFrom(effect.run, rule, context));
}

function customFinding(
  { rule: { decision, message }, subject }: CompiledRule,
  effect: Effect | undefined,
  context: RuleContext,
): Finding | undefined {
  if (decision === 'allow') return undefined;
  const note = message === undefined ? '' : `: ${message}`;
  const { summary, ...reach } =
    effect?.kind === 'hazard'
      ? withTarget({ ...effect, hazard: entryOf(effect, context) ?? effect.hazard }, context)
      : {
          summary: { en: `Matches the policy's rule for ${subject}`, zh: `匹配策略中针对 ${subject} 的规则` },
          scope: {
            key: subject,
            label: { en: `what the rule for ${subject} matches`, zh: `规则 ${subject} 匹配的操作` },
          },
        };
  const objection = {
    id: subject,
    decision,
    summary: { en: summary.en + note, zh: summary.zh + note },
    advice: message === undefined ? 'Ask the user how to go on.' : '',
    ...reach,
  };
  return findingOf('custom', objection, effect);
}

function entryOf(effect: HazardEffect, context: RuleContext): Hazard | undefined {
  return effect.hazard.class === 'production' ? productionEntry(effect, context) : effect.hazard;
}

/** An entry matches where its own rule would stop it, even if that rule is off. */
function entryTest(id: string): EffectTest {
  return (effect, context) => {
    if (effect.kind === 'file') return hazardAt(effect, context)?.id === id;
    return effect.kind === 'hazard' && entryOf(effect, context)?.id === id;
  };
}

/** An `allow` holds only for commands that start as it does. The others hold for the same meaning in any order. */
function commandTest(command: string, { decision }: CustomRule): EffectTest {
  const [program = '', ...rest] = parse(command, (name) => `$${name}`).map((word) =>
    typeof word === 'string' ? word : 'pattern' in word ? word.pattern : '',
  );
  const written = [baseName(program), ...rest];
  const usual = usualWords(written);
  const [matchesWritten, matchesUsual] =
    decision === 'allow'
      ? [startsWith, (words: string[]) => startsWith(words, usual)]
      : [startsWithBesideOptions, meaningTest(usual)];
  return (effect) =>
    effect.kind === 'run' && (matchesWritten(effect.words, written) || matchesUsual(usualWordsOf(effect)));
}

const usualWordsOf = memoize(({ words }: RunEffect) => usualWords(words));

function pathTest(glob: string, { decision, operations }: CustomRule): EffectTest {
  const tightens = decision !== 'allow';
  const matches = globTest([glob], { nocase: tightens });
  return (effect) => {
    if (effect.kind !== 'file' || (operations && !operations.includes(accessOf(effect)))) return false;
    const { path, named, type, operation } = effect;
    if (covers(matches, path, type === 'directory')) return tightens || type !== 'unknown';
    const takesFolderAlong =
      effect.recursive && operation !== 'search' && glob.startsWith(`${path}/`) && !glob.startsWith(`${path}/*`);
    return tightens && (matches(named) || takesFolderAlong);
  };
}
