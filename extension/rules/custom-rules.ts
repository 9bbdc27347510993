import { parse } from 'shell-quote';
import { memoize } from '../common/memoize';
import { baseName } from '../common/paths';
import { nameMatcher } from '../effects/disk/glob';
import { accessOf, type Effect, type RunEffect } from '../effects/core/effect';
import type { CustomRule } from '../policy/policy';
import { type Finding, findingOf } from './finding';
import { covers, globTest } from './support/globs';
import type { RuleContext, RuleDescriptor } from './rule';

interface CompiledRule {
  rule: CustomRule;
  /** As the user wrote it. */
  subject: string;
  matchesTool(tool: string): boolean;
  matchesEffect(effect: Effect): boolean;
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
    const { command, path, tool = '' } = rule;
    if (command !== undefined)
      return { rule, subject: command, matchesTool: never, matchesEffect: commandTest(command, rule) };
    if (path !== undefined) return { rule, subject: path, matchesTool: never, matchesEffect: pathTest(path, rule) };
    return { rule, subject: tool, matchesTool: nameMatcher(tool), matchesEffect: never };
  }),
);

/** The findings under the user's own rules: without those that an `allow` lifts, and with those that the others add. */
export function applyCustomRules(findings: Finding[], { policy, analysis }: RuleContext): Finding[] {
  const rules = compile(policy.customRules);
  if (rules.length === 0) return findings;
  const { tool } = analysis.call;
  const allowing = rules.filter(({ rule }) => rule.decision === 'allow');
  const isLifted = (finding: Finding): boolean => allowing.some((rule) => lifts(rule, finding, tool));
  const added = rules.flatMap((compiled) => {
    const effects = compiled.matchesTool(tool) ? [undefined] : analysis.effects.filter(compiled.matchesEffect);
    return effects.flatMap((effect) => customFinding(compiled, effect) ?? []);
  });
  return [...findings.filter((finding) => !isLifted(finding)), ...added];
}

function lifts(allowing: CompiledRule, { effect, catastrophic, rule, id }: Finding, tool: string): boolean {
  if (catastrophic || rule === 'selfProtection' || id === 'send-secret') return false;
  // Allowing `cat` must not open every secret: only a rule that names the file does.
  if (rule === 'sensitiveFiles' && effect?.kind === 'file') {
    const namesFile = allowing.rule.path !== undefined || allowing.subject.includes(baseName(effect.named));
    return namesFile && comesFrom(effect, allowing);
  }
  return allowing.matchesTool(tool) || comesFrom(effect, allowing);
}

function comesFrom(effect: Effect | undefined, rule: CompiledRule): boolean {
  return effect !== undefined && (rule.matchesEffect(effect) || comesFrom(effect.run, rule));
}

function customFinding(
  { rule: { decision, message }, subject }: CompiledRule,
  effect: Effect | undefined,
): Finding | undefined {
  if (decision === 'allow') return undefined;
  const note = message === undefined ? '' : `: ${message}`;
  const objection = {
    id: subject,
    decision,
    summary: { en: `Matches the policy's rule for ${subject}${note}`, zh: `匹配策略中针对 ${subject} 的规则${note}` },
    advice: message === undefined ? 'Ask the user how to go on.' : '',
    scope: { key: subject, label: { en: `what the rule for ${subject} matches`, zh: `规则 ${subject} 匹配的操作` } },
  };
  return findingOf('custom', objection, effect);
}

function commandTest(command: string, { decision }: CustomRule): (effect: Effect) => boolean {
  const [program = '', ...prefix] = parse(command, (name) => `$${name}`).map((word) =>
    typeof word === 'string' ? word : 'pattern' in word ? word.pattern : '',
  );
  const matches = decision === 'allow' ? startsWith : startsWithBesideOptions;
  return (effect) => effect.kind === 'run' && effect.words[0] === baseName(program) && matches(effect, prefix);
}

function startsWith({ words }: RunEffect, prefix: string[]): boolean {
  return prefix.every((word, index) => words[index + 1] === word);
}

/** A rule that stops `git push` also stops `git -C app push`: options, and the word after each, may come between. */
function startsWithBesideOptions({ words }: RunEffect, prefix: string[]): boolean {
  let matched = 0;
  for (let index = 1; index < words.length && matched < prefix.length; index++) {
    const isOptionOrValue = words[index]?.[0] === '-' || (index > 1 && words[index - 1]?.[0] === '-');
    if (words[index] === prefix[matched]) matched++;
    else if (!isOptionOrValue && prefix[matched]?.[0] !== '-') return false;
  }
  return matched === prefix.length;
}

function pathTest(glob: string, { decision, operations }: CustomRule): (effect: Effect) => boolean {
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
