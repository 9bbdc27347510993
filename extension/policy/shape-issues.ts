import type * as z from 'zod/mini';
import type { Localized } from '../common/localized';
import { clipValue, type Issue, MAX_ISSUES, nearest, withSuggestion } from './issue';
import { type KeyPath, keyOf } from './key-path';
import { choicesAt, keysAt, sectionsWith, typeAt } from './schema-lookup';

// Messages never repeat a value: a project file may be a link to a secret, and the model is shown its errors.

const SECTION = { en: 'a section of "key: value" lines', zh: '由“键: 值”组成的小节' };
const TYPES: Record<string, Localized> = {
  string: { en: 'text; put it in quotes', zh: '文本，请加上引号' },
  number: { en: 'a number', zh: '数字' },
  int: { en: 'a whole number', zh: '整数' },
  array: { en: 'a list', zh: '列表' },
};

/** What other tools call our decisions. */
const SYNONYMS = [
  ['reject', 'deny', 'block', 'forbid'],
  ['approve', 'ask', 'prompt', 'confirm'],
];

function unknownKey(section: KeyPath, key: string): Issue {
  const [home, ...otherHomes] = sectionsWith(key);
  const unknown = { en: `Unknown key "${clipValue(key)}".`, zh: `未知的键“${clipValue(key)}”。` };
  const issue = { severity: 'error', path: [...section, key], onKey: true } as const;
  const replacement = nearest(key, keysAt(section));
  if (replacement) return { ...issue, message: withSuggestion(unknown, replacement), replacement };
  const place = home && otherHomes.length === 0 ? keyOf(home) : undefined;
  const known = keysAt(section).join(', ');
  const hint =
    place === undefined
      ? { en: `The keys here are ${known}.`, zh: `此处可用的键：${known}。` }
      : {
          en: `It belongs ${place ? `under ${place}` : 'at the top level'}.`,
          zh: `它应位于${place ? ` ${place} 之下` : '顶层'}。`,
        };
  return { ...issue, message: { en: `${unknown.en} ${hint.en}`, zh: unknown.zh + hint.zh } };
}

function expectation(issue: z.core.$ZodIssue, value: unknown): Localized {
  const path = issue.path as KeyPath;
  const choices = choicesAt(path).map(String);
  if (choices.length > 0) return { en: choices.join(' or '), zh: ` ${choices.join(' 或 ')}` };
  if (issue.code === 'too_big' && typeof value === 'string')
    return { en: `at most ${issue.maximum} characters long`, zh: `不超过 ${issue.maximum} 个字符的文本` };
  if (issue.code === 'too_big') return { en: `at most ${issue.maximum}`, zh: `不大于 ${issue.maximum} 的数` };
  if (issue.code === 'too_small' && typeof value === 'number') return { en: 'greater than 0', zh: '大于 0 的数' };
  if (value === null && path[1] === 'pathWhitelist')
    return { en: 'a folder; write ~/ for home', zh: '文件夹，主目录请写作 ~/' };
  if (issue.code === 'too_small' || (value === null && typeAt(path) === 'string'))
    return { en: 'filled in or removed', zh: '非空值，否则请删除' };
  return (issue.code === 'invalid_type' && TYPES[issue.expected]) || SECTION;
}

/** A complaint of zod in our own words. */
export function shapeIssues(issue: z.core.$ZodIssue, value: unknown): Issue[] {
  const path = issue.path as KeyPath;
  if (issue.code === 'unrecognized_keys') return issue.keys.slice(0, MAX_ISSUES).map((key) => unknownKey(path, key));
  const key = clipValue(keyOf(path));
  const subject =
    typeof path.at(-1) === 'number'
      ? { en: `Each entry of ${key}`, zh: `${key} 的每一项` }
      : { en: key || 'A policy', zh: key ? `${key} ` : '策略' };
  const { en, zh } = expectation(issue, value);
  const message =
    value === undefined
      ? { en: `${subject.en} is missing. It must be ${en}.`, zh: `缺少 ${subject.zh}，其值必须是${zh}。` }
      : { en: `${subject.en} must be ${en}.`, zh: `${subject.zh}必须是${zh}。` };
  const replacement = typeof value === 'string' ? nearest(value, choicesAt(path).map(String)) : undefined;
  return [{ severity: 'error', path, message: withSuggestion(message, replacement), replacement }];
}

/** What a value such as `Strict`, `"120"`, `yes` or a lone list entry can only mean. */
export function obviousMeaning(value: unknown, path: KeyPath): unknown {
  if (typeof value !== 'string') return undefined;
  const word = value.normalize('NFKC').trim().toLowerCase();
  switch (typeAt(path)) {
    case 'boolean':
      return /^(true|yes|on)$/.test(word) || (/^(false|no|off)$/.test(word) ? false : undefined);
    case 'number':
      return /^\d{1,9}$/.test(word) ? Number(word) : undefined;
    case 'array':
      // With a comma or a dash it may be a mistyped list of several.
      return typeAt([...path, 0]) === 'object' || /,|^-/.test(value) ? undefined : [value];
    default: {
      const words = SYNONYMS.find((group) => group.includes(word)) ?? [word];
      return choicesAt(path).find((choice) => words.includes(String(choice)));
    }
  }
}
