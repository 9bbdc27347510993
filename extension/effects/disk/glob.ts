import { Minimatch } from 'minimatch';
import { join, rootOf } from '../../common/paths';
import type { Disk } from './disk';

export interface GlobOptions {
  /** Wildcards match a leading dot too. */
  dot?: boolean;
  /** `**` crosses folders. */
  globstar?: boolean;
  nocase?: boolean;
}

const HAS_WILDCARD = /(?<!\\)(?:\\\\)*(?:[*?[]|[+@!]\()/;

/** A test of one file name against a shell pattern, in which a backslash quotes. */
export function nameMatcher(pattern: string, { dot = true, nocase }: GlobOptions = {}): (name: string) => boolean {
  const options = { dot, nocase, nobrace: true, nonegate: true, nocomment: true, noglobstar: true };
  const matcher = new Minimatch(pattern, { ...options, platform: 'linux' });
  return (name) => matcher.match(name);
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
      const isComplete = disk.walk(folder, ({ relative, entry }) => {
        if (!matches(entry.name)) return 'skip';
        next.push(below(prefix, relative));
        return crossesFolders ? undefined : 'skip';
      });
      if (!isComplete) return undefined;
    }
    found = next;
  }
  return found.filter((name) => (name.endsWith('/') ? entryAt(name)?.type === 'directory' : name && entryAt(name)));
}
