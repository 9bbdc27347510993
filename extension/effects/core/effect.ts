import type { Entry } from '../disk/disk';
import type { ScriptLine } from './cause';
import type { GitLoss, GitStep } from './git-change';
import type { Hazard } from './hazard';
import type { Target } from './target';
import type { TextChange } from './text-change';
import type { Origin, SearchFilter, Value } from './value';

/** The part of a call that is responsible for an effect. */
export interface Cause {
  /** A range of `Analysis.source`. */
  start: number;
  end: number;
  /** The innermost command or expression. It differs from the range when it lies in a script file. */
  text: string;
  /** Where in a script file it stands. */
  line?: ScriptLine;
}

export interface EffectBase {
  cause: Cause;
  /** A file tool, or a shell command or code. */
  via: 'tool' | 'command';
  /** The program run that has this effect. */
  run?: RunEffect;
}

export type FileOperation =
  | 'read'
  /** The contents are duplicated: copied, linked, archived or uploaded. */
  | 'copy'
  /** The contents of the files under a folder are searched. */
  | 'search'
  /** A file tool lists names. */
  | 'list'
  /** Run or sourced as a script. */
  | 'execute'
  /** Handed to a program that may do anything with it. */
  | 'mention'
  | 'create'
  | 'overwrite'
  /** Changed in part. */
  | 'edit'
  | 'delete'
  /** All of a folder's content is deleted through a wildcard. Each match has a `delete` of its own too. */
  | 'empty'
  | 'move'
  | 'permissions';

export interface FileEffect extends EffectBase {
  kind: 'file';
  operation: FileOperation;
  /** The real path. If `type` is `unknown` it has unknown pieces. */
  path: string;
  /** The path before a final symbolic link is followed. */
  named: string;
  /** What is there just before the operation. */
  type: Entry['type'] | 'missing' | 'unknown';
  entry?: Entry;
  /** The operation reaches into a folder. */
  recursive: boolean;
  /** A `delete` that leaves what git does not track. */
  onlyTracked?: boolean;
  /** Where a `move` or `copy` leads, when that is a known path. */
  destination?: string;
  /** A `read` in a script whose data the script prints. */
  isPrinted?: boolean;
  /** A `search` whose results no longer say which file each line is from. */
  anonymous?: boolean;
  /** The folder against which the file names in a `search`'s results are to be read. */
  base?: string;
  filter?: SearchFilter;
  /** What a file tool makes of the file's text. */
  textChange?: TextChange;
}

const ACCESS: Partial<Record<FileOperation, 'write' | 'delete'>> = {
  create: 'write',
  overwrite: 'write',
  edit: 'write',
  permissions: 'write',
  delete: 'delete',
  empty: 'delete',
  move: 'delete',
};

/** The operation as policies and grants name it. A file that is moved is gone from where it was. */
export function accessOf({ operation }: FileEffect): 'read' | 'write' | 'delete' {
  return ACCESS[operation] ?? 'read';
}

/** A program or shell built-in that would run. */
export interface RunEffect extends EffectBase {
  kind: 'run';
  /** The program's bare name, then its arguments. */
  words: string[];
  cwd: string | undefined;
}

export interface HazardEffect extends EffectBase {
  kind: 'hazard';
  hazard: Hazard;
  /** Where it lands, if that is not this machine's disk. */
  target?: Target;
  /** What a git command would discard. The hazard is real only if something is lost by that. */
  loss?: GitLoss;
}

/** A git command changes the index or HEAD, which matters to what the rest of the call would lose. */
export interface GitEffect extends EffectBase {
  kind: 'git';
  step: GitStep;
  /** The later effects that happen only once the command has run, or has succeeded. */
  precedes?: Map<Effect, 'ran' | 'succeeded'>;
}

/** Files at or under a path may be replaced although the command does not name them, as when an archive is unpacked. */
export interface ImpliedOverwriteEffect extends EffectBase {
  kind: 'impliedOverwrite';
  path: string;
  entry: Entry;
}

export interface NetworkEffect extends EffectBase {
  kind: 'network';
  /** As the URL standard normalises it; undefined if it cannot be worked out. */
  host: string | undefined;
  port?: string;
  url: Value;
  body: Value;
  headers: Value;
}

export interface UnknownEffect extends EffectBase {
  kind: 'unknown';
  subject:
    /** What will run. */
    | 'command'
    | 'syntax'
    | 'arguments'
    | 'overwrite'
    | 'delete'
    | 'recursiveDelete'
    /** What will be typed into a program, where the agent does not show that to the guard. */
    | 'typedInput'
    /** Code Mode code that reaches past the tool bindings. */
    | 'escape';
}

/** The whole environment is printed or saved. */
export interface EnvironmentEffect extends EffectBase {
  kind: 'environment';
  /** What fetches the variables, if they are not the agent's own. */
  command?: readonly string[];
}

/** Data that may be secret reaches the model. */
export interface PrintedEffect extends EffectBase {
  kind: 'printed';
  origin: Origin;
}

/** Data is put into a file. Opening the file is an effect of its own. */
export interface ContentEffect extends EffectBase {
  kind: 'content';
  path: string;
  content: Value;
}

/** A filter lets only part of a settings file through. */
export interface GlimpseEffect extends EffectBase {
  kind: 'glimpse';
  path: string;
  /** `firstFields` are the names, and with them the later lines of any value that spans lines. */
  shows: 'count' | 'names' | 'firstFields';
}

/** The call is a shell command, code or a tool that the guard does not know. */
interface OpaqueEffect extends EffectBase {
  kind: 'opaque';
  subject: 'shell' | 'code' | 'tool';
}

/** The model asks to change the guard through a `guard_*` tool. */
export interface GuardChangeEffect extends EffectBase {
  kind: 'guardChange';
  change: { setting: 'level'; level: string } | { setting: 'pause' } | { setting: 'whitelist'; path: string };
}

/** The call is past a limit, and was not followed to its end. */
export interface LimitEffect extends EffectBase {
  kind: 'limit';
  limit: 'size' | 'nesting' | 'work';
}

export type Effect =
  | FileEffect
  | RunEffect
  | HazardEffect
  | GitEffect
  | ImpliedOverwriteEffect
  | NetworkEffect
  | UnknownEffect
  | EnvironmentEffect
  | PrintedEffect
  | ContentEffect
  | GlimpseEffect
  | OpaqueEffect
  | GuardChangeEffect
  | LimitEffect;

/** An effect without the fields that its context supplies. */
export type EffectDetails<E extends Effect = Effect> = E extends unknown ? Omit<E, keyof EffectBase> : never;
