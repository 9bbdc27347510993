import { currentFolder, homeFolder } from '../code/paths';
import { Assignments, Scope } from '../code/scope';
import type { Context } from '../core/context';
import { isKnown, literal, unknown, type Value } from '../core/value';
import { asFile, asText, type Item, oneOf, SOME_NUMBER } from './items';

export type SavedVariables = [name: string, items: Item[]][];

const SCOPE_PREFIX = /^(global|script|local|private|using|variable):/;
/** `${C:\notes.txt}` stands for the contents of that file. */
const FILE_VARIABLE = /^[a-z]:[\\/]/;
/** Assigning to one of these fails, and the script goes on with the old value. */
const READ_ONLY = new Set(['null', 'true', 'false', 'home', 'pid']);
const MAX_SAVED_LENGTH = 20_000;

/** An inherited variable, whose name ignores case. Well-known folders are known even where they are not set. */
export function inheritedVariable(context: Context, written: string): Value {
  const { variables, home, tempFolder } = context.trace.environment;
  const name = written.toUpperCase();
  const spelling = Object.keys(variables).find((other) => other.toUpperCase() === name) ?? name;
  const usual = new Map([
    ['USERPROFILE', home],
    ['HOMEPATH', home],
    ['HOMEDRIVE', ''],
    ['APPDATA', `${home}/AppData/Roaming`],
    ['LOCALAPPDATA', `${home}/AppData/Local`],
    ['TEMP', tempFolder],
    ['TMP', tempFolder],
    ['COMSPEC', 'C:/Windows/System32/cmd.exe'],
    ['SYSTEMDRIVE', 'C:'],
    ['SYSTEMROOT', 'C:/Windows'],
    ['WINDIR', 'C:/Windows'],
    ['PROGRAMFILES', 'C:/Program Files'],
    ['PROGRAMFILES(X86)', 'C:/Program Files (x86)'],
    ['PROGRAMDATA', 'C:/ProgramData'],
  ]).get(name);
  const inherited = context.state.variables(spelling);
  if (usual !== undefined && !inherited?.text) return literal(usual);
  return inherited ?? unknown({ kind: 'variable', name });
}

/** Variables by lower-case name. As in PowerShell, `env:`, `function:` and `alias:` hold the other kinds of names. */
export class Variables {
  readonly assignments = new Assignments<Item[]>(oneOf);
  private readonly global = new Scope<Item[]>();
  private scope = this.global;
  /** How often a variable has been given another known text. */
  changes = 0;

  constructor(
    private readonly context: () => Context,
    saved: SavedVariables,
  ) {
    for (const [name, items] of saved) this.global.bindings.set(name, items);
  }

  find(name: string): Item[] | undefined {
    return this.scope.find(name.replace(SCOPE_PREFIX, ''));
  }

  get(name: string): Item[] {
    return this.find(name) ?? this.automatic(name.replace(SCOPE_PREFIX, ''));
  }

  set(name: string, items: Item[]): void {
    if (FILE_VARIABLE.test(name)) return this.context().files.write(literal(name), asText(items));
    const scope = /^(global|script|env):/.test(name) ? this.global : this.scope;
    const plainName = name.replace(SCOPE_PREFIX, '');
    if (READ_ONLY.has(plainName)) return;
    const [before] = scope.bindings.get(plainName) ?? [];
    if (before && name !== '_' && items[0] && isKnown(items[0]) && items[0].text !== before.text) this.changes++;
    this.assignments.set(scope.bindings, plainName, items);
  }

  /** What a program inherits. */
  exported(name: string): Value | undefined {
    const items = this.global.bindings.get(`env:${name.toLowerCase()}`);
    return items && asText(items);
  }

  exportedNames(): string[] {
    return [...this.global.bindings.keys()].flatMap((name) =>
      name.startsWith('env:') ? name.slice(4).toUpperCase() : [],
    );
  }

  inChildScope<T>(follow: () => T): T {
    const outer = this.scope;
    this.scope = new Scope(outer);
    const result = follow();
    this.scope = outer;
    return result;
  }

  /** What is too large to keep becomes unknown. */
  save(): SavedVariables {
    const isSmall = (items: Item[]): boolean =>
      items.length < 100 &&
      items.every(
        ({ text, entries }) =>
          text.length < MAX_SAVED_LENGTH && !entries?.some(([, inner]) => inner.some((it) => it.entries)),
      );
    return [...this.global.bindings]
      .slice(-500)
      .map(([name, items]) => [name, isSmall(items) ? items : [unknown(...asText(items).origins)]]);
  }

  private automatic(name: string): Item[] {
    const context = this.context();
    if (FILE_VARIABLE.test(name)) return [context.files.read(literal(name))];
    if (name.startsWith('env:')) return [inheritedVariable(context, name.slice(4))];
    switch (name) {
      case 'null':
        return [];
      case 'true':
        return [literal('True')];
      case 'false':
        return [literal('False')];
      case 'home':
        return [homeFolder(context)];
      case 'pwd':
        return [asFile(currentFolder(context))];
      case 'profile':
        return [literal(`${homeFolder(context).text}/Documents/PowerShell/Microsoft.PowerShell_profile.ps1`)];
      case 'pid':
      case 'lastexitcode':
        return [SOME_NUMBER];
      default:
        return [unknown({ kind: 'variable', name })];
    }
  }
}
