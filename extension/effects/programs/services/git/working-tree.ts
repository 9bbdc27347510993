import { isWithin } from '../../../../common/paths';
import type { Context } from '../../../core/context';
import { derived, hasOrigin, isKnown, literal, UNKNOWN, type Value, withText } from '../../../core/value';
import { runInShell } from '../../invocation';
import { program, type Program } from '../../program';
import { runUnlisted } from '../../unlisted';
import { subcommands, withFlag } from '../subcommands';
import { gitHazards } from './hazards';
import { addSubmodule } from './remotes';
import { exists, hasBranch, isPattern, matchPathspecs, topLevel } from './repository';

function discard(context: Context, pathspecs: readonly Value[] = [], untracked = false): void {
  const { cwd: folder } = context;
  const paths = pathspecs.every(isKnown) ? pathspecs.map(({ text }) => text) : [];
  const hazard = untracked ? gitHazards.clean : gitHazards.discardChanges;
  context.hazard(hazard, folder === undefined ? undefined : { folder, paths, untracked });
}

/** Whether the only operand of `git checkout` is a path. A branch of the same name wins. */
function namesPath(context: Context, operand: Value): boolean {
  if (operand.text.includes(UNKNOWN)) return hasOrigin(operand, 'output') || hasOrigin(operand, 'matches');
  if (/^(\.|:(?!\/.))/.test(operand.text) || isPattern(operand)) return true;
  if (context.cwd === undefined) return /\.[a-z]+$/.test(operand.text);
  return exists(context, operand) && !hasBranch(context, operand);
}

const checkout = program({
  options: {
    create: '-b= --orphan=',
    replace: '-B=',
    force: '-f --force',
    picks: '-p --patch --ours --theirs --pathspec-from-file=',
    other: '--conflict= -t --track=?',
  },
  run(context, args) {
    const { operands, separatorIndex } = args;
    const [first] = operands;
    const firstPath = separatorIndex ?? (first && !args.has('create', 'replace') && namesPath(context, first) ? 0 : 1);
    const paths = operands.slice(firstPath);
    if (paths.length > 0 || args.has('force', 'picks')) discard(context, paths);
    if (args.has('replace')) context.hazard(gitHazards.discardBranch);
  },
});

const remove = program({
  options: { keeps: '--cached -n --dry-run', recursive: '-r', list: '--pathspec-from-file=' },
  run(context, args) {
    if (args.has('keeps')) return;
    if (args.has('list')) context.unknown('delete');
    const top = topLevel(context) ?? context.trace.workspace;
    for (const pathspec of args.operands) {
      const path = context.files.locate(pathspec)?.path;
      // Git leaves its own folder alone, and its patterns reach into every subfolder.
      const isWide = isPattern(pathspec) || (path !== undefined && isWithin(top, path, 'linux'));
      if (isWide) discard(context, [pathspec]);
      else context.files.remove(literal(pathspec.text), { recursive: args.has('recursive') });
    }
  },
});

/** The subcommands that change the index or the files of the working tree. */
export const workingTreeCommands: Record<string, Program> = {
  checkout,
  rm: remove,
  switch: program({
    options: {
      create: '-c= --create= --orphan=',
      replace: '-C= --force-create=',
      force: '-f --force --discard-changes',
    },
    run(context, args) {
      if (args.has('force')) discard(context);
      if (args.has('replace')) context.hazard(gitHazards.discardBranch);
    },
  }),
  restore: program({
    options: { staged: '-S --staged', worktree: '-W --worktree', other: '-s= --source= --pathspec-from-file=' },
    run(context, args) {
      if (args.has('worktree') || !args.has('staged')) discard(context, args.operands);
    },
  }),
  reset: program({
    options: { discards: '--hard --merge' },
    run: (context, args) => (args.has('discards') ? discard(context) : undefined),
  }),
  clean: program({
    options: { dryRun: '-n --dry-run', wetRun: '--no-dry-run', exclude: '-e= --exclude=' },
    run(context, args) {
      if (args.has('dryRun') && !args.has('wetRun')) return derived();
      discard(context, args.operands.length > 0 ? args.operands : [literal('.')], true);
      return undefined;
    },
  }),
  apply: program({
    options: { reverse: '-R --reverse', keeps: '--check --stat --cached', other: '-p= -C= --directory=' },
    run(context, args) {
      // A patch that is piped in is kept nowhere, so what it takes back is gone.
      const isPiped = args.operands.every(({ text }) => text === '-') && hasOrigin(context.stdin, 'output');
      if (isPiped && args.has('reverse') && !args.has('keeps')) discard(context);
      return runUnlisted(context, args.operands);
    },
  }),
  'read-tree': program({
    options: { update: '-u', reset: '--reset', dryRun: '-n --dry-run' },
    run(context, args) {
      if (args.has('update') && args.has('reset') && !args.has('dryRun')) discard(context);
    },
  }),
  'checkout-index': program({
    options: { force: '-f --force', elsewhere: '--prefix= --temp' },
    run(context, args) {
      if (args.has('force') && !args.has('elsewhere')) discard(context, args.operands);
    },
  }),
  'add stage': program({
    options: { dryRun: '-n --dry-run', other: '--chmod= --pathspec-from-file=' },
    run(context, args) {
      if (args.has('dryRun')) return;
      // A leading star also stands for folders.
      const pathspecs = args.operands.map((it) => withText(it, it.text.replace(/^\*(?=[^*/]+$)/, '**/*')));
      for (const name of matchPathspecs(context, pathspecs)) {
        if (!name.text.includes('node_modules/')) context.files.mention(name);
      }
    },
  }),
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
  stash: subcommands({ 'drop|clear': gitHazards.dropStash }, { settings: '-m --message', otherwise: () => derived() }),
  worktree: subcommands({
    remove: withFlag('-f --force', gitHazards.discardChanges),
    add: program({
      options: { replace: '-B=', other: '-b= --reason=' },
      run(context, args) {
        const [folder] = args.operands;
        if (folder) context.files.create(folder, 'directory');
        if (args.has('replace')) context.hazard(gitHazards.discardBranch);
      },
    }),
  }),
  submodule: subcommands({
    'deinit|update': withFlag('-f --force', gitHazards.discardChanges),
    add: addSubmodule,
    foreach: program({ stopAtOperand: true, run: (context, args) => runInShell(context, args.operands) }),
  }),
};
