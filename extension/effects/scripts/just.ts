import type { Context } from '../core/context';
import type { SourceLanguage } from '../core/trace';
import { literal, type Value } from '../core/value';
import { inFolders } from '../programs/invocation';
import { program } from '../programs/program';
import { languageOfShebang } from '../programs/shebang';
import { runUnlisted } from '../programs/unlisted';
import { Justfile, type JustLine, type Recipe } from './justfile';
import { findUpwards, followTaskFile, openTaskFile, runCommand } from './task-file';
import { withNames } from './task-names';

const FILES = ['justfile', 'Justfile', 'JUSTFILE', '.justfile'];

/** Follows recipes of one justfile, each once for the same arguments. */
class Run {
  readonly outputs: Value[] = [];
  private readonly done = new Set<string>();

  constructor(
    private readonly context: Context,
    private readonly justfile: Justfile,
    private readonly folder: string | undefined,
    private readonly skipsDependencies: boolean,
  ) {}

  /** `RECIPE [ARGUMENT]…`, any number of times. */
  words(words: readonly string[]): void {
    const pending = [...words];
    while (this.next(pending) && pending.length > 0);
  }

  /** Takes one recipe with its arguments from the words. False if there is no such recipe. */
  private next(pending: string[]): boolean {
    const { context, justfile } = this;
    const word = pending.shift() ?? justfile.defaultRecipe ?? '';
    const [name = '', ...path] = (justfile.aliases.get(word) ?? word).split('::');
    const module = openTaskFile(context, justfile.modules.get(name));
    if (module) {
      const inner = new Justfile(context, module, new Map());
      const run = new Run(context.deeper(), inner, inner.folder, this.skipsDependencies);
      pending.unshift(...path);
      const isFound = run.next(pending);
      this.outputs.push(...run.outputs);
      return isFound;
    }
    const recipe = justfile.recipes.get(name);
    if (!recipe) return false;
    const takesAll = recipe.parameters.some(({ marks }) => /[+*]/.test(marks));
    this.recipe(context, recipe, pending.splice(0, takesAll ? Infinity : recipe.parameters.length));
    return true;
  }

  private recipe(context: Context, recipe: Recipe, args: readonly string[]): void {
    const { justfile } = this;
    const { head, parameters } = recipe;
    const dependencies = this.skipsDependencies ? [] : recipe.dependencies;
    const key = JSON.stringify([head.file.source.file.path, head.lines, args]);
    if (this.done.has(key)) return;
    this.done.add(key);
    const locals = new Map<string, string>();
    for (const [index, { name, marks, fallback = '""' }] of parameters.entries()) {
      const given = args.slice(index, /[+*]/.test(marks) ? undefined : index + 1);
      locals.set(name, given.length > 0 ? given.join(' ') : justfile.evaluate(fallback, head, locals));
    }
    for (const [name = '', ...passed] of dependencies.some(([it]) => it === '&&')
      ? dependencies
      : [...dependencies, ['&&']]) {
      const other = justfile.recipes.get(name);
      if (other)
        this.recipe(
          context.deeper(),
          other,
          passed.map((it) => justfile.evaluate(it, head, locals)),
        );
      else if (name === '&&') this.body(recipe, locals, args);
      else if (name.includes('::')) this.words([name]);
    }
  }

  private body(
    { name: recipeName, attributes, parameters, body }: Recipe,
    locals: Map<string, string>,
    args: readonly string[],
  ): void {
    const { justfile } = this;
    const { settings } = justfile;
    const exported = [
      ...justfile.exported,
      ...parameters.filter(({ marks }) => marks.includes('$')).map(({ name }) => name),
    ];
    const names = settings.has('export') ? [...exported, ...locals.keys()] : exported;
    const variables = new Map(names.map((name) => [name, literal(locals.get(name) ?? justfile.variable(name))]));
    const folders = [settings.get('working-directory'), /working-directory[(:]\s*([^\])]*)/.exec(attributes)?.[1]];
    const start = /\bno-cd\b/.test(attributes) ? this.context : this.context.with({ cwd: this.folder });
    const moves = folders.flatMap((folder) => (folder === undefined ? [] : literal(folder.trim().slice(1, -1))));
    const context = inFolders(start, moves).withVariables(variables);
    const lines = body.slice(
      Math.max(
        0,
        body.findIndex(({ text }) => text.trim() !== ''),
      ),
    );
    const indent = /^\s*/.exec(lines[0]?.text ?? '')?.[0].length ?? 0;
    const first = lines[0]?.text.trim() ?? '';
    const isScript = first.startsWith('#!') || /\bscript\b/.test(attributes);
    const language = languageOfShebang(first) ?? this.shell();
    const commands: JustLine[] = [];
    for (const line of lines) {
      const filled = line.text
        .slice(indent)
        .replace(/\{\{\{\{|\{\{(.*?)\}\}/g, (_, inside?: string) =>
          inside ? justfile.evaluate(inside, line, locals) : '{{',
        );
      const last = commands.at(-1);
      if (last && (isScript || last.text.endsWith('\\'))) {
        Object.assign(last, { text: `${last.text}\n${filled}`, lines: [last.lines[0], line.lines[1]] });
      } else commands.push({ ...line, text: filled.replace(/^[@-]+/, '') });
    }
    const given = [recipeName, ...args].map(literal);
    for (const line of commands)
      this.outputs.push(runCommand(context, { ...line, command: literal(line.text), language, args: given }));
  }

  private shell(): SourceLanguage {
    const { settings } = this.justfile;
    const onWindows = this.context.trace.environment.platform === 'win32';
    if (onWindows && settings.has('windows-powershell')) return 'powershell';
    const shell = (onWindows ? settings.get('windows-shell') : undefined) ?? settings.get('shell') ?? 'sh';
    return /\bcmd\b/.test(shell) ? 'cmd' : (languageOfShebang(`#!${shell}`) ?? 'other');
  }
}

export const just = program({
  options: {
    file: '-f= --justfile=',
    folder: '-d= --working-directory=',
    variable: '--set==',
    command: '-c --command',
    alone: '--no-deps',
    looks: `-l -n -s -e -h -V --list --dry-run --show --summary --dump --edit --evaluate --variables --groups --fmt --init
      --completions --choose --help --version`,
    valued: '-E= --color= --shell= --shell-arg= --dotenv-filename= --dotenv-path= --tempdir= --timestamp-format=',
  },
  stopAtOperand: true,
  exactNames: true,
  run(context, args) {
    if (args.has('command')) return context.spawn(args.operands);
    if (args.has('looks')) return runUnlisted(context, []);
    const operands = args.operands.map(({ text }) => text);
    const count = operands.findIndex((text) => !/^[\w-]+=/.test(text));
    const settings = operands.splice(0, count < 0 ? Infinity : count).map((text) => text.split(/=(.*)/s));
    const set = args.options
      .filter(({ name }) => name === 'variable')
      .map(({ value, second }) => [value.text, second?.text]);
    const overrides = new Map([...settings, ...set].map(([name = '', value = '']) => [name, value]));
    // `just web/build` looks for the justfile in `web`.
    const [, subfolder = '', recipe = ''] = /^(.*\/)?(.*)$/s.exec(operands.shift() ?? '') ?? [];
    const words = recipe === '' ? operands : [recipe, ...operands];
    return withNames(context, words.map(literal), () => {
      const file = openTaskFile(
        context,
        args.value('file') ?? findUpwards(inFolders(context, [literal(subfolder)]), FILES),
      );
      if (!file) return runUnlisted(context, args.operands);
      return followTaskFile(context, file, () => {
        const justfile = new Justfile(context, file, overrides);
        const run = new Run(
          context,
          justfile,
          args.has('folder') ? inFolders(context, args.values('folder')).cwd : justfile.folder,
          args.has('alone'),
        );
        run.words(words);
        return run.outputs;
      });
    });
  },
});
