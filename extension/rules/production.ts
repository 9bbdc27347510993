import type { HazardEffect } from '../effects/core/effect';
import type { Hazard } from '../effects/core/hazard';
import { NO_TARGET } from '../effects/core/target';
import { productionHazards } from '../effects/programs/services/production-hazards';
import { named } from '../effects/programs/services/targets';
import type { Rule, RuleContext } from './rule';
import { settlePush, targetOf } from './support/pushes';
import { isProduction, namesProduction, withTarget } from './support/targets';

export const production: Rule = {
  descriptor: {
    name: 'production',
    inProjectScripts: 'all',
    title: { en: 'Production', zh: '生产环境' },
    description: { en: 'Publishing, deploying, merging, messaging', zh: '发布、部署、合并、发送消息' },
    fromLevel: 'standard',
    grantable: true,
  },
  checks: {
    hazard(effect, context) {
      const hazard = productionEntry(effect, context);
      if (!hazard || context.policy.rules.production.disable.includes(hazard.id)) return undefined;
      return {
        id: hazard.id,
        decision: 'approve',
        urgent: hazard.isFinal === true || isProduction(targetOf(effect, context), context),
        advice: 'This reaches other people or live systems. Tell the user what is ready, and let them decide.',
        ...withTarget({ ...effect, hazard }, context),
      };
    },
  },
};

const { change, deploy } = productionHazards;
/** A remote's default branch is not always recorded, and one of these is shared in any case. */
const USUAL_DEFAULT_BRANCH = /^(main|master|trunk|\.)$/;

/** The entry of this rule under which a hazard counts, given its target. */
export function productionEntry(effect: HazardEffect, context: RuleContext): Hazard | undefined {
  const { hazard, target = NO_TARGET } = effect;
  if (hazard.class !== 'production') {
    return isUnaskedLoss(hazard, context) && isProduction(target, context) ? change : undefined;
  }
  if (hazard.needs === 'sharedBranch') return entryOfPush(effect, context);
  if (hazard.needs === undefined) return target.place === 'local' ? undefined : hazard;
  return (hazard.needs === 'remote' && target.place === 'remote') || isProduction(target, context) ? hazard : undefined;
}

function entryOfPush(effect: HazardEffect, context: RuleContext): Hazard | undefined {
  const { hazard, target = NO_TARGET } = effect;
  const isShared = (name = ''): boolean =>
    USUAL_DEFAULT_BRANCH.test(name) || isProduction(named('branch', name), context);
  if (!target.push) return isShared(target.parts.find(({ kind }) => kind === 'branch')?.name) ? hazard : undefined;
  const { remote, source, destination, deploys, defaultBranch } = settlePush(target.push, effect, context);
  if (deploys || namesProduction(remote, context)) return deploy;
  return source !== destination && (destination === defaultBranch || isShared(destination)) ? hazard : undefined;
}

/** A deletion is still a change in production where the `irreversible` rule has been told not to ask about it. */
function isUnaskedLoss(hazard: Hazard, { policy }: RuleContext): boolean {
  const { enabled, disable } = policy.rules.irreversible;
  return hazard.class === 'irreversible' && (!enabled || disable.includes(hazard.id));
}
