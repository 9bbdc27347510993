import type { Effect } from '../../effects/core/effect';
import type { RuleContext } from '../rule';

/** They end soon and, as long as their files exist, with no error. */
const SEARCHES_AND_FILTERS = /^([ef]?grep|rg|ag|ack|git|head|tail|sort|uniq|cut|wc|cat|tr|sed|awk|echo|printf|true)$/;

/** Whether the agent will let the guard mask what this search or filter prints, before the model sees it. */
export function canMask(search: Effect, { agent: { abilities }, analysis: { effects } }: RuleContext): boolean {
  if (!abilities.replacesOutput) return false;
  if (search.via === 'tool' || !abilities.missesSomeCommandOutput) return true;
  // What runs from the search on decides whether the whole command fails or lingers.
  const rest = search.run ? effects.slice(effects.indexOf(search.run)) : [];
  const mayGoWrong = rest.some((effect) =>
    effect.kind === 'run'
      ? !SEARCHES_AND_FILTERS.test(effect.words[0] ?? '') ||
        (effect.words[0] === 'git' && !effect.words.includes('grep'))
      : effect.kind === 'file' &&
        effect.operation !== 'create' &&
        (effect.type === 'missing' || effect.type === 'unknown'),
  );
  return rest.length > 0 && !mayGoWrong;
}
