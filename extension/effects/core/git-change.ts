// What git commands do to a repository, as data. Only git's records can tell whether anything is lost by it.

interface InRepository {
  /** Where the command runs. Undefined if that is unknown, or git is pointed at another repository. */
  folder: string | undefined;
}

/** Tracked files are put back as the index, or as `source`, has them. */
export interface ChangesLoss extends InRepository {
  kind: 'changes';
  /** Without any, the whole tree. They may have unknown pieces. */
  pathspecs: string[];
  /** A revision. With one, what is staged is lost too. */
  source?: string;
  /** The files are deleted instead. */
  deletes?: boolean;
  entersSubmodules?: boolean;
  /** It happens only if a merge or the like is in progress. `merged` leaves the files that took no part in it. */
  aborts?: 'merged' | 'all';
}

/** `git clean`. */
export interface UntrackedLoss extends InRepository {
  kind: 'untracked';
  pathspecs: string[];
  ignored: 'kept' | 'also' | 'only';
  /** More ignore patterns. */
  excludes: string[];
  entersFolders: boolean;
  entersRepositories: boolean;
}

/** A ref is deleted, or moved to the revision `to`. */
export interface BranchLoss extends InRepository {
  kind: 'branch';
  /** A full name, or `HEAD` for the current branch. */
  ref: string;
  to?: string;
}

/** A linked worktree is deleted. */
interface WorktreeLoss extends InRepository {
  kind: 'worktree';
  path: string;
}

export type GitLoss = ChangesLoss | UntrackedLoss | BranchLoss | WorktreeLoss;

/** `git add`, or `git commit --all`. */
export interface StageStep extends InRepository {
  name: 'stage';
  /** Without any, the whole tree. */
  pathspecs: string[];
  /** `tracked` for `--update`, and `ignored` for `--force`. Each reaches what the one before it does. */
  reach: 'tracked' | 'untracked' | 'ignored';
}

/** A step after which git's records, as they were before the call, no longer tell the whole story. */
export type GitStep = StageStep | (InRepository & OtherStep);

export type OtherStep =
  /** `reach` is left out if it is not known which changes are put away. */
  | { name: 'stash'; pathspecs: string[]; reach?: StageStep['reach'] }
  | { name: 'unstash'; keepsStash: boolean }
  | { name: 'unstage'; pathspecs: string[] }
  | { name: 'commit'; pathspecs: string[] }
  /** Commits come to be on another branch, a tag or a remote too. */
  | { name: 'share' }
  /** HEAD moves to another commit while the files stay, which makes uncommitted changes of them. */
  | { name: 'rewind'; to?: string; keepsIndex?: boolean }
  /** `branch` may be any revision, and have unknown pieces. */
  | { name: 'switch'; branch: string; isNew: boolean };

/** By name: the id of a file's content, and the stamp of a file that holds it. Undefined if git has let go of it. */
export type ReplayedFiles = Map<string, { object: string; stamp?: string } | undefined>;

/** How a repository's records would differ from the real ones after the git commands of a replay. */
export interface ReplayedRecords {
  staged: ReplayedFiles;
  /** How the last commit differs from the real index. Absent until the replay makes a commit. */
  committed?: ReplayedFiles;
  /** The real revision that HEAD has been moved to. */
  head?: string;
  branch?: string;
  previousBranch?: string;
  /** By full name of the branch, the commits that the replay has made there. */
  commits: Map<string, string[]>;
}
