// What the rules that protect files and git's state say of a loss, and how far a grant for it reaches.
import type { Localized } from '../../common/localized';
import { isRecoverable, type Stake } from '../../stakes/stake';
import { MOST_NAMES } from '../../stakes/summary';
import type { GrantScope, Objection } from '../finding';
import type { RuleContext } from '../rule';

/** Each completes "Allow …" with a list of paths. */
const ACTIONS = {
  overwrite: { en: 'overwriting', zh: '覆盖' },
  mayOverwrite: { en: 'commands that may overwrite', zh: '可能覆盖这些文件的命令：' },
  delete: { en: 'deleting', zh: '删除' },
  discard: { en: 'discarding changes in', zh: '丢弃这些文件中的改动：' },
} satisfies Record<string, Localized>;

type Loss = Pick<Objection, 'stake' | 'recoverable' | 'scope' | 'key' | 'advice'>;

export function lossOf(stake: Stake, action: keyof typeof ACTIONS, context: RuleContext): Loss {
  if (isRecoverable(stake))
    return { stake, recoverable: true, advice: 'Leave it as it is, and ask the user how to go on.' };
  const { work, doubt } = stake;
  // A folder that is in doubt may hold anything by the next time.
  const isSeen =
    work.length <= MOST_NAMES &&
    work.every((path) => context.stakes.disk.locate(path, false).entry?.type !== 'directory');
  return {
    stake,
    key: JSON.stringify([work, doubt]),
    scope: isSeen ? pathsScope(action, ACTIONS[action], work, context) : undefined,
    advice: 'Git could not bring this back. Leave it as it is, and ask the user how to go on.',
  };
}

function pathsScope(key: string, doing: Localized, paths: string[], { places }: RuleContext): GrantScope {
  return { key, label: doing, paths: paths.map((path) => ({ path, shown: places.show(path) })) };
}

/** Whether the policy lets a recoverable loss happen unasked. At `strict`, every write asks. */
export function exemptsRecoverable({ policy, level }: RuleContext): boolean {
  return policy.rules.writeProtection.exemptRecoverable && level !== 'strict';
}
