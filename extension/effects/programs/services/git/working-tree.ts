import { isWithin } from '../../../../common/paths';
import type { Context } from '../../../core/context';
import { derived, hasOrigin, literal, UNKNOWN, type Value } from '../../../core/value';
import { runInShell } from '../../invocation';
import { program, type Program } from '../../program';
import { runUnlisted } from '../../unlisted';
import { subcommands, withFlag } from '../subcommands';
import { gitHazards } from './hazards';
import {
  discardChanges,
  dropBranch,
  dropRef,
  gitFolder,
  inOtherRepository,
  mayLose,
  reversePipedPatch,
  revisionOf,
  takeStep,
  textsOf,
  undoesPipedPatch,
} from './losses';
import { addSubmodule } from './remotes';
import { exists, hasBranch, isPattern, topLevel } from './repository';
import { showStash } from './viewers';

/** Whether the only operand of `git checkout` is a path. A branch of the same name wins. */
function namesPath(context: Context, operand: Value): boolean {
  if (operand.text.includes(UNKNOWN)) return hasOrigin(operand, 'output') || hasOrigin(operand, 'matches');
  if (/^(\.|:(?!\/.))/.test(operand.text) || isPattern(operand)) return true;
  if (context.cwd === undefined) return /\.[a-z]+$/.test(operand.text);
  return exists(context, operand) && !hasBranch(context, operand);
}

const checkout = program({
  options: {
    create: '-b=',
    orphan: '--orphan=',
    replace: '-B=',
    force: '-f --force',
    picks: '-p --patch --ours --theirs --pathspec-from-file=',
    submodules: '--recurse-submodules',
    other: '--conflict= -t --track=?',
  },
  run(context, args) {
    const { operands, separatorIndex } = args;
    const [first] = operands;
    const created = args.value('create') ?? args.value('replace') ?? args.value('orphan');
    const firstPath =
      separatorIndex ??
      (first &&
      !created &&
      (args.has('picks') ? operands.length === 1 || exists(context, first) : namesPath(context, first))
        ? 0
        : 1);
    const paths = operands.slice(firstPath);
    const source = firstPath > 0 && first ? revisionOf(first) : undefined;
    const entersSubmodules = args.has('submodules');
    if (paths.length > 0 || args.has('picks')) return discardChanges(context, paths, { source, entersSubmodules });
    if (args.has('force')) discardChanges(context, [], { source: source ?? 'HEAD', entersSubmodules });
    if (args.has('replace')) dropBranch(context, created, revisionOf(first));
    if (args.has('orphan')) takeStep(context, { name: 'rewind' });
    if (created ?? first)
      takeStep(context, { name: 'switch', branch: revisionOf(created ?? first), isNew: created !== undefined });
  },
});

const switchBranch = program({
  options: {
    create: '-c= --create= --orphan=',
    replace: '-C= --force-create=',
    force: '-f --force --discard-changes',
    submodules: '--recurse-submodules',
  },
  run(context, args) {
    const [start] = args.operands;
    const source = revisionOf(start);
    if (args.has('force')) discardChanges(context, [], { source, entersSubmodules: args.has('submodules') });
    if (args.has('replace')) dropBranch(context, args.value('replace'), source);
    const created = args.value('create') ?? args.value('replace');
    takeStep(context, { name: 'switch', branch: revisionOf(created ?? start), isNew: created !== undefined });
  },
});

const reset = program({
  options: { discards: '--hard --merge', keeps: '--keep', soft: '--soft', submodules: '--recurse-submodules' },
  run(context, args) {
    const first = args.separatorIndex === 0 ? undefined : args.operands[0];
    const source = revisionOf(first);
    const movesBranch = !/^(HEAD|@)$/.test(source);
    if (args.has('discards')) discardChanges(context, [], { source, entersSubmodules: args.has('submodules') });
    if (args.has('discards', 'keeps')) return movesBranch ? dropRef(context, 'HEAD', source) : undefined;
    const startsWithPath = first === undefined || exists(context, first);
    const pathspecs = textsOf(args.operands.slice(startsWithPath ? 0 : 1));
    if (movesBranch && !startsWithPath) takeStep(context, { name: 'rewind', to: source, keepsIndex: args.has('soft') });
    else if (!args.has('soft')) takeStep(context, { name: 'unstage', pathspecs });
  },
});

function removeTracked(context: Context, folder: Value): void {
  const location = context.files.locate(folder, false);
  if (location)
    context.report({
      kind: 'file',
      operation: 'delete',
      ...location,
      type: 'directory',
      recursive: true,
      onlyTracked: true,
    });
}

const remove = program({
  options: { cached: '--cached', dryRun: '-n --dry-run', recursive: '-r', list: '--pathspec-from-file=' },
  run(context, args) {
    if (args.has('dryRun')) return;
    if (args.has('cached')) return takeStep(context, { name: 'unstage', pathspecs: textsOf(args.operands) });
    if (args.has('list')) context.unknown('delete');
    const { files, trace } = context;
    const top = topLevel(context) ?? trace.workspace;
    for (const pathspec of args.operands) {
      const name = literal(pathspec.text);
      const path = files.locate(name)?.path;
      // Git leaves its own folder alone, and its patterns reach into every subfolder.
      const isPatternOnly = (isPattern(name) && !exists(context, name)) || name.text[0] === ':';
      if (isPatternOnly || (path !== undefined && isWithin(top, path, 'linux')))
        discardChanges(context, [name], { source: 'HEAD', deletes: true });
      else if (files.locate(name, false)?.entry?.type !== 'directory')
        files.remove(name, { recursive: args.has('recursive') });
      // The folder stays, because what git does not track stays in it.
      else if (args.has('recursive')) removeTracked(context, name);
    }
  },
});

const clean = program({
  options: {
    dryRun: '-n --dry-run',
    wetRun: '--no-dry-run',
    force: '-f --force',
    folders: '-d',
    alsoIgnored: '-x',
    onlyIgnored: '-X',
    exclude: '-e= --exclude=',
  },
  run(context, args) {
    if (args.has('dryRun') && !args.has('wetRun')) return derived();
    const isNamed = args.operands.length > 0;
    return mayLose(context, gitHazards.clean, {
      kind: 'untracked',
      folder: gitFolder(context),
      pathspecs: isNamed ? textsOf(args.operands) : ['.'],
      ignored: args.has('alsoIgnored') ? 'also' : args.has('onlyIgnored') ? 'only' : 'kept',
      excludes: textsOf(args.values('exclude')),
      entersFolders: isNamed || args.has('folders'),
      entersRepositories: args.values('force').length > 1,
    });
  },
});

const add = program({
  options: {
    dryRun: '-n --dry-run',
    force: '-f --force',
    update: '-u --update --renormalize -p --patch',
    all: '-A --all --no-ignore-removal --pathspec-from-file=',
    other: '--chmod=',
  },
  run(context, args) {
    if (args.has('dryRun') || (args.operands.length === 0 && !args.has('all', 'update'))) return;
    const reach = args.has('update') ? 'tracked' : args.has('force') ? 'ignored' : 'untracked';
    takeStep(context, { name: 'stage', pathspecs: textsOf(args.operands), reach });
  },
});

const stash = program({
  options: {
    untracked: '-u --include-untracked',
    ignored: '-a --all',
    some: '-p --patch -k --keep-index -S --staged --pathspec-from-file=',
    other: '-m= --message=',
  },
  run(context, args) {
    const words = textsOf(args.operands);
    if (words.some((word) => /^(drop|clear)$/.test(word))) return derived();
    const pathspecs = words[0] === 'save' ? [] : words.slice(words[0] === 'push' ? 1 : 0);
    // Of `--all` and `--include-untracked`, the later counts.
    const reach =
      args.options.map(({ name }) => name).findLast((it) => it === 'ignored' || it === 'untracked') ?? 'tracked';
    takeStep(context, { name: 'stash', pathspecs, reach: args.has('some') ? undefined : reach });
    return derived();
  },
});

function unstash(keepsStash: boolean): Program {
  return program({ run: (context) => takeStep(context, { name: 'unstash', keepsStash }) });
}

/** The subcommands that change the index or the files of the working tree. */
export const workingTreeCommands: Record<string, Program> = {
  checkout,
  rm: remove,
  switch: switchBranch,
  restore: program({
    options: {
      staged: '-S --staged',
      worktree: '-W --worktree',
      source: '-s= --source=',
      submodules: '--recurse-submodules',
      other: '--pathspec-from-file= --conflict=',
    },
    run(context, args) {
      if (args.has('staged') && !args.has('worktree'))
        return takeStep(context, { name: 'unstage', pathspecs: textsOf(args.operands) });
      const source = args.has('staged', 'source') ? revisionOf(args.value('source')) : undefined;
      discardChanges(context, args.operands, { source, entersSubmodules: args.has('submodules') });
    },
  }),
  reset,
  clean,
  apply: program({
    options: { reverse: '-R --reverse', keeps: '--check --stat --cached', other: '-p= -C= --directory=' },
    run(context, args) {
      const isPiped = args.operands.every(({ text }) => text === '-');
      if (isPiped && !args.has('keeps') && undoesPipedPatch(context, args.has('reverse'))) reversePipedPatch(context);
      return runUnlisted(context, args.operands);
    },
  }),
  'read-tree': program({
    options: { update: '-u', reset: '--reset', dryRun: '-n --dry-run' },
    run(context, args) {
      if (args.has('update') && args.has('reset') && !args.has('dryRun'))
        discardChanges(context, [], { source: revisionOf(args.operands[0]) });
    },
  }),
  'checkout-index': program({
    options: { force: '-f --force', elsewhere: '--prefix= --temp' },
    run(context, args) {
      if (args.has('force') && !args.has('elsewhere')) discardChanges(context, args.operands);
    },
  }),
  'add stage': add,
  'update-index': program({
    options: { adds: '--add' },
    run: (context, args) => (args.has('adds') ? runUnlisted(context, args.operands) : undefined),
  }),
  mv: program({
    options: { force: '-f --force', dryRun: '-n --dry-run' },
    run({ files }, args) {
      const target = args.operands.at(-1);
      if (!target || args.has('dryRun')) return;
      for (const source of args.operands.slice(0, -1)) {
        files.move(source, files.nameIn(target, source), { overwrites: args.has('force') });
      }
    },
  }),
  stash: subcommands(
    {
      'drop|clear': gitHazards.dropStash,
      'pop|branch': unstash(false),
      apply: unstash(true),
      show: showStash,
      'list|create|store': () => derived(),
    },
    {
      settings: '-m --message',
      otherwise: stash,
    },
  ),
  worktree: subcommands({
    remove: program({
      options: { force: '-f --force' },
      run(context, args) {
        const [name] = args.operands;
        if (!name || !args.has('force')) return;
        const { path, entry } = context.files.locate(name) ?? {};
        const loss = path === undefined ? undefined : ({ kind: 'worktree', folder: context.cwd, path } as const);
        if (!entry?.fresh) context.hazard(gitHazards.discardChanges, loss);
      },
    }),
    add: program({
      options: { replace: '-B=', other: '-b= --reason=' },
      run(context, args) {
        const [folder, start] = args.operands;
        if (folder) context.files.create(folder, 'directory');
        if (args.has('replace')) dropBranch(context, args.value('replace'), revisionOf(start));
      },
    }),
  }),
  submodule: subcommands({
    'deinit|update': withFlag('-f --force', gitHazards.discardChanges),
    add: addSubmodule,
    foreach: program({
      stopAtOperand: true,
      run: (context, args) => runInShell(inOtherRepository(context), args.operands),
    }),
  }),
};
