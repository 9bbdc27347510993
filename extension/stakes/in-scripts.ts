import { join, parentOf } from '../common/paths';
import { isData, isLiveData, isParkedInTemp, looksLikeOutput } from './output';
import { emptyStake, type Stake } from './stake';
import type { Stakes } from './stakes';

/**
 * The part of a loss that counts inside a project's own script. Its authors know what their builds leave behind, so
 * ignored files that are neither sensitive nor data may go, and so may untracked files that are named like output.
 */
export function workLostByScript(stake: Stake, stakes: Stakes, isSensitive: (path: string) => boolean): Stake {
  const counts = (path: string): boolean => {
    const repository = stakes.repositories.holding(path);
    if (!repository?.index || repository.isTracked(path)) return true;
    const name = repository.nameOf(path);
    const isFolder = stakes.disk.locate(path, false).entry?.type === 'directory';
    if (isFolder) return stake.doubt !== 'tooMany' || isData(name) || stakes.repositories.around(path) !== repository;
    if (isSensitive(path)) return true;
    // Only the part below the last folder with sources says what a file is.
    let sources = parentOf(path);
    while (sources.length > repository.root.length && !repository.index.hasEntriesUnder(repository.nameOf(sources)))
      sources = parentOf(sources);
    const own = path.slice(join(sources, '').length);
    if (looksLikeOutput(own) && !isParkedInTemp(own, false)) return isLiveData(own);
    return isData(name) || !repository.isIgnored(path);
  };
  const { commits, doubt } = stake;
  return { ...emptyStake(), work: stake.work.filter(counts), commits, doubt };
}
