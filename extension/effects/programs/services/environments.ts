import { composer } from '../../scripts/composer';
import { miseRun } from '../../scripts/mise';
import { EMPTY, literal, type Value, withText } from '../../core/value';
import { inFolders, runInShell } from '../invocation';
import { type Family, program, type Program } from '../program';
import { buildInto, withSideEffects } from '../side-effects';
import { runUnlisted } from '../unlisted';
import { withEnvFiles } from './aim';
import { unpublish } from './publishers';
import { aimed, inert, spawnAs, subcommands } from './subcommands';
import type { TargetNames } from './targets';

/** `[OPTIONS] COMMAND…`, after `skipped` operands of its own. `options` are those that take a value. */
function runner(options = '', { folder = '', skipped = 0 } = {}): Program {
  return program({
    options: { options, folder },
    stopAtOperand: true,
    exactNames: true,
    run(outer, args) {
      const context = inFolders(outer, args.values('folder'));
      const command = args.operands.slice(skipped);
      return context.spawn(command.slice(command[0]?.text === '--' ? 1 : 0));
    },
  });
}

/** `[OPTIONS AND TOOLS] -- COMMAND…`, or a shell command after one of the `script` options. */
function afterSeparator(script = '-c= --command= --run='): Program {
  return program({
    options: { script },
    exactNames: true,
    run(context, args) {
      if (args.has('script')) return runInShell(context, args.values('script'));
      return context.spawn(args.operands.slice(args.separatorIndex ?? Infinity));
    },
  });
}

/** Runs a Python tool, which may be named with a version, or a script. */
const runPython = program({
  options: {
    module: '-m --module',
    folder: '--directory=',
    envFile: '--env-file=',
    other: `-p= -w= -i= -f= --python= --with= --with-editable= --with-requirements= --from= --spec= --extra= --group= --only-group=
      --no-group= --package= --project= --index= --index-url= --extra-index-url= --config-file= --cache-dir=`,
  },
  stopAtOperand: true,
  exactNames: true,
  run(outer, args) {
    const context = withEnvFiles(inFolders(outer, args.values('folder')), args.values('envFile'));
    const [name, ...words] = args.operands;
    if (!name) return EMPTY;
    if (/^https?:.*\.py$/.test(name.text)) return context.interpret('python', context.connect(name));
    const prefix = args.has('module') ? ['python', '-m'] : /^-$|\.py$/.test(name.text) ? ['python'] : [];
    const tool = prefix.length > 0 ? name : withText(name, name.text.replace(/(?<=\w)(@|==|\[).*/s, ''));
    return context.spawn([...prefix.map(literal), tool, ...words]);
  },
});

const dotenv: Program = program({
  options: {
    print: '-p=',
    file: '-e= -f= --file= --env-file= --environments=',
    cascade: '-c=?',
    shell: '--use-shell',
    other: '-v=',
  },
  stopAtOperand: true,
  exactNames: true,
  run(outer, args): Value {
    const [first, ...rest] = args.operands;
    const separator = args.separatorIndex === undefined ? args.operands.findIndex(({ text }) => text === '--') : -1;
    // `dotenv -c production -- …` loads `.env.production`.
    const cascade = args.has('cascade')
      ? [...args.values('cascade'), ...args.operands.slice(0, Math.max(separator, 0))]
      : [];
    const context = withEnvFiles(outer, [...args.values('file'), ...cascade.filter(({ text }) => text !== '')]);
    if (args.has('print') || /^(list|get|decrypt|keypair)$/.test(first?.text ?? ''))
      return context.files.read(literal('.env'));
    if (first?.text === 'run') return dotenv(context.deeper(), rest);
    const command = args.operands.slice(separator + 1);
    return args.has('shell') ? runInShell(context, command) : context.spawn(command);
  },
});

const pip = program({
  options: {
    destination: '-t= -d= -w= -o= --target= --dest= --prefix= --root= --wheel-dir= --output-file= --log= --report=',
    valued: '-r= -c= -e= -i= -f=',
  },
  exactNames: true,
  run(context, args) {
    buildInto(context, args.values('destination'));
    return runUnlisted(context, args.words);
  },
});

const cargoClean = program({
  options: { folder: '--target-dir=', partial: '-p= --package= -r --release --doc --profile= --target= -n --dry-run' },
  exactNames: true,
  run({ files }, args) {
    if (!args.has('partial')) for (const folder of args.values('folder')) files.remove(folder, { recursive: true });
  },
});

/** A program that runs a command with the variables that it keeps for an environment. */
function withSecretsOf(names: TargetNames): Program {
  return subcommands({ 'run|exec': aimed(names, afterSeparator('--command=')), 'shellenv|signin': inert });
}

/** Any other word is a task. */
const MISE_COMMANDS =
  'i|install|u|use|up|upgrade|ls|list|tasks|t|trust|doctor|config|set|settings|sync|prune|fmt|link|lock|help';

const versionManager = subcommands({
  'init|virtualenv-init|env|activate|hook|shellenv|export': inert,
  exec: runner('--using='),
});

export const environmentFamily: Family = {
  programs: {
    uv: subcommands(
      {
        pip,
        venv: spawnAs('virtualenv'),
        run: runPython,
        'tool run': runPython,
        export: withSideEffects({ builds: '-o --output-file' }),
        'generate-shell-completion': inert,
      },
      { settings: '--directory' },
    ),
    uvx: runPython,
    'pipx poetry pipenv pdm hatch rye pixi': subcommands(
      {
        run: runPython,
        'env activate': inert,
        'shell-hook': inert,
      },
      { settings: '--directory' },
    ),
    'conda mamba micromamba': subcommands({
      run: runner('-n= --name= -p= --prefix=', { folder: '--cwd=' }),
      'shell*|activate|deactivate|init': inert,
    }),
    pip,
    'bundle bundler': subcommands({ 'exec|e': runner('--gemfile=') }),
    composer: subcommands({
      exec: runner(),
      '': composer,
    }),
    nix: (context, words) => {
      const start = words.findIndex(({ text }) => text === '-c' || text === '--command');
      return start < 0 ? runUnlisted(context, words) : context.spawn(words.slice(start + 1));
    },
    gem: subcommands({ yank: unpublish }),
    cargo: subcommands(
      { yank: unpublish, clean: cargoClean, 'build|b|install': withSideEffects({ builds: '--target-dir --root' }) },
      { dryRun: '--undo' },
    ),
    'dotenv dotenv-cli dotenvx env-cmd': dotenv,
    direnv: subcommands({ 'hook|export': inert, exec: runner('', { skipped: 1 }) }),
    'mise rtx': subcommands(
      {
        'activate|env|hook-env': inert,
        'exec|x': afterSeparator(),
        'run|r|watch|w': miseRun,
        'tasks run': miseRun,
        [MISE_COMMANDS]: runUnlisted,
      },
      { otherwise: miseRun },
    ),
    doppler: withSecretsOf({ environment: '-c --config $DOPPLER_CONFIG' }),
    infisical: withSecretsOf({ environment: '-e --env' }),
    'op devbox': withSecretsOf({ settings: '--env-file' }),
    'aws-vault': withSecretsOf({ account: '1' }),
    chamber: withSecretsOf({ environment: '1' }),
    'nix-shell': afterSeparator(),
    nvm: subcommands({ exec: runner('', { skipped: 1 }) }),
    volta: subcommands({ run: runner('--node= --npm= --yarn= --pnpm=') }),
    'pyenv rbenv nodenv jenv goenv plenv fnm asdf opam starship zoxide atuin oh-my-posh': versionManager,
    brew: subcommands({ shellenv: inert }),
    'register-python-argcomplete keychain thefuck lesspipe dircolors path_helper': inert,
  },
};
