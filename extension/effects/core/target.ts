/** What one name in a call stands for. */
export type TargetKind =
  | 'account'
  | 'app'
  | 'branch'
  | 'cluster'
  | 'container'
  | 'context'
  | 'database'
  | 'environment'
  | 'folder'
  | 'host'
  | 'image'
  | 'namespace'
  | 'package'
  | 'project'
  | 'pullRequest'
  | 'recipient'
  | 'registry'
  | 'remote'
  | 'repository'
  | 'resource'
  /** A file of variables or settings that chooses where a program connects. */
  | 'settings'
  | 'stack'
  | 'task'
  /** A name that counts only if it says production, such as a manifest's path or an image's tag. */
  | 'hint';

export interface TargetPart {
  kind: TargetKind;
  /** As the call spells it, without any password. An inherited variable is `$NAME`. It may have unknown pieces. */
  name: string;
}

/** Where a change lands, as far as the call shows it. */
export interface Target {
  parts: readonly TargetPart[];
  /** Undefined if the call does not show whether it is on this machine. */
  place?: 'local' | 'remote';
  push?: Push;
}

/** One ref of a `git push`. What the command leaves out is in git's records. */
export interface Push {
  folder: string | undefined;
  /** A remote's name, or the host of a URL. */
  remote?: string;
  /** Undefined for the current branch. */
  source?: string;
  /** Undefined if the command does not name one. */
  destination?: string;
}

export const NO_TARGET: Target = { parts: [] };

/** All that the targets say. A database that is local to a server is remote. */
export function joinTargets(...targets: readonly Target[]): Target {
  if (targets.every((target) => target === NO_TARGET)) return NO_TARGET;
  const parts = new Map(targets.flatMap(({ parts }) => parts).map((part) => [`${part.kind} ${part.name}`, part]));
  const places = targets.map(({ place }) => place);
  const push = targets.findLast((target) => target.push)?.push;
  return { parts: [...parts.values()], place: places.includes('remote') ? 'remote' : places.find(Boolean), push };
}

/** What the folders above the workspace are called says nothing about a target, so paths start at it, or at home. */
export function withShortPaths(target: Target, workspace: string, home: string): Target {
  const shorten = (name: string): string => {
    if (name.startsWith(`${workspace}/`)) return name.slice(workspace.length + 1);
    return name.startsWith(`${home}/`) ? `~${name.slice(home.length)}` : name;
  };
  return { ...target, parts: target.parts.map(({ kind, name }) => ({ kind, name: shorten(name) })) };
}

/** The words of a name, in lower case: `shopProd-db1` has `shop`, `prod`, `db` and `1`. */
export function wordsInName(name: string): string[] {
  if (/^[a-z_.:-]*$/.test(name)) return name.match(/[a-z]+/g) ?? [];
  return (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+|\d+/gu) ?? []).map((word) => word.toLowerCase());
}

/** A variable that no script can name. It holds the name of the env file that a shell or a wrapper has loaded. */
export const LOADED_ENV_FILE = 'loaded env file';
