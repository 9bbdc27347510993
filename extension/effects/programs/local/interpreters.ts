import { runBareScript, runDenoTask } from '../../scripts/package-scripts';
import { baseName } from '../../../common/paths';
import type { Context } from '../../core/context';
import { commonHazards } from '../../core/hazard';
import type { SourceLanguage } from '../../core/trace';
import { concat, derived, EMPTY, literal, type Value, withText } from '../../core/value';
import { inFolders, runInShell } from '../invocation';
import { writeOrPrint } from '../output';
import { type Family, type Program, program } from '../program';
import { runUnlisted } from '../unlisted';
import { runTests } from './script-runners';
import { runScript } from './shells';
import { OUTPUT, readOperands } from './streams';

/** Modules that are also installed as a program of the same name. */
const PYTHON_PROGRAMS = new Set(
  'pip pipx pipenv poetry uv pdm hatch twine alembic flask awscli httpie pytest coverage black isort ruff autopep8 yapf gzip base64'.split(
    ' ',
  ),
);
/** Scripts that are a well-known program's entry point. */
const ENTRY_POINTS: [path: RegExp, program: string][] = [
  [/(?:^|\/)manage\.py$/, 'django-admin'],
  [/(?:^|\/)(artisan|ace|bin\/console|bin\/rails|bin\/rake)$/, '$1'],
  [/(?:^|\/)node_modules\/\.bin\/([^/]+)$/, '$1'],
  [/(?:^|\/)node_modules\/([\w-]+)\/(?:(?:bin|build|dist)\/)?(?:index|cli|bin|\1)(?:\.[cm]?js)?$/, '$1'],
  [/tool-guard[^/]{0,40}\/dist\/cli\.js$/, 'tool-guard'],
];

function runInline(context: Context, language: SourceLanguage, code: Value[], args: readonly Value[]): Value {
  return context.interpret(language, concat(code, '\n'), [literal('-e'), ...args]);
}

function runFile(context: Context, language: SourceLanguage, operands: readonly Value[]): Value {
  for (const [path, name] of ENTRY_POINTS) {
    const match = path.exec(operands[0]?.text ?? '');
    if (match) context.spawn([literal(baseName(name.replace('$1', match[1] ?? ''))), ...operands.slice(1)]);
  }
  return runScript(context, language, operands);
}

const virtualenv = program({
  options: { clear: '-c --clear', valued: '-p= --python= --prompt=' },
  exactNames: true,
  run({ files }, args) {
    for (const folder of args.operands) {
      if (args.has('clear')) files.remove(folder, { recursive: true });
      files.create(folder, 'directory');
    }
    return OUTPUT;
  },
});

function runModule(context: Context, [module = EMPTY, ...args]: readonly Value[]): Value {
  const name = module.text;
  const operands = args.filter(({ text }) => !/^(-.|\d+$)/.test(text));
  if (name === 'json.tool') {
    return writeOrPrint(context, operands[1], derived(readOperands(context, operands.slice(0, 1))));
  }
  if (name === 'unittest') return runTests(context, 'python', args);
  if (name === 'django') return context.spawn([literal('django-admin'), ...args]);
  if (PYTHON_PROGRAMS.has(name)) return context.spawn([module, ...args]);
  const script = args.findIndex(({ text }) => text.endsWith('.py'));
  if (/^(pdb|cProfile|trace)$/.test(name) && script >= 0) return runFile(context, 'python', args.slice(script));
  if (name === 'venv' || name === 'virtualenv') return virtualenv(context, args);
  if (/^(tar|zip)file$/.test(name) && /^(-c|--create)$/.test(args[0]?.text ?? '')) {
    return context.spawn([literal('tar'), literal('-cf'), ...args.slice(1)]);
  }
  const source = withText(module, `${name.replaceAll('.', '/')}.py`);
  const isLocal = context.files.locate(source)?.entry !== undefined;
  return isLocal ? context.interpretFile('python', source, args) : runUnlisted(context, args);
}

const python = program({
  // The code or module after `-c` or `-m` ends the options, as a script's name does.
  options: {
    code: '-c',
    module: '-m',
    valued: '-W= -X= -Q= --check-hash-based-pycs=',
    query: '-V -h',
    flags: '-b -B -d -E -i -I -O -P -s -S -u -v -x',
  },
  stopAtOperand: true,
  run(context, args) {
    const [first = EMPTY, ...rest] = args.operands;
    if (args.has('query')) return OUTPUT;
    if (args.has('code')) return context.interpret('python', first, [literal('-c'), ...rest]);
    return args.has('module') ? runModule(context, args.operands) : runFile(context, 'python', args.operands);
  },
});

/** `-mjson.tool` is `-m json.tool`. */
function withDetachedValue(words: readonly Value[]): readonly Value[] {
  const index = words.findIndex(({ text }) => text[0] !== '-' || /^-[bBdEiIOPqsSuvx]*[cm]/.test(text));
  const word = words[index];
  const [, flags, value] = /^(-[bBdEiIOPqsSuvx]*[cm])(.+)$/s.exec(word?.text ?? '') ?? [];
  return word && flags && value ? words.toSpliced(index, 1, literal(flags), withText(word, value)) : words;
}

/** `node app` runs `app.js`. */
function withExtension({ files }: Context, operands: readonly Value[]): readonly Value[] {
  const [name] = operands;
  const candidates = name ? ['', '.js', '.ts', '/index.js'].map((ending) => withText(name, name.text + ending)) : [];
  const script = candidates.find((candidate) => files.locate(candidate)?.entry?.type === 'file');
  return script ? operands.with(0, script) : operands;
}

const node = program({
  options: {
    code: '-e= --eval=',
    print: '-p --print',
    preload: '-r= --require= --import= --loader= --experimental-loader= --preload=',
    check: '-c -v -h --check',
    test: '--test',
    script: '--run=',
    flags: `--enable-source-maps --expose-gc --experimental-vm-modules --preserve-symlinks --trace-warnings --trace-uncaught
      --trace-deprecation --inspect=? --watch`,
    valued: `-C= -P= -O= --conditions= --input-type= --env-file= --env-file-if-exists= --title= --tsconfig=
      --project= --compiler-options= --test-name-pattern= --test-reporter= --watch-path= --max-old-space-size=`,
  },
  stopAtOperand: true,
  exactNames: true,
  run(context, args) {
    if (args.has('check')) return OUTPUT;
    for (const module of args.values('preload')) context.interpretFile('javascript', module, [], 'sessions');
    if (args.has('script')) return runBareScript(context, args.values('script').concat(args.operands));
    if (args.has('test')) return runTests(context, 'javascript', args.operands);
    const isBare = args.has('print') && !args.has('code');
    const code = isBare ? args.operands.slice(0, 1) : args.values('code');
    if (code.length === 0) return runFile(context, 'javascript', withExtension(context, args.operands));
    return runInline(
      context,
      'javascript',
      args.has('print') ? code.map(printingEnvironment) : code,
      args.operands.slice(isBare ? 1 : 0),
    );
  },
});

/** `node -p` prints the value of the last statement, which matters if that comes from the environment. */
function printingEnvironment(code: Value): Value {
  const [, head = '', last] =
    /^([^]*;\s*(?=process\.env|JSON\.))?([^;\n]*(?:process\.env|dotenv)[^;\n]*);?\s*$/.exec(code.text.slice(0, 4096)) ??
    [];
  return last === undefined || code.text.length > 4096 ? code : withText(code, `${head}console.log(${last})`);
}

/** An interpreter that takes code with an option, or else a script. */
function interpreter(
  language: SourceLanguage,
  options: { code: string; script?: string; valued?: string; check?: string },
): Program {
  return program({
    options: { script: '', valued: '', check: '', ...options },
    stopAtOperand: true,
    exactNames: true,
    run(context, args) {
      if (args.has('check')) return OUTPUT;
      const operands = [...args.values('script'), ...args.operands];
      return args.has('code')
        ? runInline(context, language, args.values('code'), operands)
        : runFile(context, language, operands);
    },
  });
}

const PRINTS_EACH_LINE = /\bprint(\s+\$_)?\s*(;|$|unless\b)/;

/** Perl and Ruby, which can run their code on each line of some files, and write the result back. */
function lineInterpreter(language: SourceLanguage, code: string, valued: string, folder = ''): Program {
  return program({
    options: { code, valued, folder, eachLine: '-n -a', printsLines: '-p', inPlace: '-i=?', check: '-c' },
    stopAtOperand: true,
    exactNames: true,
    run(outer, args) {
      if (args.has('check')) return OUTPUT;
      const context = inFolders(outer, args.values('folder'));
      const names = args.operands.slice(args.has('code') ? 0 : 1);
      const output = args.has('code')
        ? runInline(context, language, args.values('code'), names)
        : runFile(context, language, args.operands);
      if (args.has('inPlace') && names.length > 0) {
        // Without -p, a file keeps only what the code prints.
        const printsAll =
          args.has('printsLines') || args.values('code').some(({ text }) => PRINTS_EACH_LINE.test(text));
        if (!printsAll && args.value('inPlace')?.text === '') for (const name of names) context.mayOverwrite(name);
        return names.forEach((name) => context.files.edit(name));
      }
      const readsInput =
        args.has('eachLine', 'printsLines') || args.values('code').some(({ text }) => /<>|<STDIN>|ARGF/.test(text));
      return readsInput ? derived(output, readOperands(context, names)) : output;
    },
  });
}

const appleScript = interpreter('other', { code: '-e=', valued: '-l= -s=' });

/** Interpreters of other languages than the shell's. */
export const interpreters: Family = {
  programs: {
    'python pythonw pypy py ipython micropython': (context, words) => python(context, withDetachedValue(words)),
    virtualenv,
    tsx: (context, words) => node(context, words.slice(words[0]?.text === 'watch' ? 1 : 0)),
    'node nodejs ts-node ts-node-esm esno vite-node jiti babel-node zx qjs': node,
    deno: program({
      options: {
        code: '--eval=',
        folder: '--cwd=',
        valued: '-c= -L= --config= --log-level= --import-map= --ext= --location= --seed= --cert= --filter=',
      },
      run(outer, args) {
        const context = inFolders(outer, args.values('folder'));
        const [action = EMPTY, ...rest] = args.operands;
        const code = args.values('code');
        if (action.text === 'task') return code.length > 0 ? runInShell(context, code) : runDenoTask(context, rest);
        if (action.text === 'x')
          return context.spawn([literal('npx'), ...args.words.slice(args.words.indexOf(action) + 1)]);
        if (action.text === 'repl') return runInline(context, 'javascript', code, []);
        if (action.text === 'eval') return runInline(context, 'javascript', rest.slice(0, 1), rest.slice(1));
        const script = /^(run|serve)$/.test(action.text)
          ? rest
          : /[./]|^-?$/.test(action.text)
            ? [action, ...rest]
            : [];
        const [name] = script;
        if (!name) return runUnlisted(context, rest);
        if (name.text.startsWith('npm:'))
          return context.spawn([literal('npx'), ...args.words.slice(args.words.indexOf(name))]);
        if (/^https?:/.test(name.text)) return context.interpret('javascript', context.connect(name));
        return runScript(context, 'javascript', name.text === '' ? [] : script);
      },
    }),
    perl: lineInterpreter('perl', '-e= -E=', '-l -s -t -T -w -W -X -I= -M= -m= -F=? -x=? -C=? -d=? -D=? -V=?'),
    'ruby jruby': lineInterpreter('ruby', '-e=', '-l -s -w -I= -r= -E= -F=? -K=? -W=? -x=? --encoding=', '-C= -X='),
    php: interpreter('php', {
      code: '-r= -R= -B= -E= --run= --process-code= --process-begin= --process-end=',
      script: '-f= -F= --file= --process-file=',
      valued: '-n -q -c= -d= -S= -t= -z= --php-ini= --define= --server= --docroot= --zend-extension=',
      check: '-l -v -i -m --syntax-check',
    }),
    'lua luajit': interpreter('lua', { code: '-e=', valued: '-l= -j=' }),
    'Rscript rscript R': interpreter('r', { code: '-e=', script: '-f= --file=', valued: '-d= -g= --encoding=' }),
    osascript(context, words) {
      const stops = words.some(({ text }) => /"(System Events|Finder|loginwindow)" to (shut down|restart)/i.test(text));
      if (stops) context.hazard(commonHazards.power);
      return appleScript(context, words);
    },
    'julia groovy scala swift': interpreter('other', { code: '-e= -E= --eval=' }),
    elixir: interpreter('other', {
      code: '-e= --eval=',
      valued: '-r= -pa= -pr= -pz= --erl= --name= --sname= --cookie=',
    }),
    'expect tclsh guile': interpreter('other', { code: '-c=' }),
  },
};
