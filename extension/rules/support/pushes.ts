import type { HazardEffect } from '../../effects/core/effect';
import { joinTargets, type Push, type Target } from '../../effects/core/target';
import { UNKNOWN } from '../../effects/core/value';
import { named } from '../../effects/programs/services/targets';
import { branchAt } from '../../stakes/call-stakes';
import type { RuleContext } from '../rule';

/** A push, with what the command leaves to git's records filled in. */
interface SettledPush {
  remote: string;
  source: string;
  destination: string;
  /** The remote is a hosting platform's, which deploys what it is sent. */
  deploys: boolean;
  defaultBranch: string | undefined;
}

const DEPLOY_REMOTE = /^(heroku|dokku|piku|deploy|azure|scalingo|clever|wpengine|aptible)\b/;
const DEPLOY_ADDRESS =
  /\b(dokku@|piku@|git\.heroku\.com|scm\.azurewebsites\.net|scalingo\.com|clever-cloud\.com|git\.wpengine\.com|aptible\.com)/;

export function settlePush(push: Push, effect: HazardEffect, { stakes, analysis }: RuleContext): SettledPush {
  const repository = push.folder === undefined ? undefined : stakes.repositories.around(push.folder);
  const current = push.source === undefined ? branchAt(effect, repository, analysis) : undefined;
  // Before its first commit a branch cannot be pushed, so HEAD may be anywhere by then.
  const isUnborn =
    current !== undefined && current === push.destination && !repository?.refs()?.has(`refs/heads/${current}`);
  const source = push.source ?? (isUnborn ? undefined : current) ?? UNKNOWN;
  const upstream =
    push.remote === undefined || push.destination === undefined ? repository?.upstreamOf(source) : undefined;
  const remote = push.remote ?? upstream?.remote ?? 'origin';
  const followsUpstream =
    upstream?.remote === remote && /^(upstream|tracking)$/.test(repository?.setting('push.default') ?? '');
  const destination = push.destination ?? (followsUpstream ? upstream.branch : source);
  return {
    remote,
    source,
    destination,
    deploys:
      DEPLOY_REMOTE.test(remote) || DEPLOY_ADDRESS.test(`${remote} ${repository?.setting(`remote.${remote}.url`)}`),
    defaultBranch: source === destination ? undefined : repository?.defaultBranch(remote),
  };
}

/** A hazard's target, with the remote and branch of a push among its parts. */
export function targetOf(effect: HazardEffect, context: RuleContext): Target {
  const { target = { parts: [] } } = effect;
  if (!target.push) return target;
  const { remote, destination } = settlePush(target.push, effect, context);
  const { folder = UNKNOWN } = target.push;
  const elsewhere = folder === context.analysis.call.workspace ? undefined : context.places.show(folder);
  return joinTargets(target, named('remote', remote), named('branch', destination), named('repository', elsewhere));
}
