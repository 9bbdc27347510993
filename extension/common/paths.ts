// Paths are held in one form on every platform: absolute, with forward slashes, such as `/home/me` or `C:/Users/me`.

export type Platform = 'linux' | 'darwin' | 'win32';

/** `/`, `C:/` or `//server/share/`; empty for a relative path. */
export function rootOf(path: string): string {
  if (path[0] === '/') return (path[1] === '/' && /^\/\/[^/]+\/[^/]+\//.exec(`${path}/`)?.[0]) || '/';
  return /^[A-Za-z]:\//.test(path) ? path.slice(0, 3) : '';
}

export function isRoot(path: string): boolean {
  return path.length <= rootOf(path).length;
}

/** A path as Windows programs spell it, in the portable form. A relative path stays relative. */
export function fromWindows(path: string): string {
  return path
    .replaceAll('\\', '/')
    .replace(/^\/\/[?.]\/UNC\//i, '//')
    .replace(/^\/\/[?.]\/(?=[A-Za-z]:)/, '')
    .replace(/^([A-Za-z]):(?:\/|$)/, (_, drive: string) => `${drive.toUpperCase()}:/`);
}

export function toPortable(path: string, platform: Platform): string {
  return platform === 'win32' ? fromWindows(path) : path;
}

export function join(folder: string, name: string): string {
  return folder[folder.length - 1] === '/' ? folder + name : `${folder}/${name}`;
}

export function baseName(path: string): string {
  const trimmed = path.endsWith('/') ? withoutTrailingSlashes(path) : path;
  return trimmed.slice(trimmed.lastIndexOf('/') + 1);
}

export function withoutTrailingSlashes(path: string): string {
  let end = path.length;
  while (end > 1 && path[end - 1] === '/') end--;
  return path.slice(0, end);
}

/** The folder that holds an absolute path. A root is its own parent. */
export function parentOf(path: string): string {
  const root = rootOf(path);
  const slash = path.lastIndexOf('/');
  return slash < root.length ? root : path.slice(0, slash);
}

/** `path` made absolute against `base`, with `.` and `..` dropped as text, without a look at the disk. */
export function resolveText(base: string, path: string): string {
  const absolute = rootOf(path) ? path : join(base, path);
  const root = rootOf(absolute);
  const names: string[] = [];
  for (const name of absolute.slice(root.length).split('/')) {
    if (name === '..') names.pop();
    else if (name !== '' && name !== '.') names.push(name);
  }
  return root + names.join('/');
}

/** What follows a leading `~` that stands for home: nothing, or a separator and the rest. Otherwise undefined. */
export function afterTilde(path: string): string | undefined {
  return /^~($|[/\\])/.test(path) ? path.slice(1) : undefined;
}

/** The path with home in place of a leading `~`. */
export function expandTilde(path: string, home: string): string {
  const rest = afterTilde(path);
  if (rest === undefined) return path;
  return rest === '' ? home : join(home, rest.slice(1));
}

/** The form in which two spellings of one name are equal. */
export function foldCase(path: string, platform: Platform): string {
  return platform === 'linux' ? path : path.normalize('NFC').toLowerCase();
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string, platform: Platform): boolean {
  const inner = foldCase(path, platform);
  const outer = foldCase(folder, platform);
  const endsThere = inner.length === outer.length || inner[outer.length] === '/' || outer[outer.length - 1] === '/';
  return endsThere && inner.startsWith(outer);
}
