import type { Context } from '../../../core/context';
import { concat, derived, literal, SOME_NAME, type Value, withText } from '../../../core/value';
import { runInShell } from '../../invocation';
import { program, type Program } from '../../program';
import { subcommands } from '../subcommands';
import { upload } from '../words';
import { gitHazards } from './hazards';
import { discardChanges, dropBranch, dropRef, revisionOf, takeStep, textsOf } from './losses';
import { topLevel } from './repository';

/** A list of branches or tags, none of which is a path. */
const REF_NAMES = withText(derived(), `${SOME_NAME}\n`);

const MESSAGE_OPTIONS = {
  file: '-F= --file= -t= --template=',
  other: '-m= --message= -C= -c= --author= --date= --trailer= --fixup= --squash= -u=? -S=?',
};

/** A subcommand that takes a message, which is text unless it comes from a file. */
function takesMessage(options: typeof MESSAGE_OPTIONS): Program {
  return program({
    options,
    run: (context, args) => derived(concat(args.values('file').map((name) => upload(context, name)))),
  });
}

const withMessage = takesMessage(MESSAGE_OPTIONS);
const withMergeMessage = takesMessage({
  file: '-F= --file=',
  other: '-m= -s= -X= -S=? --message= --mainline= --strategy= --strategy-option= --cleanup= --into-name=',
});

function abortIfAsked(context: Context, words: readonly Value[], aborts: 'merged' | 'all'): void {
  if (words.some(({ text }) => /^--(abort|skip)$/.test(text))) discardChanges(context, [], { source: 'HEAD', aborts });
}

/** The subcommands that change commits, branches and the record of them. */
export const historyCommands: Record<string, Program> = {
  commit: program({
    options: { ...MESSAGE_OPTIONS, all: '-a --all', dryRun: '--dry-run' },
    run(context, args) {
      const pathspecs = textsOf(args.operands);
      if (!args.has('dryRun')) {
        if (args.has('all') || pathspecs.length > 0) takeStep(context, { name: 'stage', pathspecs, reach: 'tracked' });
        takeStep(context, { name: 'commit', pathspecs });
      }
      return withMessage(context, args.words);
    },
  }),
  notes: withMessage,
  'merge cherry-pick revert': (context, words) => {
    abortIfAsked(context, words, 'merged');
    takeStep(context, { name: 'share' });
    return withMergeMessage(context, words);
  },
  'tag for-each-ref': (context, words) => withText(withMessage(context, words), REF_NAMES.text),
  branch: program({
    options: {
      force: '-f --force',
      delete: '-d --delete',
      forceDelete: '-D',
      rename: '-m --move -c --copy',
      forceRename: '-M -C',
      remotes: '-r --remotes',
      current: '--show-current',
      other: '-u= --set-upstream-to= --format= --sort= --points-at=',
    },
    run(context, args) {
      const { operands } = args;
      const [first, second] = operands;
      if (args.has('current')) return literal(`${SOME_NAME}\n`);
      if (first && args.words.length === operands.length) takeStep(context, { name: 'share' });
      if (args.has('remotes') || !args.has('force', 'forceDelete', 'forceRename')) return REF_NAMES;
      if (args.has('delete', 'forceDelete')) for (const name of operands) dropBranch(context, name);
      else if (!args.has('rename', 'forceRename')) dropBranch(context, first, revisionOf(second));
      // Hosting sites tell every new repository to run `git branch -M main`, where there is nothing to replace.
      else if (second || topLevel(context) !== undefined)
        dropBranch(context, second ?? first, revisionOf(second && first));
      return REF_NAMES;
    },
  }),
  'update-ref': program({
    options: { deletes: '-d', stdin: '--stdin', other: '-m=' },
    run(context, args) {
      const [ref] = args.operands;
      if (args.has('deletes') && ref) dropRef(context, ref.text);
      if (args.has('stdin') && /delete|\uFFFF/.test(context.stdin.text)) context.hazard(gitHazards.discardBranch);
      takeStep(context, { name: 'rewind' });
    },
  }),
  reflog: subcommands({ 'expire|delete|drop': gitHazards.expireHistory }, { dryRun: '-n --dry --dry-r --dry-ru' }),
  gc: program({
    options: { prune: '--prune=?' },
    run(context, args) {
      if (/^(now|all|0)/.test(args.value('prune')?.text ?? '')) context.hazard(gitHazards.expireHistory);
    },
  }),
  prune: program({
    options: { dryRun: '-n --dry-run' },
    run: (context, args) => (args.has('dryRun') ? derived() : context.hazard(gitHazards.expireHistory)),
  }),
  'filter-branch filter-repo': program({
    options: { looks: '--dry-run --analyze --version' },
    run: (context, args) => (args.has('looks') ? derived() : context.hazard(gitHazards.rewriteHistory)),
  }),
  lfs: subcommands(
    { 'migrate import|export': gitHazards.rewriteHistory },
    { dryRun: '--no-rewrite', otherwise: () => derived() },
  ),
  'rebase difftool': program({
    options: { command: '-x= --exec= --extcmd=', other: '--onto= -s= -X= -t=' },
    run(context, args) {
      abortIfAsked(context, args.words, 'all');
      return concat(args.values('command').map((command) => runInShell(context, [command])));
    },
  }),
  bisect: subcommands({ run: (context, words) => context.spawn(words) }),
};
