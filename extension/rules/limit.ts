import type { Localized } from '../common/localized';
import type { LimitEffect } from '../effects/core/effect';
import { MAX_COMMAND_BYTES, MAX_NESTING, MAX_WORK } from '../effects/core/limits';
import type { Rule } from './rule';

const MEBIBYTES = MAX_COMMAND_BYTES / 2 ** 20;

const SUMMARIES: Record<LimitEffect['limit'], Localized> = {
  size: { en: `Is longer than the limit of ${MEBIBYTES} MiB`, zh: `长度超过 ${MEBIBYTES} MiB 的上限` },
  nesting: { en: `Nests deeper than the limit of ${MAX_NESTING} levels`, zh: `嵌套超过 ${MAX_NESTING} 层的上限` },
  work: { en: `Expands past the limit of ${MAX_WORK} steps of analysis`, zh: `展开后超过 ${MAX_WORK} 步的分析上限` },
};

/** What was not followed to its end could do anything, so it is refused at every level. */
export const limit: Rule = {
  descriptor: {
    name: 'limit',
    title: { en: 'Limit', zh: '超出限制' },
    description: { en: 'Calls too large to check', zh: '过大而无法检查的调用' },
    holdsWhilePaused: true,
  },
  checks: {
    limit(effect) {
      return {
        id: `${effect.limit}-limit`,
        decision: 'reject',
        summary: SUMMARIES[effect.limit],
        advice: 'Split the work into smaller, simpler calls.',
        catastrophic: true,
      };
    },
  },
};
