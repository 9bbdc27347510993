// The packages of a Node project, and the filters that pick among them.
import { Minimatch } from 'minimatch';
import { baseName, isWithin, join, parentOf, resolveText } from '../../common/paths';
import type { Context } from '../core/context';
import { literal } from '../core/value';
import { nameMatcher } from '../disk/glob';
import { type Field, openDocument } from './document';
import { findIn, findUpwards, foldersUpwards } from './task-file';

export interface Package {
  folder: string;
  name: string;
  manifest: Field;
}

interface Monorepo {
  root: Package;
  /** Without the root. */
  members: Package[];
}

const DEPENDENCY_KEYS = ['dependencies', 'devDependencies', 'optionalDependencies'];

export function packageAt(context: Context, path: string | undefined): Package | undefined {
  const manifest = openDocument(context, path);
  if (!manifest || path === undefined) return undefined;
  const folder = parentOf(path);
  return { folder, name: manifest.get('name').text ?? baseName(folder), manifest };
}

export function nearestPackage(context: Context): Package | undefined {
  return packageAt(context, findUpwards(context, ['package.json']));
}

/** The files called `name` in the folders that the globs match. A glob after `!` leaves folders out. */
export function manifestsUnder(context: Context, root: string, globs: readonly string[], name: string): string[] {
  const compile = (glob: string): Minimatch => new Minimatch(glob.replace(/^!?(\.\/)?|\/$/g, ''));
  const included = globs.filter((glob) => glob[0] !== '!').map(compile);
  const excluded = globs.filter((glob) => glob[0] === '!').map(compile);
  const folder = context.files.locate(literal(root))?.entry;
  const found: string[] = [];
  if (!folder) return found;
  const { disk } = context.trace;
  // Large repositories must not use up what the rest of the call may look at.
  disk.withBudgetFor('scripts', () =>
    disk.walk(
      folder,
      ({ relative, entry }) => {
        if (entry.type !== 'directory' || entry.name === 'node_modules') return 'skip';
        const matches = (glob: Minimatch): boolean => glob.match(relative);
        const path = included.some(matches) && !excluded.some(matches) && findIn(context, join(root, relative), [name]);
        if (path) found.push(path);
        return included.some((glob) => glob.match(`${relative}/`, true) && reachesBelow(glob, relative))
          ? undefined
          : 'skip';
      },
      { passesClosed: true },
    ),
  );
  return found;
}

function reachesBelow({ pattern }: Minimatch, relative: string): boolean {
  return pattern.includes('**') || pattern.split('/').length > relative.split('/').length;
}

/** The nearest package that lists others. Without one, the nearest package stands alone. */
export function findMonorepo(context: Context): Monorepo | undefined {
  for (const folder of foldersUpwards(context)) {
    const root = packageAt(context, findIn(context, folder, ['package.json']));
    if (!root) continue;
    const workspaces = root.manifest.get('workspaces');
    const listing = openDocument(context, findIn(context, folder, ['pnpm-workspace.yaml', 'lerna.json']));
    const globs = [workspaces, workspaces.get('packages'), listing?.get('packages')].flatMap((it) => it?.texts ?? []);
    if (globs.length === 0) continue;
    const paths = manifestsUnder(context, folder, globs, 'package.json');
    return { root, members: paths.flatMap((path) => packageAt(context, path) ?? []) };
  }
  const root = nearestPackage(context);
  return root && { root, members: [] };
}

export function dependenciesOf({ manifest }: Package, all: readonly Package[]): Package[] {
  const names = new Set(DEPENDENCY_KEYS.flatMap((key) => manifest.get(key).names));
  return all.filter(({ name }) => names.has(name));
}

/**
 * The packages that filters pick, in the syntax that pnpm and Turborepo share: a glob of names, a folder, `a...` with
 * its dependencies, `...a` with its dependents, and `!a` to leave out. Any package may have changed since `[a commit]`.
 */
export function pickPackages(context: Context, all: readonly Package[], filters: readonly string[]): Package[] {
  const pickedBy = (filter: string): Package[] => {
    const [, up, selector = '', down] = /^!?(\.\.\.\^?)?(.*?)(?:\[.*\])?(\^?\.\.\.)?$/s.exec(filter) ?? [];
    const named = all.filter(selectorTest(context, selector));
    const picked = new Set(named);
    for (const next of up ? picked : []) {
      context.trace.spend(all.length ** 2 / 64);
      for (const other of all) if (dependenciesOf(other, [next]).length > 0) picked.add(other);
    }
    for (const next of down ? picked : []) {
      context.trace.spend(all.length / 8);
      for (const other of dependenciesOf(next, all)) picked.add(other);
    }
    return [...picked].filter((it) => !(up ?? down)?.includes('^') || !named.includes(it));
  };
  const wanted = filters.filter((filter) => filter[0] !== '!');
  const unwanted = new Set(filters.filter((filter) => filter[0] === '!').flatMap(pickedBy));
  return [...new Set(wanted.length > 0 ? wanted.flatMap(pickedBy) : all)].filter((it) => !unwanted.has(it));
}

function selectorTest(context: Context, selector: string): (candidate: Package) => boolean {
  const { cwd = '/', trace } = context;
  if (selector === '') return () => true;
  const both = /^([^{]+)(\{[^,]*\})$/
    .exec(selector)
    ?.slice(1)
    .map((part) => selectorTest(context, part));
  if (both) return (candidate) => both.every((fits) => fits(candidate));
  const path = resolveText(cwd, selector.replace(/^\{([^,]*)\}$/, '$1'));
  const matchesName = nameMatcher(selector);
  const glob = new Minimatch(path.replace(/\/\*\*$/, '{,/**}'), { dot: true });
  const isPath = /^[.{]|^[^@].*\//.test(selector);
  return ({ name, folder }) =>
    isPath
      ? glob.match(folder) || (!selector.endsWith('.') && isWithin(folder, path, trace.disk.platform))
      : matchesName(name) || matchesName(name.replace(/^@[^/]*\//, '')) || [folder, parentOf(folder)].includes(path);
}
