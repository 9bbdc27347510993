import { NO_TARGET, type Target, wordsInName } from '../effects/core/target';
import type { Rule } from './rule';
import { onGitLoss, onStash } from './support/git-losses';
import { exemptsRecoverable } from './support/losses';
import { isProduction, withTarget } from './support/targets';

const LOCAL_GIT_HAZARD = /^git-(drop-stash|discard-)/;

export const irreversible: Rule = {
  descriptor: {
    name: 'irreversible',
    inProjectScripts: 'definite',
    title: { en: 'Irreversible actions', zh: '不可逆操作' },
    description: { en: 'Discarding git work, dropping data', zh: '丢弃 git 改动、销毁数据' },
    fromLevel: 'standard',
    grantable: true,
  },
  checks: {
    git: ({ step }, context) => (step.name === 'stash' ? onStash(step.folder, context) : undefined),
    hazard(effect, context) {
      if (effect.hazard.class !== 'irreversible') return undefined;
      const { hazard, target = NO_TARGET } = effect;
      if (context.policy.rules.irreversible.disable.includes(hazard.id)) return undefined;
      if (effect.loss) return onGitLoss(effect, context);
      const recoverable = isLocalTestDatabase(target) && !isProduction(target, context);
      if (recoverable && exemptsRecoverable(context)) return undefined;
      return {
        id: hazard.id,
        recoverable,
        definite: !recoverable,
        decision: 'approve',
        urgent: isProduction(target, context) || !(isLocalCluster(target) || isTestDatabase(target)),
        advice: 'This cannot be undone. Ask the user how to go on.',
        ...withTarget(effect, context),
        // The same words drop another stash, or other changes, the next time.
        ...(LOCAL_GIT_HAZARD.test(hazard.id) && { scope: undefined }),
      };
    },
  },
};

/** A test run makes it again. Laravel's `testing` environment does not count, because it falls back on `.env`. */
function isLocalTestDatabase(target: Target): boolean {
  const mayFallBack = target.parts.some(({ kind, name }) => kind === 'environment' && name === 'testing');
  return isTestDatabase(target) && target.place !== 'remote' && !mayFallBack;
}

function isLocalCluster({ parts, place }: Target): boolean {
  return place === 'local' && parts.some(({ kind }) => kind === 'context' || kind === 'cluster');
}

/** Every database that the call names is one for tests; if it names none, its environment is. */
function isTestDatabase({ parts }: Target): boolean {
  const databases = parts.filter(({ kind }) => kind === 'database');
  const named = databases.length > 0 ? databases : parts.filter(({ kind }) => kind === 'environment');
  return (
    named.length > 0 && named.every(({ name }) => wordsInName(name).some((word) => /^test(s|ing|db)?$/.test(word)))
  );
}
