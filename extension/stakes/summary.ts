// What a prompt says of the files at stake.
import type { Localized } from '../common/localized';
import { isWithin } from '../common/paths';
import { display } from '../effects/core/value';
import { type Doubt, mergeStakes, type Stake, STAKE_KINDS, type StakeKind } from './stake';

/** One kind of thing that a call would lose. */
export interface StakeLine {
  kind: StakeKind | 'commits';
  /** Such as "3 files of uncommitted work would be lost". */
  sentence: Localized;
  /** Paths as people write them, or the subjects of commits. */
  names: string[];
  /** How many more there are than are named. */
  more: number;
}

/** A card names no more files of one kind, and a grant covers no more than a card names. */
export const MOST_NAMES = 50;

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

const RECOVERABLE: Record<Exclude<StakeKind, 'work'>, (count: number) => Localized> = {
  committed: (count) => ({
    en: `Committed, git can restore ${count === 1 ? 'it' : 'them'}`,
    zh: '已提交，git 可以恢复',
  }),
  session: () => ({ en: "Only this session's own changes would be lost", zh: '只会丢失本会话自己的改动' }),
  generated: () => ({ en: 'Generated output that git ignores', zh: '被 git 忽略的生成文件' }),
};

function workSentence(count: number, doubt: Doubt | undefined): Localized {
  const files = counted(count, 'file');
  switch (doubt) {
    case undefined:
      return { en: `${files} of uncommitted work would be lost`, zh: `将丢失 ${count} 个文件中未提交的工作` };
    case 'noRepository':
      return {
        en: 'Work would be lost, because no git repository holds it',
        zh: '将丢失工作，因为它不在任何 git 仓库中',
      };
    case 'noCommit':
      return { en: 'Work would be lost, because the repository has no commit', zh: '将丢失工作，因为仓库还没有提交' };
    case 'noGit':
      return {
        en: "Work may be lost, because git's records cannot be read",
        zh: '可能丢失工作，因为无法读取 git 的记录',
      };
    case 'tooMany':
      return {
        en: 'Work may be lost, because there are too many files to check',
        zh: '可能丢失工作，因为文件太多，无法逐一检查',
      };
    case 'unknown':
      return {
        en: 'Work may be lost, because what is there by then cannot be worked out',
        zh: '可能丢失工作，因为无法事先确定届时的内容',
      };
  }
}

function commitsSentence(count: number): Localized {
  if (count === 0) return { en: 'Commits that no other branch holds may be lost', zh: '可能丢失不在其他分支上的提交' };
  return {
    en: `${counted(count, 'commit')} that no other branch holds would be lost`,
    zh: `将丢失 ${count} 个不在其他分支上的提交`,
  };
}

/** The gravest comes first. Empty if there are no stakes. */
export function stakeLines(stakes: readonly Stake[], workspace: string): StakeLine[] {
  const show = (path: string): string =>
    display(isWithin(path, workspace, 'linux') ? path.slice(workspace.length + 1) || '.' : path);
  const all = mergeStakes(stakes);
  const doubt = stakes.find((it) => it.work.length > 0 && it.doubt)?.doubt;
  const line = (kind: StakeLine['kind'], sentence: Localized, items: string[], shown = show): StakeLine => {
    const names = items.slice(0, MOST_NAMES).map((item) => shown(item));
    return { kind, sentence, names, more: items.length - names.length };
  };
  const lines = STAKE_KINDS.filter((kind) => all[kind].length > 0).map((kind) =>
    line(kind, kind === 'work' ? workSentence(all.work.length, doubt) : RECOVERABLE[kind](all[kind].length), all[kind]),
  );
  if (all.commits)
    lines.splice(
      all.work.length > 0 ? 1 : 0,
      0,
      line('commits', commitsSentence(all.commits.length), all.commits, (it) => it),
    );
  return lines;
}

/** Such as "a.ts, b.ts and 4 more". `more` are counted as well. */
export function listNames(names: readonly string[], most: number, more = 0): Localized {
  const [shown, rest] = [names.slice(0, most), more + Math.max(0, names.length - most)];
  return {
    en: shown.join(', ') + (rest > 0 ? ` and ${rest} more` : ''),
    zh: shown.join('、') + (rest > 0 ? `，另有 ${rest} 个` : ''),
  };
}

/** A line with its first few names, such as "Committed, git can restore it: src/app.ts". */
export function describeStakeLine({ sentence, names, more }: StakeLine, most = 5): Localized {
  const list = listNames(names, most, more);
  return names.length === 0 ? sentence : { en: `${sentence.en}: ${list.en}`, zh: `${sentence.zh}：${list.zh}` };
}
