import type { Rule } from './rule';

export const irreversible: Rule = (effect, { policy, level, analysis }) => {
  const { enabled, disable } = policy.rules.irreversible;
  if (effect.kind !== 'hazard' || effect.hazard.class !== 'irreversible') return undefined;
  const { id, summary } = effect.hazard;
  if (!enabled || level === 'loose' || disable.includes(id)) return undefined;
  const program = effect.run?.words[0] ?? analysis.call.tool;
  return {
    rule: 'irreversible',
    id,
    decision: 'approve',
    urgent: true,
    summary,
    advice: 'This cannot be undone. Ask the user how to go on.',
    scope: {
      key: `${id}:${program}`,
      label: { en: `${program} when it ${lowerFirst(summary.en)}`, zh: `${program} ${summary.zh}` },
    },
  };
};

function lowerFirst(text: string): string {
  return text.charAt(0).toLowerCase() + text.slice(1);
}
