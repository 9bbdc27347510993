// An entry that was mangled in typing or saving looks right, and matches nothing. Such a policy is invalid.
import type { Localized } from '../common/localized';
import { isObject } from '../common/values';
import type { Issue } from './issue';
import { type KeyPath } from './key-path';
import type { Setting } from './settings';

const ESCAPED: Localized = {
  en: 'This holds an invisible character, such as a no-break space. In double quotes a backslash makes one too, as in \\t, so use single quotes.',
  zh: '此处含有不可见字符，例如不换行空格。双引号中的反斜杠也会产生这类字符（如 \\t），请改用单引号。',
};
const CURLY: Localized = {
  en: 'These curly quotes would be part of the text. Use straight single quotes.',
  zh: '这些弯引号会成为文本的一部分，请改用半角单引号。',
};
const SEVERAL: Localized = {
  en: 'This seems to be several patterns in one. Give each its own entry in the list.',
  zh: '这似乎是写在一起的多个模式，请将每个模式写成列表中单独的一项。',
};
const PADDED: Localized = {
  en: 'This starts or ends with a space, so it would match nothing.',
  zh: '此处以空格开头或结尾，因此不会匹配任何内容。',
};

/** The texts of a setting that are compared with calls, each with its place. */
export function matchedTexts({ path, value }: Setting): [KeyPath, string][] {
  if (typeof value === 'string') return [[path, value]];
  if (path[0] !== 'customRules' || !isObject(value)) return [];
  return ['command', 'path', 'tool'].flatMap((field): [KeyPath, string][] =>
    typeof value[field] === 'string' ? [[[...path, field], value[field]]] : [],
  );
}

function faultIn(text: string, path: KeyPath): Localized | undefined {
  // A command or an expression may really hold tabs, line breaks and spaces.
  const isCommand = path[1] === 'dangerousCommands' || path.at(-1) === 'command';
  if (/[\p{Cc}\u00a0\u200b\u2028\u2029\ufeff]/u.test(isCommand ? text.replace(/[\t\n]/g, '') : text)) return ESCAPED;
  if (/^[“‘].*[”’]$/.test(text)) return CURLY;
  if (isCommand) return undefined;
  if (/(, |，|、|; ?)\*/.test(text.replace(/\{[^{}]*\}/g, ''))) return SEVERAL;
  return text === text.trim() ? undefined : PADDED;
}

export function mangledEntries(settings: readonly Setting[]): Issue[] {
  return settings.flatMap(matchedTexts).flatMap(([path, text]): Issue | Issue[] => {
    const message = faultIn(text, path);
    return message ? { severity: 'error', path, message } : [];
  });
}
