import type { Localized } from '../common/localized';
import type { CardFile } from '../guard/approvals/card';
import type { AuditRecord } from '../guard/audit/record';

/** "1 file", "3 files". `chinese` is the measure word and noun. */
export function counted(count: number, english: string, chinese: string): Localized {
  const number = count.toLocaleString('en');
  return { en: `${number} ${english}${count === 1 ? '' : 's'}`, zh: `${number} ${chinese}` };
}

export function minutesText(minutes: number): Localized {
  return counted(minutes, 'minute', '分钟');
}

export function moreText(count: number): Localized {
  const number = count.toLocaleString('en');
  return { en: `and ${number} more`, zh: `另有 ${number} 项` };
}

/** `9:05`, never below `0:00`. */
export function countdownText(milliseconds: number): string {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

function bytesText(bytes: number): string {
  const units = ['B', 'KB', 'MB', 'GB', 'TB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}

/** A file's size, or how many files a folder holds. */
export function extentText({ size, contents }: CardFile): Localized | undefined {
  if (contents) {
    const { en, zh } = counted(contents.files, 'file', '个文件');
    return contents.exact ? { en, zh } : { en: `at least ${en}`, zh: `至少 ${zh}` };
  }
  return size === undefined ? undefined : { en: bytesText(size), zh: bytesText(size) };
}

/** Relative inside the workspace, so that a path outside it stands out. */
export function pathText(path: string, workspace: string): string {
  return path.startsWith(`${workspace}/`) ? path.slice(workspace.length + 1) : path;
}

/** With where it goes, if it is moved. */
export function fileText({ path, destination }: CardFile, workspace: string): string {
  return (destination ? [path, destination] : [path]).map((each) => pathText(each, workspace)).join(' → ');
}

export function truncate(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** The most telling first. A record may be of any tool, so these are ordinary words in any spelling. */
const TELLING_NAMES = [/^(file|notebook)[_-]?path$/i, /^path$/, /^command$/, /^code$/, /^url$/, /^pattern$/, /^text$/];

/** The one argument that says most about a call. */
export function subjectOf({ args }: Pick<AuditRecord, 'args'>): string {
  if (typeof args !== 'object' || args === null) return String(args ?? '');
  const values = Object.entries(args);
  const texts = values.filter(([, value]) => typeof value === 'string');
  const telling = TELLING_NAMES.map((pattern) => texts.find(([name]) => pattern.test(name))).find(Boolean)?.[1];
  const pairs = values.map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`);
  return telling ?? pairs.join(', ');
}
