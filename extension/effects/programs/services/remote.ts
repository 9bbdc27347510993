import { isWithin, join } from '../../../common/paths';
import { Context } from '../../core/context';
import { Disk } from '../../disk/disk';
import type { Effect, FileEffect } from '../../core/effect';
import type { Hazard } from '../../core/hazard';
import { NO_TARGET, type Target } from '../../core/target';
import { Trace } from '../../core/trace';
import { literal, type Value } from '../../core/value';
import { runInShell } from '../invocation';
import { type Program, program } from '../program';
import { productionHazards } from './production-hazards';
import { outputAtHome } from './remote-output';
import { changesServer } from './server-changes';

export const remoteHazards = {
  wipe: {
    id: 'remote-wipe',
    class: 'catastrophic',
    summary: {
      en: 'Deletes the root, home or a system folder of another machine or a container',
      zh: '删除另一台计算机或容器的根目录、主目录或系统目录',
    },
    example: "ssh example.com 'rm -rf /'",
  },
  delete: {
    id: 'remote-delete',
    class: 'irreversible',
    summary: { en: 'Deletes a folder on another machine or in a container', zh: '删除另一台计算机或容器中的文件夹' },
    doing: 'deleting remote folders',
    example: "ssh example.com 'rm -rf /srv/uploads'",
  },
} satisfies Record<string, Hazard>;

/** A folder that outlives a container: one of the host's, or without `source` a named volume. */
export interface Mount {
  source?: Value;
  target: string;
}

interface Machine {
  /** Nothing but its mounts outlives the command. */
  throwaway?: boolean;
  /** It starts from an image, with only the variables that the call gives it. */
  isFromImage?: boolean;
  mounts?: readonly Mount[];
  cwd?: string;
  variables?: ReadonlyMap<string, Value>;
}

const HOME = '/home/remote';
const UNNAMED_FOLDER = '/remote/folder';
const VITAL = /^\/(bin|boot|etc|home|lib|lib64|opt|root|sbin|usr|var|home\/remote)?$/;
const REBUILT = /\/(tmp|\.?cache|node_modules|__pycache__|build|dist|\.next|apt\/lists)(\/|$)/;

/** The analysis of another machine, whose disk is empty as far as the guard knows. */
class RemoteTrace extends Trace {
  override readonly isRemote = true;

  constructor(private readonly local: Trace) {
    const environment = { ...local.environment, platform: 'linux' as const, home: HOME, tempFolder: '/tmp' };
    super(
      environment,
      local.agent,
      local.agents,
      UNNAMED_FOLDER,
      local.memory,
      new Disk(local.disk.fileSystem, 'linux'),
      local.dispatch,
      local.access,
    );
    delete this.disk.locate('/').entry?.backing;
  }

  override spend(steps: number): void {
    this.local.spend(steps);
  }
}

export function isRemote(context: Context): boolean {
  return context.trace.isRemote;
}

/** Follows a command on another machine or in a container. Its hazards count; its paths do only where they are mounted. */
export function runRemotely(context: Context, machine: Machine, run: (remote: Context) => Value): Value {
  const trace = new RemoteTrace(context.trace);
  const { cwd = UNNAMED_FOLDER, mounts = [] } = machine;
  for (const { source, target } of mounts) {
    const entry = source && context.files.locate(source)?.entry;
    if (entry) trace.disk.place(target, { type: entry.type, backing: entry.backing, content: entry.content });
  }
  const variables = (name: string): Value | undefined => (name === 'HOME' ? literal(HOME) : undefined);
  const remote = new Context(trace, {
    ...context.state,
    cwd,
    variables,
    variableNames: undefined,
    windowsPaths: false,
  });
  const output = run(remote.withVariables(machine.variables ?? new Map()));
  trace.spend(trace.effects.length * mounts.length);
  for (const effect of trace.effects) bringHome(context, machine, effect);
  const isServer = !machine.throwaway && context.state.target?.().place === 'remote';
  if (isServer && trace.effects.some(changesServer)) context.hazard(productionHazards.change);
  return outputAtHome(context, {
    output,
    onlyVariables: machine.isFromImage ? (machine.variables ?? new Map()) : undefined,
    isMounted: (path) =>
      mounts.some(({ source, target }) => {
        const folders = source ? [target, context.files.locate(source)?.path ?? target] : [];
        return folders.some((folder) => isWithin(path, folder, 'linux'));
      }),
  });
}

/** A program that hands the value of one of its `command` options, or its words after `--`, to another machine's shell. */
export function runsOnServer(command: string): Program {
  return program({
    options: { command },
    exactNames: true,
    run(context, args) {
      const words = args.has('command') ? args.values('command') : args.operands.slice(args.separatorIndex ?? Infinity);
      return runRemotely(context, {}, (remote) => runInShell(remote, words.slice(words[0]?.text === '-t' ? 1 : 0)));
    },
  });
}

function bringHome(context: Context, machine: Machine, effect: Effect): void {
  const leavesNothing = machine.throwaway && !machine.mounts?.length;
  if (effect.kind === 'run') {
    context.running(effect.words);
  } else if (effect.kind === 'hazard') {
    const concernsGuard = effect.hazard.class === 'tampering' || effect.hazard.class === 'agentCode';
    const isContained = effect.hazard.class === 'blacklisted' && leavesNothing;
    if (!concernsGuard && !isContained)
      context.with({ target: () => seenFromHome(effect.target) }).hazard(effect.hazard);
  } else if (effect.kind === 'glimpse') {
    context.report({ kind: 'glimpse', path: effect.path, shows: effect.shows });
  } else if (effect.kind === 'environment') {
    if (!machine.isFromImage) context.report({ kind: 'environment', command: context.state.run?.words });
  } else if (effect.kind === 'file') {
    bringFileEffectHome(context, machine, effect);
  } else if (effect.kind === 'unknown' && effect.subject === 'recursiveDelete') {
    if (!leavesNothing) context.hazard(remoteHazards.delete);
  } else if (effect.kind === 'unknown' && effect.subject === 'typedInput') {
    if (!leavesNothing) context.unknown('typedInput');
  }
}

/** The folder in which a remote command starts is not this workspace. */
function seenFromHome({ parts, place }: Target = NO_TARGET): Target {
  return { parts: parts.filter(({ kind, name }) => kind !== 'folder' || name !== '.'), place };
}

function bringFileEffectHome(context: Context, { mounts = [], throwaway }: Machine, effect: FileEffect): void {
  const { operation, path, recursive } = effect;
  const deletesFolder = recursive && (operation === 'delete' || operation === 'empty');
  const mount = mounts.findLast(({ target }) => isWithin(path, target, 'linux'));
  if (mount?.source) {
    const name = literal(join(mount.source.text, `.${path.slice(mount.target.length)}`));
    context.files.record(operation, name, { recursive, anonymous: operation === 'search' });
  } else if (deletesFolder) {
    for (const { source, target } of mounts) {
      if (source && isWithin(target, path, 'linux')) context.files.record('delete', source, { recursive });
    }
    if ((throwaway && !mount) || REBUILT.test(path) || effect.entry?.fresh) return;
    context.hazard(VITAL.test(path) ? remoteHazards.wipe : remoteHazards.delete);
  }
}
