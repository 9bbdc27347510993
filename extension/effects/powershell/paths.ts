import { baseName, fromWindows, join } from '../../common/paths';
import { absolute, expandHome, MAX_LISTED, NO_SUCH_FILE } from '../code/paths';
import type { Context } from '../core/context';
import { literal, UNKNOWN, type Value, withText } from '../core/value';
import type { Invocation } from './cmdlet';
import { allOptions, asFile, entryOf, FILE, type Item, SCRIPT_BLOCK } from './items';
import { isLike } from './operators';

/** The parameters that `pathsOf` reads. */
export const PATH_PARAMETERS = 'Path= LiteralPath|PSPath|LP= Filter= Include= Exclude= Force';
export const ON_PATHS = { parameters: PATH_PARAMETERS, positional: 'Path' };

const PROVIDER = /^(?:[\w.]+\\)?(env|hk[a-z]{1,2}|registry|variable|function|alias|cert|wsman):+[\\/]?/i;
const MAX_VISITED = 5000;
const MAX_PATTERN_LENGTH = 4096;

/** For a path that is not a file's, such as `Env:PATH` or `HKLM:\Software`: its drive in lower case, and the rest. */
export function providerOf({ text }: Value): { drive: string; rest: string } | undefined {
  const [whole, drive] = PROVIDER.exec(text) ?? [];
  return whole && drive ? { drive: drive.toLowerCase(), rest: text.slice(whole.length) } : undefined;
}

/** The name under which `Variables` keeps what a path such as `Env:PATH` or `Function:f` stands for. */
export function variableAt(path: Value): string | undefined {
  const { drive = '', rest = '' } = providerOf(path) ?? {};
  return /^(env|function|alias|variable)$/.test(drive) ? `${drive}:${rest.toLowerCase()}` : undefined;
}

/** A parameter's value as a path. */
export function pathIn(call: Invocation, name: string): Value {
  return filePath(call.context, call.value(name));
}

/** With `~` and PowerShell's own prefixes resolved. */
export function filePath(context: Context, name: Value): Value {
  const text = name.text
    .replace(/^(?:[\w.]+\\)?FileSystem::/i, '')
    .replace(/::\$DATA$/i, '')
    .replace(/^temp:[\\/]?/i, () => `${context.trace.environment.tempFolder}/`);
  return expandHome(context, { ...name, text: fromWindows(text) });
}

/** What a pattern with wildcards matches. If that cannot be listed, a name with unknown pieces stands for it. */
export function expandWildcards(context: Context, pattern: Value, showsHidden: boolean): Value[] {
  if (pattern.text.length > MAX_PATTERN_LENGTH || !/[*?]|\[[^[]+\]/.test(pattern.text)) return [pattern];
  const found = context.files.glob(pattern.text.replace(/(^|\/)\*\.\*$/, '$1*'), { dot: true, nocase: true });
  if (!found) return [withText(pattern, pattern.text.replace(/[*?]+/g, UNKNOWN))];
  const everythingIn = /^(|.*\/)\*(?:\.\*)?$/.exec(pattern.text)?.[1];
  const isAsked = baseName(pattern.text)[0] === '.';
  const names = found.filter((name) => showsHidden || isAsked || !isHidden(context, baseName(name)));
  if (everythingIn === undefined || /[*?]/.test(everythingIn)) return names.map(literal);
  // Even where nothing is seen, as on a drive of another machine, the folder is emptied.
  return (names.length > 0 ? names : [pattern.text]).map((name) => ({
    ...literal(name),
    everythingIn: everythingIn || '.',
  }));
}

function isHidden({ trace }: Context, name: string): boolean {
  return trace.environment.platform === 'win32' ? name === '.git' : name[0] === '.';
}

export function isNarrowed(call: Invocation): boolean {
  return ['filter', 'include', 'exclude'].some(
    (name) => call.has(name) && !/^\*(\.\*)?$/.test(name === 'exclude' ? '' : call.value(name).text),
  );
}

/** Whether a name passes -Filter, -Include and -Exclude. */
export function passes(call: Invocation, name: string): boolean {
  const fits = ({ text }: Item): boolean => text === '*.*' || isLike(name, text.replace(/[\uFFFE\uFFFF]/g, '*'));
  const excludes = (item: Item): boolean => !item.text.includes(UNKNOWN) && fits(item);
  return (
    name.includes(UNKNOWN) ||
    (['filter', 'include'].every((it) => !call.has(it) || call.items(it).some(fits)) &&
      !call.items('exclude').some(excludes))
  );
}

/** The paths that -Path, -LiteralPath or the pipeline name, with wildcards expanded. */
export function namedPaths(call: Invocation): Item[] {
  const { context } = call;
  const isLiteral = call.has('literalpath');
  return allOptions(isLiteral ? call.items('literalpath') : call.piped('path')).flatMap((item) => {
    if (item.type === SCRIPT_BLOCK) return (call.input ?? []).flatMap((input) => call.shell.runOn(item, input));
    if (item.type === FILE || providerOf(item)) return [item];
    const path = filePath(context, entryOf(item, 'path')?.[0] ?? item);
    return isLiteral ? [path] : expandWildcards(context, path, call.has('force'));
  });
}

/** The same, as far as they pass the filters. */
export function pathsOf(call: Invocation): Item[] {
  const paths = namedPaths(call);
  if (!isNarrowed(call)) return paths;
  return paths.filter(({ text }) => passes(call, baseName(text))).map((path) => ({ ...path, everythingIn: undefined }));
}

/** What a folder holds, as `Get-ChildItem` lists it. */
export function childrenOf(call: Invocation, folder: Value, recurses: boolean): Item[] {
  const { context } = call;
  const location = context.files.locate(folder);
  const texts = (name: string): string[] => call.items(name).map(({ text }) => text);
  const include = [...texts('filter'), ...texts('include')];
  const skipsHidden = !call.has('force') && context.trace.environment.platform !== 'win32';
  const foundIn = recurses
    ? {
        folder: folder.text,
        filter: { ...(include.length > 0 && { include }), exclude: texts('exclude'), skipsHidden },
      }
    : undefined;
  const everythingIn = isNarrowed(call) || call.has('file') ? undefined : folder.text;
  const base = absolute(context, [folder]).text;
  const child = (relative: string): Item =>
    call.has('name') ? literal(relative) : { ...asFile(literal(join(base, relative))), foundIn, everythingIn };
  if (!location) return [child(UNKNOWN)];
  // What cannot be seen, such as a drive of another machine, may still hold something.
  if (!location.entry || (location.entry.backing === undefined && !location.entry.fresh))
    return [child(NO_SUCH_FILE.text)];
  const found: Item[] = [];
  let visited = 0;
  const isWithinBudget = context.trace.disk.walk(location.entry, ({ relative, entry }) => {
    if (++visited > MAX_VISITED || found.length > MAX_LISTED) return 'stop';
    if (!call.has('force') && !call.has('hidden') && isHidden(context, entry.name)) return 'skip';
    if (!call.has(entry.type === 'directory' ? 'file' : 'directory') && passes(call, entry.name))
      found.push(child(relative));
    return recurses ? undefined : 'skip';
  });
  return isWithinBudget && visited <= MAX_VISITED && found.length <= MAX_LISTED ? found : [child(UNKNOWN)];
}
