import type { Hazard } from '../../core/hazard';
import { concat } from '../../core/value';
import { changesNothing } from '../dry-run';
import type { Program } from '../program';
import { OUTPUT } from './streams';

/** A program whose harm shows in its words. They are matched joined by spaces, in lower case; the first case counts. */
export function harmfulWhen(cases: [pattern: RegExp, hazard: Hazard][], dryRun?: RegExp): Program {
  return (context, words) => {
    const line = concat(words, ' ').text.toLowerCase();
    if (changesNothing(words) || words.some(({ text }) => dryRun?.test(text))) return OUTPUT;
    const hazard = cases.find(([pattern]) => pattern.test(line))?.[1];
    if (hazard) context.hazard(hazard);
    return OUTPUT;
  };
}
