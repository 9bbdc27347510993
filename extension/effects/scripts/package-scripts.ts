import { parentOf } from '../../common/paths';
import type { Context } from '../core/context';
import { concat, derived, type Value } from '../core/value';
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

/** Follows the scripts of these names that a package has. */
export function runLifecycle(context: Context, { folder, manifest }: Package, names: readonly string[]): Value {
  const inner = context.with({ cwd: folder });
  return concat(names.map((name) => runEntry(inner, manifest.get('scripts').get(name))));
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
  const script = owner.manifest.get('scripts').get(name);
  return markingPrinted(context, () =>
    concat([hook('pre'), runEntry(context.with({ cwd: owner.folder }), script, args), hook('post')]),
  );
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
