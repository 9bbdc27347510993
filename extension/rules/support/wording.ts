import type { Localized } from '../../common/localized';
import type { FileEffect, FileOperation } from '../../effects/core/effect';
import { display } from '../../effects/core/value';

const VERBS: Record<FileOperation, Localized> = {
  read: { en: 'Reads', zh: '读取' },
  copy: { en: 'Copies', zh: '复制' },
  search: { en: 'Searches', zh: '搜索' },
  list: { en: 'Lists', zh: '列出' },
  execute: { en: 'Loads', zh: '加载' },
  mention: { en: 'Hands a program', zh: '向程序传入' },
  create: { en: 'Creates', zh: '创建' },
  overwrite: { en: 'Overwrites', zh: '覆盖' },
  edit: { en: 'Edits', zh: '修改' },
  delete: { en: 'Deletes', zh: '删除' },
  empty: { en: 'Deletes everything in', zh: '清空' },
  move: { en: 'Moves', zh: '移动' },
  permissions: { en: 'Changes the permissions of', zh: '更改权限：' },
};

const FOLDER: Localized = { en: 'the folder ', zh: '文件夹' };
const NOTHING: Localized = { en: '', zh: '' };

interface Phrasing {
  /** Put before the path, with its trailing space in English: "the sensitive file ". */
  noun?: Localized;
  /** Put after the path, with its punctuation: ", outside the allowed folders". */
  remark?: Localized;
}

/** Such as "Deletes the folder docs". */
export function describeFileEffect(
  { operation, type }: FileEffect,
  shownPath: string,
  phrasing: Phrasing = {},
): Localized {
  const { noun = type === 'directory' ? FOLDER : NOTHING, remark = NOTHING } = phrasing;
  const verb = VERBS[operation];
  return { en: `${verb.en} ${noun.en}${shownPath}${remark.en}`, zh: `${verb.zh}${noun.zh} ${shownPath}${remark.zh}` };
}

const LONGEST_PIECE = 300;

/** A piece of a call, short enough for one message. It is cut between words, so that no secret loses its shape. */
export function cutBetweenWords(text: string): string {
  if (text.length <= LONGEST_PIECE) return display(text);
  return `${display(text.slice(0, Math.max(0, text.lastIndexOf(' ', LONGEST_PIECE))))} …`;
}
