import type { HazardEffect } from '../effects/core/effect';
import { NO_TARGET } from '../effects/core/target';
import { productionHazards } from '../effects/programs/services/production-hazards';
import type { Rule, RuleContext } from './rule';
import { isProduction, withTarget } from './support/targets';

export const production: Rule = {
  descriptor: {
    name: 'production',
    title: { en: 'Production', zh: '生产环境' },
    description: { en: 'Publishing, deploying, merging, messaging', zh: '发布、部署、合并、发送消息' },
    fromLevel: 'standard',
    grantable: true,
  },
  check(given, context) {
    if (given.kind !== 'hazard') return undefined;
    const effect: HazardEffect = isUnaskedLoss(given, context) ? { ...given, hazard: productionHazards.change } : given;
    const { hazard, target = NO_TARGET } = effect;
    if (hazard.class !== 'production' || context.policy.rules.production.disable.includes(hazard.id)) return undefined;
    if (!reachesOthers(effect, context)) return undefined;
    return {
      id: hazard.id,
      decision: 'approve',
      urgent: hazard.isFinal === true || isProduction(target, context),
      advice: 'This reaches other people or live systems. Tell the user what is ready, and let them decide.',
      ...withTarget(effect, context),
    };
  },
};

/** Whether a `production` hazard's target is one for which it counts. */
export function reachesOthers({ hazard, target = NO_TARGET }: HazardEffect, context: RuleContext): boolean {
  if (hazard.needs === undefined) return target.place !== 'local';
  return (hazard.needs === 'remote' && target.place === 'remote') || isProduction(target, context);
}

/** A deletion is still a change in production where the `irreversible` rule has been told not to ask about it. */
function isUnaskedLoss({ hazard }: HazardEffect, { policy }: RuleContext): boolean {
  const { enabled, disable } = policy.rules.irreversible;
  return hazard.class === 'irreversible' && (!enabled || disable.includes(hazard.id));
}
