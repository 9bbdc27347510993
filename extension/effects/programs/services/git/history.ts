import { concat, derived, literal, SOME_NAME, withText } from '../../../core/value';
import { runInShell } from '../../invocation';
import { program, type Program } from '../../program';
import { subcommands } from '../subcommands';
import { upload } from '../words';
import { gitHazards } from './hazards';
import { hasBranch } from './repository';

/** A list of branches or tags, none of which is a path. */
const REF_NAMES = withText(derived(), `${SOME_NAME}\n`);

/** A subcommand that takes a message, which is text unless it comes from a file. */
const withMessage = program({
  options: {
    file: '-F= --file= -t= --template=',
    other: '-m= --message= -C= -c= --author= --date= --trailer= --fixup= --squash= -u=? -S=?',
  },
  run: (context, args) => derived(concat(args.values('file').map((name) => upload(context, name)))),
});

/** The subcommands that change commits, branches and the record of them. */
export const historyCommands: Record<string, Program> = {
  'commit merge notes': withMessage,
  'tag for-each-ref': (context, words) => withText(withMessage(context, words), REF_NAMES.text),
  branch: program({
    options: {
      discards: '-D -C -f --force',
      rename: '-M',
      remotes: '-r --remotes',
      current: '--show-current',
      other: '-u= --set-upstream-to= --format= --sort= --points-at=',
    },
    run(context, args) {
      // Hosting sites tell every new repository to run `git branch -M main`, where there is nothing to replace.
      const [name, ...others] = args.operands;
      const isFirstName = args.has('rename') && name && others.length === 0 && !hasBranch(context, name);
      if (args.has('discards', 'rename') && !args.has('remotes') && !isFirstName) {
        context.hazard(gitHazards.discardBranch);
      }
      return args.has('current') ? literal(`${SOME_NAME}\n`) : REF_NAMES;
    },
  }),
  'update-ref': program({
    options: { deletes: '-d', stdin: '--stdin', other: '-m=' },
    run(context, args) {
      if (args.has('deletes') || (args.has('stdin') && /delete|\uFFFF/.test(context.stdin.text))) {
        context.hazard(gitHazards.discardBranch);
      }
    },
  }),
  reflog: subcommands({ 'expire|delete|drop': gitHazards.expireHistory }, { dryRun: '-n' }),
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
    run: (context, args) => concat(args.values('command').map((command) => runInShell(context, [command]))),
  }),
  bisect: subcommands({ run: (context, words) => context.spawn(words) }),
};
