import { createHash } from 'node:crypto';
import { memoize } from '../common/memoize';
import { isInProjectScript, linesTo } from '../effects/core/cause';
import type { Effect } from '../effects/core/effect';
import type { ScriptKind } from '../effects/core/script-file';
import type { Policy } from '../policy/policy';
import type { Objection } from './finding';
import type { RuleDescriptor } from './rule';
import type { Places } from './support/places';

const ADVICE = "The project's script does this. Tell the user, and let them decide whether it should run.";

/** Installed packages are not the project's own, and are not read. */
export function mayReadScript(path: string, kind: ScriptKind, { readScripts }: Policy, places: Places): boolean {
  const isOwn = !/\/(node_modules|site-packages|\.?venv)\//.test(`/${places.show(path)}`);
  return readScripts && (kind === 'sessions' || (isOwn && (kind === 'taskFile' || places.isReadable(path))));
}

/**
 * What is left of an objection to an effect in somebody else's script. Its authors wrote it on purpose, so only
 * definite harm counts, and that asks unless it is a catastrophe or aims at the guard.
 */
export function weighedForScript(
  objection: Objection,
  effect: Effect,
  { name, inProjectScripts }: RuleDescriptor,
): Objection | undefined {
  if (!isInProjectScript(effect)) return objection;
  if (inProjectScripts !== 'all' && !objection.definite) return undefined;
  if (objection.catastrophic || name === 'selfProtection') return objection;
  const version = versionOf(effect);
  const asked: Objection =
    objection.decision === 'reject'
      ? { ...objection, decision: 'approve', urgent: true, advice: ADVICE, scope: thisScript(objection) }
      : objection;
  const { scope, key = '' } = asked;
  return { ...asked, key: `${key} ${version}`, scope: scope && { ...scope, key: `${scope.key} ${version}` } };
}

function thisScript({ id }: Objection): Objection['scope'] {
  return { key: id, label: { en: 'this script as it is now', zh: '此脚本（以当前内容为准）' } };
}

const digestOf = memoize(({ version }: { version: string }) =>
  createHash('sha256').update(version).digest('base64url').slice(0, 16),
);

/** Differs once any script on the way to the effect has changed, which ends a grant. */
function versionOf({ cause }: Effect): string {
  return linesTo(cause)
    .map(({ source }) => `${source.file.path}@${digestOf(source)}`)
    .join(' ');
}
