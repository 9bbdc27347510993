import { applyEdits, modify, parse } from 'jsonc-parser';
import { parentOf } from '../../common/paths';
import { isRecord } from '../../common/values';
import type { Context } from '../core/context';
import { concat, derived, isKnown, literal, UNKNOWN, type Value, withText } from '../core/value';
import { nameMatcher } from '../disk/glob';
import { nearestPackage, type Package } from './packages';
import { markingPrinted } from '../core/script-boundary';
import { findUpwards, runCommand, withArguments } from './task-file';
import { type Field, openDocument } from './document';
import { withNames } from './task-names';

export function hasScript({ manifest }: Package, name: string): boolean {
  return manifest.get('scripts').get(name).text !== undefined;
}

/** The scripts whose names fit a glob. With `byParts`, `*` stops at a colon and only `**` crosses one. */
export function scriptsMatching({ manifest }: Package, glob: string, { byParts = false } = {}): string[] {
  const matches = nameMatcher(byParts ? glob.replace(/(?<!\*)\*(?!\*)/g, '*([!:])') : glob);
  return manifest.get('scripts').names.filter(matches);
}

/** Follows an entry of a JSON task file. Other entries of that file change often, and do not end a grant for this one. */
export function runEntry(context: Context, entry: Field, args: readonly Value[] = [], text = entry.text): Value {
  if (text === undefined) return derived();
  const language = context.trace.environment.platform === 'win32' ? 'cmd' : 'bash';
  const file = { ...entry.file, source: { ...entry.file.source, version: text } };
  return runCommand(context, { file, lines: entry.lines, command: withArguments(text, args, language), language });
}

/** Follows a script in its package's folder, with the variables that package managers give it. */
function runInPackage(context: Context, { folder, manifest }: Package, name: string, args?: readonly Value[]): Value {
  const script = manifest.get('scripts').get(name);
  if (!script.exists) return derived();
  const variables = new Map([
    ['npm_execpath', context.state.variables('npm_execpath') ?? pathOfManager('npm')],
    ['npm_lifecycle_event', literal(name)],
    ['INIT_CWD', literal(context.cwd ?? UNKNOWN)],
  ]);
  for (const key of ['name', 'version'])
    variables.set(`npm_package_${key}`, literal(manifest.get(key).text ?? UNKNOWN));
  for (const [key, value] of manifest.get('config').variables) variables.set(`npm_package_config_${key}`, value);
  return runEntry(context.with({ cwd: folder }).withVariables(variables), script, args);
}

/** Stands for `$npm_execpath`, which scripts run by itself or through `node`. */
export function pathOfManager(manager: string): Value {
  return literal(`/usr/lib/node_modules/.bin/${manager}`);
}

/** Follows the scripts of these names that a package has. */
export function runLifecycle(context: Context, owner: Package, names: readonly string[]): Value {
  return concat(names.map((name) => runInPackage(context, owner, name)));
}

/** Follows a script, with the `pre` and `post` scripts around it unless `hooks` is off. */
export function runPackageScript(
  context: Context,
  owner: Package,
  name: string,
  args: readonly Value[] = [],
  { hooks = true } = {},
): Value {
  if (!hasScript(owner, name)) return derived();
  const hook = (prefix: string): Value => runLifecycle(context, owner, hooks ? [prefix + name] : []);
  return markingPrinted(context, () => concat([hook('pre'), runInPackage(context, owner, name, args), hook('post')]));
}

/** `SCRIPT [ARGUMENT]…`, as `node --run` takes them. It runs no `pre` or `post` script. */
export function runBareScript(context: Context, [name = derived(), ...args]: readonly Value[]): Value {
  const owner = nearestPackage(context);
  return withNames(context, [name], () =>
    owner ? runPackageScript(context, owner, name.text, args, { hooks: false }) : derived(),
  );
}

export function runDenoTask(context: Context, words: readonly Value[]): Value {
  const [name = derived(), ...args] = words;
  const path = findUpwards(context, ['deno.json', 'deno.jsonc']);
  const task = openDocument(context, path)?.get('tasks').get(name.text);
  if (path === undefined || !task?.exists) return runBareScript(context, words);
  const command = task.text === undefined ? task.get('command') : task;
  return withNames(context, [name], () => runEntry(context.with({ cwd: parentOf(path) }), command, args));
}

/** `npm pkg set scripts.NAME=COMMAND` puts a line of the session's into the manifest. */
export function setScripts(context: Context, words: readonly Value[]): Value {
  const path = findUpwards(context, ['package.json']);
  for (const word of words) {
    const [, name, command] = /^scripts[.[]([^=\]]+)\]?=(.*)$/s.exec(word.text) ?? [];
    if (path === undefined || name === undefined) continue;
    context.files.edit(literal(path), (before) => {
      if (!isKnown(before) || !canTakeScript(parse(before.text)))
        return concat([before, withText(word, `"${name}": ${JSON.stringify(command)}`)], '\n');
      const edits = modify(before.text, ['scripts', name], command, { formattingOptions: { insertSpaces: true } });
      return withText(before, applyEdits(before.text, edits));
    });
  }
  return derived();
}

function canTakeScript(manifest: unknown): boolean {
  return isRecord(manifest) && (manifest.scripts === undefined || isRecord(manifest.scripts));
}
