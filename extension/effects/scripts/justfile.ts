import { join, parentOf } from '../../common/paths';
import type { Context } from '../core/context';
import type { Script } from '../core/script-file';
import { literal, UNKNOWN } from '../core/value';
import { evaluateJust } from './just-expression';
import { atLines, findIn, type Lines, openTaskFile, runCommand } from './task-file';

export interface JustLine {
  file: Script;
  lines: Lines;
  text: string;
}

export interface Recipe {
  name: string;
  head: JustLine;
  attributes: string;
  /** `marks` are `+` or `*` for one that takes all the rest, and `$` for one that is exported. */
  parameters: { name: string; marks: string; fallback?: string }[];
  /** Each with its arguments. An `&&` among them stands for the recipe itself. */
  dependencies: string[][];
  body: JustLine[];
}

const STRING = String.raw`'''[^]*?'''|"""[^]*?"""|'[^']*'|"(?:[^"\\]|\\.)*"|\x60[^\x60]*\x60`;
const TOKEN = new RegExp(String.raw`${STRING}|[\w-]+|&&|[=!][=~]|\S`, 'g');
const PARAMETER = new RegExp(String.raw`([+*$]*)([\w-]+)(?:\s*=\s*(${STRING}|\([^)]*\)|[\w-]+))?`, 'g');
const SYSTEMS = { linux: /\b(linux|unix)\b/, darwin: /\b(macos|unix)\b/, win32: /\bwindows\b/ };

/** An expression goes on in the next line while a bracket is open. */
function isUnfinished(expression: string): boolean {
  const tokens = expression.match(TOKEN) ?? [];
  return tokens.filter((it) => /^[({]$/.test(it)).length > tokens.filter((it) => /^[)}]$/.test(it)).length;
}

/** The recipes and variables of a justfile. */
export class Justfile {
  readonly recipes = new Map<string, Recipe>();
  readonly aliases = new Map<string, string>();
  /** The files of its modules. */
  readonly modules = new Map<string, string | undefined>();
  readonly settings = new Map<string, string>();
  readonly exported = new Set<string>();
  readonly folder: string;
  private readonly path: string;
  private readonly assignments = new Map<string, JustLine>();
  private readonly imported = new Set<string>();

  constructor(
    private readonly context: Context,
    file: Script,
    /** The variables that are worked out, starting with those from the command line. */
    private readonly values: Map<string, string>,
  ) {
    this.path = file.source.file.path;
    this.folder = parentOf(this.path);
    this.read(file);
    // All variables are worked out before any recipe runs.
    for (const name of this.assignments.keys()) this.variable(name);
  }

  /** The recipe that runs when none is named. */
  get defaultRecipe(): string | undefined {
    const all = [...this.recipes];
    const marked = all.find(([, { attributes }]) => /\bdefault\b/.test(attributes));
    return (marked ?? all.find(([, { head }]) => head.file.source.file.path === this.path))?.[0];
  }

  variable(name: string): string {
    const assignment = this.assignments.get(name);
    if (assignment && !this.values.has(name)) {
      this.values.set(name, UNKNOWN);
      this.values.set(name, this.evaluate(assignment.text, assignment));
    }
    return this.values.get(name) ?? UNKNOWN;
  }

  /** What cannot be worked out is unknown. */
  evaluate(expression: string, line: JustLine, locals: ReadonlyMap<string, string> = new Map()): string {
    const { context, folder } = this;
    const { environment } = context.trace;
    return evaluateJust(expression.match(TOKEN) ?? [], {
      context,
      variable: (name) => locals.get(name) ?? this.variable(name),
      run: (command) => runCommand(context.with({ cwd: folder }), { ...line, command: literal(command) }).text.trim(),
      constants: {
        justfile: this.path,
        justfile_directory: folder,
        source_directory: parentOf(line.file.source.file.path),
        invocation_directory: context.cwd ?? UNKNOWN,
        home_directory: environment.home,
        just_executable: 'just',
        os: { linux: 'linux', darwin: 'macos', win32: 'windows' }[environment.platform],
        os_family: environment.platform === 'win32' ? 'windows' : 'unix',
      },
    });
  }

  private read(file: Script): void {
    const { context } = this;
    const { path } = file.source.file;
    this.imported.add(path);
    let body: JustLine[] | undefined;
    let attributes = '';
    let open: JustLine | undefined;
    for (const [index, text] of file.text.split('\n').entries()) {
      context.trace.spend(1 + text.length / 16);
      const line: JustLine = { file, text, lines: [index + 1, index + 1] };
      if (open && /^([\s)}#]|$)/.test(text)) {
        context.trace.spend(open.text.length / 16);
        open.text += ` ${text.replace(/(^|\s)#[^'"`]*$/, '')}`;
        if (!isUnfinished(open.text)) open = undefined;
        continue;
      }
      if (/^(\s|$)/.test(text)) body?.push(line);
      if (/^(\s|#|$)/.test(text)) continue;
      const code = text.replace(/\s#[^'"`]*$/, '');
      [body, open] = [undefined, undefined];
      if (text[0] === '[') attributes += code;
      else {
        if (!this.statement(code, line)) body = this.recipe(code, line, attributes);
        attributes = '';
        const last = this.assignments.get(/^(?:export\s+)?([\w-]+)\s*:=/.exec(code)?.[1] ?? '');
        if (last && isUnfinished(last.text)) open = last;
      }
    }
  }

  private statement(code: string, line: JustLine): boolean {
    const { context } = this;
    const [, keyword, name = '', value = 'true'] =
      /^(?:(set|alias|export)\s+)?([\w-]+)\s*(?::=\s*(.*))?$/.exec(code) ?? [];
    const [, kind, module = '', written] = /^(import|mod)\??\s+([\w-]*)\s*(?:['"](.*)['"])?\s*$/.exec(code) ?? [];
    const folder = parentOf(line.file.source.file.path);
    if (kind === 'mod') {
      const names = [`${module}.just`, ...['mod.just', 'justfile', '.justfile'].map((it) => `${module}/${it}`)];
      this.modules.set(module, findIn(context, folder, written ? [written, `${written}/mod.just`] : names));
    } else if (kind) {
      const file = openTaskFile(atLines(context, line.file, line.lines, code), join(folder, written ?? ''));
      if (file && !this.imported.has(file.source.file.path)) this.read(file);
    } else if (keyword === 'set') this.settings.set(name, value);
    else if (keyword === 'alias') this.aliases.set(name, value.trim());
    else if (name !== '') this.assignments.set(name, { ...line, text: value });
    if (keyword === 'export') this.exported.add(name);
    return kind !== undefined || name !== '';
  }

  /** Returns the list for the recipe's lines. */
  private recipe(code: string, head: JustLine, attributes: string): JustLine[] | undefined {
    const tokens = [...code.matchAll(TOKEN)];
    const colon = tokens.find(([token]) => token === ':')?.index;
    const [start, name] = /^@?([\w-]+)/.exec(code) ?? [];
    const isForOtherSystems =
      Object.values(SYSTEMS).some((system) => system.test(attributes.replace(/\([^)]*\)/g, ''))) &&
      !SYSTEMS[this.context.trace.environment.platform].test(attributes);
    if (colon === undefined || !start || !name || isForOtherSystems) return undefined;
    const parameters = [...code.slice(start.length, colon).matchAll(PARAMETER)].map(
      ([, marks = '', parameter = '', fallback]) => ({ name: parameter, marks, fallback }),
    );
    const calls = code.slice(colon + 1).match(/\([^)]*\)|[\w:-]+|&&/g) ?? [];
    const dependencies = calls.map((call) => (call[0] === '(' ? (call.slice(1, -1).match(TOKEN) ?? []) : [call]));
    const recipe: Recipe = { name, head, attributes, parameters, dependencies, body: [] };
    this.recipes.set(name, recipe);
    return recipe.body;
  }
}
