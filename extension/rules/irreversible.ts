import type { Rule } from './rule';

export const irreversible: Rule = {
  descriptor: {
    name: 'irreversible',
    title: { en: 'Irreversible actions', zh: '不可逆操作' },
    description: { en: 'Discarding git work, dropping data', zh: '丢弃 git 改动、销毁数据' },
    fromLevel: 'standard',
    grantable: true,
  },
  check(effect, { policy, analysis }) {
    if (effect.kind !== 'hazard' || effect.hazard.class !== 'irreversible') return undefined;
    const { id, summary } = effect.hazard;
    if (policy.rules.irreversible.disable.includes(id)) return undefined;
    const program = effect.run?.words[0] ?? analysis.call.tool;
    return {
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
  },
};

function lowerFirst(text: string): string {
  return text.charAt(0).toLowerCase() + text.slice(1);
}
