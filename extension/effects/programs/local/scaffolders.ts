import type { Context } from '../../core/context';
import { literal, type Value } from '../../core/value';
import { type Family, program, type Program } from '../program';
import { subcommands } from '../services/subcommands';
import { HERE } from './streams';

interface Scaffolder {
  force?: string;
  /** Options that name the folder. */
  folder?: string;
  /** Which operand names the folder otherwise. Without one, it is the current folder. */
  operand?: number;
  /** What is written, if no folder is named and it is not the current one. */
  otherwise?: string;
}

const FORCE = '-f --force --overwrite';
const VALUED = '-t= --template= -e= --example= --name= --mode= --preset= --package-manager= -m= --environment=';

/** A program that writes many files of its own choice, and with its force flag replaces those that exist. */
function scaffolder({ force = FORCE, folder = '', operand, otherwise }: Scaffolder): Program {
  return program({
    options: { valued: VALUED, force, folder, dryRun: '--dry-run --pretend -h --help' },
    exactNames: true,
    run(context, args) {
      if (!args.has('force') || args.has('dryRun')) return;
      const named = args.value('folder') ?? (operand === undefined ? undefined : args.operands[operand]);
      context.mayOverwrite(named ?? (otherwise === undefined ? HERE : literal(otherwise)));
    },
  });
}

const only = (actions: Record<string, Program>): Program => subcommands(actions, { otherwise: program({ run() {} }) });
const intoFirst = scaffolder({ operand: 0 });
const intoSecond = scaffolder({ operand: 1 });
const inPlace = scaffolder({});

/** `npm create vite app -- --overwrite` runs `create-vite app --overwrite`. */
function create(context: Context, words: readonly Value[]): Value {
  const own = words.filter(({ text }) => text !== '--');
  return intoFirst(context, own.slice(own[0]?.text[0] === '-' ? own.length : 1));
}

export const scaffolders: Family = {
  programs: {},
  alongside: {
    'degit tiged giget': intoSecond,
    'create-* sv nuxi': (context, words) =>
      intoFirst(context, words.slice(/^(create|init)$/.test(words[0]?.text ?? '') ? 1 : 0)),
    'npm pnpm yarn bun': only({ 'create|init': create }),
    express: intoFirst,
    cookiecutter: scaffolder({ force: '-f --overwrite-if-exists', folder: '-o= --output-dir=' }),
    copier: only({ copy: scaffolder({ force: '-f --force -w --overwrite', operand: 1 }), recopy: intoFirst }),
    'yo plop': inPlace,
    ng: only({
      new: scaffolder({ folder: '--directory=', operand: 0 }),
      'generate|g': scaffolder({ otherwise: 'src' }),
    }),
    rails: only({ new: intoFirst, 'generate|g': scaffolder({ otherwise: 'app' }), 'app:update': inPlace }),
    hugo: only({ 'new site': intoFirst }),
    dotnet: only({ new: scaffolder({ force: '--force', folder: '-o= --output= -n= --name=' }) }),
    flutter: only({ create: intoFirst }),
    'shadcn shadcn-ui': only({
      add(context, words) {
        const usual = ['src/components/ui', 'components/ui'].find((name) => context.files.isFolder(literal(name)));
        return scaffolder({ force: '-o --overwrite', folder: '-p= --path=', otherwise: usual })(context, words);
      },
    }),
    vercel: only({ 'env pull': scaffolder({ force: '-y --yes', operand: 0, otherwise: '.env.local' }) }),
  },
};
