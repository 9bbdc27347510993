import { braceExpand } from 'minimatch';
import { RE2JS } from 're2js';
import { parse as splitWords } from 'shell-quote';
import type { Localized } from '../common/localized';
import { excerpt, nearest, withSuggestion } from './issue';

interface Fault {
  message: Localized;
  replacement?: string;
}

/** Says why an entry of a list cannot be used. */
export type EntryCheck = (entry: string) => Fault | undefined;

const MAX_PATTERN_LENGTH = 2048;
const MAX_PROGRAM_SIZE = 500_000;
const MAX_GLOBS = 50_000;
const MAX_ALTERNATIVES = 64;
const MAX_WILDCARDS = 4;

function fault(en: string, zh: string, meant?: string): Fault {
  return { message: withSuggestion({ en, zh }, meant), replacement: meant && JSON.stringify(meant) };
}

const TOO_LONG = fault(
  `It is longer than ${MAX_PATTERN_LENGTH} characters.`,
  `长度超过 ${MAX_PATTERN_LENGTH} 个字符。`,
);

/** The expressions of one policy share a budget, because a short one such as `a{1000}` compiles to a large program. */
export function expressionCheck(): EntryCheck {
  let programSize = 0;
  return (pattern) => {
    if (pattern.length > MAX_PATTERN_LENGTH) return TOO_LONG;
    if (programSize > MAX_PROGRAM_SIZE)
      return fault('The expressions are too large together.', '正则表达式的总规模过大。');
    try {
      programSize += RE2JS.compile(pattern).programSize();
      return undefined;
    } catch (error) {
      if (/\(\?<?[=!]|\\[1-9]/.test(pattern)) {
        return fault('RE2 has no lookaround and no backreferences.', 'RE2 不支持环视和反向引用。');
      }
      const cause = /^(?:error parsing regexp: )?([^:]*)/.exec((error as Error).message)?.[1];
      return fault(`It is not a valid regular expression: ${cause}.`, `不是有效的正则表达式：${cause}。`);
    }
  };
}

const checkPath: EntryCheck = (path) => {
  if (path.length > MAX_PATTERN_LENGTH) return TOO_LONG;
  if (path.includes('\0')) return fault('It holds a NUL character.', '包含 NUL 字符。');
  const home = /^(\$HOME|\$\{HOME\}|%USERPROFILE%)(?=[/\\]|$)/.exec(path)?.[0];
  if (!home && !/^(\$[\w{]|%\w+%)/.test(path)) return undefined;
  return fault('Variables are not expanded.', '不会展开变量。', home && `~${path.slice(home.length)}`);
};

export const checkFolder: EntryCheck = (folder) =>
  folder.replace(/[/\\]\*\*?$/, '').includes('*')
    ? fault('It must be a folder, not a glob.', '必须是文件夹，而不是 glob。')
    : checkPath(folder);

function isUnclosed(glob: string, open: string, close: string): boolean {
  const plain = glob.replace(/\\./g, '');
  return plain.lastIndexOf(open) > plain.lastIndexOf(close);
}

/** Globs are matched by backtracking, which many wildcards make slow. */
function hasManyWildcards(glob: string): boolean {
  const isMany = (parts: string[]): boolean => parts.length > MAX_WILDCARDS + 1;
  return isMany(glob.split('**')) || glob.split('/').some((name) => isMany(name.split(/\*+/)));
}

const checkGlobSyntax: EntryCheck = (glob) => {
  if (glob.startsWith('!')) return fault('"!" has no meaning here.', '“!”在此处没有意义。');
  if (isUnclosed(glob, '[', ']') || isUnclosed(glob, '{', '}'))
    return fault('A bracket is not closed.', '括号未闭合。');
  return /[?*+@!]\(/.test(glob)
    ? fault('Write {a,b} in place of an extended glob.', '请用 {a,b} 代替扩展 glob。')
    : undefined;
};

/** The globs of one policy share a budget too, because braces multiply them. */
export function globCheck(): EntryCheck {
  let total = 0;
  return (glob) => {
    const simpleFault = checkPath(glob) ?? checkGlobSyntax(glob);
    if (simpleFault) return simpleFault;
    if (total > MAX_GLOBS) return fault('The globs are too many together.', 'glob 的总数过多。');
    const alternatives = braceExpand(glob, { braceExpandMax: MAX_ALTERNATIVES + 1 });
    total += alternatives.length;
    if (alternatives.length <= MAX_ALTERNATIVES && !alternatives.some(hasManyWildcards)) return undefined;
    return fault(
      `It has more than ${MAX_ALTERNATIVES} alternatives, or more than ${MAX_WILDCARDS} wildcards in one name.`,
      `备选项超过 ${MAX_ALTERNATIVES} 个，或单个名称中的通配符超过 ${MAX_WILDCARDS} 个。`,
    );
  };
}

export const checkHost: EntryCheck = (host) => {
  const name = host.replace(/^\*\./, '');
  if (host === '*' || (/^(\[[\da-f:.]+\]|[^\s/:@*?#]+)$/i.test(name) && URL.canParse(`http://${name}`)))
    return undefined;
  const url = host.includes('://') ? host : `http://${host}`;
  const meant = URL.canParse(url) ? new URL(url).hostname : host;
  return fault(
    'It must be a host name, without scheme, port or path.',
    '必须是主机名，不含协议、端口或路径。',
    meant !== host && meant ? meant : undefined,
  );
};

export const checkCommandPrefix: EntryCheck = (prefix) => {
  if (prefix.length > MAX_PATTERN_LENGTH) return TOO_LONG;
  const notPlain = fault(
    'It must be the first words of one command, without |, ;, && or a redirect.',
    '必须是单条命令开头的若干个词，不含 |、;、&& 或重定向。',
  );
  try {
    const words = splitWords(prefix, (name) => `$${name}`);
    const isPlain = words.every((word) => typeof word === 'string' || ('op' in word && word.op === 'glob'));
    return words.length > 0 && isPlain ? undefined : notPlain;
  } catch {
    return notPlain;
  }
};

export function idCheck(ids: readonly string[] | undefined): EntryCheck {
  return (id) =>
    !ids || ids.includes(id)
      ? undefined
      : fault(
          `No built-in entry has the id "${excerpt(id)}".`,
          `没有 ID 为“${excerpt(id)}”的内置条目。`,
          nearest(id, ids),
        );
}
