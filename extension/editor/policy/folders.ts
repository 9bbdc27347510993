import { baseName } from '../../common/paths';
import { pick } from '../commands/pick';
import { windowFolders } from '../folders';

/** Asks only if there is a choice. */
export async function pickAmong(folders: readonly string[]): Promise<string | undefined> {
  if (folders.length <= 1) return folders[0];
  const options = folders.map((value) => ({ value, label: baseName(value), description: value }));
  return pick({ en: 'For which folder?', zh: '针对哪个文件夹？' }, options);
}

/** One of the window's folders, or home if it has none. */
export function pickWorkspace(home: string): Promise<string | undefined> {
  const folders = windowFolders();
  return pickAmong(folders.length > 0 ? folders : [home]);
}
