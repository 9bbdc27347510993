import { join, rootOf } from '../../common/paths';
import { LimitExceeded } from '../core/limits';
import type { Disk } from './disk';
import { Pattern } from './pattern';

export interface GlobOptions {
  /** Wildcards match a leading dot too. */
  dot?: boolean;
  /** `**` crosses folders. */
  globstar?: boolean;
  nocase?: boolean;
}

const HAS_WILDCARD = /(?<!\\)(?:\\\\)*(?:[*?[]|[+@!]\()/;
const ASKS_FOR_DOT = /^(?:\\?\.|[@+?*]\((?:[^)]*\|)?\\?\.)/;

/** A test of one file name against a shell pattern, in which a backslash quotes. */
export function nameMatcher(pattern: string, { dot = true, nocase }: GlobOptions = {}): (name: string) => boolean {
  const fold = (text: string): string => (nocase ? text.toLowerCase() : text);
  const findsHidden = dot || ASKS_FOR_DOT.test(pattern);
  // Each name earns steps in proportion to its length, so only a pattern that is made to explode runs out.
  let steps = 10_000 + pattern.length;
  const compiled = new Pattern(fold(pattern), {
    spend(used) {
      if ((steps -= used) < 0) throw new LimitExceeded('work');
    },
  });
  return (name) => {
    steps += 32 + 2 * name.length;
    return (findsHidden || name[0] !== '.') && compiled.matches(fold(name));
  };
}

/** The names that a shell pattern matches, spelled as the pattern spells them; undefined past the disk budget. */
export function expandGlob(disk: Disk, cwd: string, pattern: string, options: GlobOptions): string[] | undefined {
  const root = rootOf(pattern);
  const entryAt = (name: string): ReturnType<Disk['locate']>['entry'] =>
    disk.locate(root ? name : join(cwd, name), false).entry;
  const below = (prefix: string, name: string): string => (prefix === '' ? name : join(prefix, name));
  const segments = pattern.slice(root.length).split('/');
  let found = [root];
  for (const [index, segment] of segments.entries()) {
    if (!HAS_WILDCARD.test(segment)) {
      found = found.map((prefix) => below(prefix, segment.replace(/\\(.)/g, '$1')));
      continue;
    }
    const crossesFolders = segment === '**' && options.globstar;
    const matches = nameMatcher(segment, { dot: options.dot ?? false, nocase: options.nocase });
    const next: string[] = [];
    for (const prefix of found) {
      const folder = entryAt(below(prefix, '.'));
      if (folder?.type !== 'directory') continue;
      if (crossesFolders && index < segments.length - 1) next.push(prefix);
      const isComplete = disk.walk(
        folder,
        ({ relative, entry }) => {
          if (!matches(entry.name)) return 'skip';
          next.push(below(prefix, relative));
          return crossesFolders ? undefined : 'skip';
        },
        { passesClosed: true },
      );
      if (!isComplete) return undefined;
    }
    found = next;
  }
  return found.filter((name) => (name.endsWith('/') ? entryAt(name)?.type === 'directory' : name && entryAt(name)));
}
