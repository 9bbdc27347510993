import { braceExpand } from 'minimatch';
import { RE2JS } from 're2js';
import { parse as splitWords } from 'shell-quote';
import type { Localized } from '../common/localized';
import { ALL_BELOW, HOME_VARIABLE } from './anchor';
import { clipValue, nearest, withSuggestion } from './issue';

interface Fault {
  message: Localized;
  replacement?: string;
}

/** Says why an entry of a list cannot be used. */
export type EntryCheck = (entry: string) => Fault | undefined;

const MAX_PATTERN_LENGTH = 2048;
const MAX_COMPILE_COST = 30_000;
const MAX_GLOB_COST = 5000;
const MAX_ALTERNATIVES = 64;
const MAX_WILDCARDS = 3;
const MAX_GLOBSTARS = 4;

function fault(en: string, zh: string, meant?: string): Fault {
  return { message: withSuggestion({ en, zh }, meant), replacement: meant && JSON.stringify(meant) };
}

const TOO_LONG = fault(
  `It is longer than ${MAX_PATTERN_LENGTH} characters.`,
  `长度超过 ${MAX_PATTERN_LENGTH} 个字符。`,
);

/** About how long an expression takes to compile, in characters of a plain one. One short line can take seconds. */
function compileCost(pattern: string): number {
  const count = (part: RegExp): number => pattern.match(part)?.length ?? 0;
  let size = pattern.length;
  let groupRepeats = 1;
  for (const [, group, least, most] of pattern.matchAll(/(\)|\\E)?\{(\d{1,4})(?:,(\d{0,4}))?\}/g)) {
    const times = Math.max(1, Number(most || least));
    if (group) groupRepeats *= times;
    else size += times;
  }
  // To ignore case, the library visits every character of a range.
  const wideRanges = /\(\?[a-zA-Z]*i/.test(pattern) ? count(/-(\\x\{|\\?\P{ASCII})/gu) : 0;
  return size * Math.min(groupRepeats, 1000) + 500 * count(/\\p/gi) + 8000 * wideRanges;
}

/** The expressions of one policy share a budget. */
export function expressionCheck(): EntryCheck {
  let total = 0;
  return (pattern) => {
    if (pattern.length > MAX_PATTERN_LENGTH) return TOO_LONG;
    const cost = compileCost(pattern);
    if (total + cost > MAX_COMPILE_COST)
      return fault('The expressions are too large together.', '正则表达式的总规模过大。');
    total += cost;
    try {
      RE2JS.compile(pattern);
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
  if (/^~[a-z]/i.test(path))
    return fault('Write ~/ for your home, or the full path.', '请用 ~/ 表示你的主目录，或写出完整路径。');
  return /^\$\w|\$\{|[/\\]\$[A-Z]|%[A-Z_]{2,}%/.test(path.replace(HOME_VARIABLE, '~'))
    ? fault('No variable but $HOME is expanded.', '除 $HOME 外不会展开变量。')
    : undefined;
};

export const checkFolder: EntryCheck = (folder) =>
  checkPath(folder) ??
  (/[*?]|\{[^{}]*,/.test(folder.replace(ALL_BELOW, ''))
    ? fault('It must be a folder, not a glob.', '必须是文件夹，而不是 glob。')
    : undefined);

function isUnclosed(glob: string, open: string, close: string): boolean {
  const plain = glob.replace(/\\./g, '');
  return plain.lastIndexOf(open) > plain.lastIndexOf(close);
}

/** Globs are matched by backtracking, so each further wildcard in a name multiplies the cost. */
function matchCost(glob: string): number {
  const wildcards = Math.max(...glob.split('/').map((name) => name.split(/\*+/).length - 1), 1);
  const isTooMany = wildcards > MAX_WILDCARDS || glob.split('**').length > MAX_GLOBSTARS + 1;
  return isTooMany ? Infinity : Math.max(10 ** (wildcards - 1), glob.length / 50);
}

const checkGlobSyntax: EntryCheck = (glob) => {
  if (glob.startsWith('!')) return fault('"!" has no meaning here.', '“!”在此处没有意义。');
  if (/^\^|\$$|^\.\*\\\./.test(glob))
    return fault('It must be a glob, not a regular expression.', '必须是 glob，而不是正则表达式。');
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
    if (total > MAX_GLOB_COST) return fault('The globs are too many together.', 'glob 的总数过多。');
    const alternatives = braceExpand(glob, { braceExpandMax: MAX_ALTERNATIVES + 1 });
    const cost = alternatives.reduce((sum, alternative) => sum + matchCost(alternative), 0);
    const isUsable = alternatives.length <= MAX_ALTERNATIVES && cost < Infinity;
    total += isUsable ? cost : MAX_ALTERNATIVES;
    if (isUsable) return undefined;
    return fault(
      `It has more than ${MAX_ALTERNATIVES} alternatives, or more than ${MAX_WILDCARDS} wildcards in one name.`,
      `备选项超过 ${MAX_ALTERNATIVES} 个，或单个名称中的通配符超过 ${MAX_WILDCARDS} 个。`,
    );
  };
}

export const checkHost: EntryCheck = (host) => {
  if (host.length > MAX_PATTERN_LENGTH) return TOO_LONG;
  const name = host.replace(/^\*\./, '');
  if (host === '*' || (/^(\[[\da-f:.]+\]|(?!\.)[^\s/:@*?#,;]+)$/i.test(name) && URL.canParse(`http://${name}`)))
    return undefined;
  if (/^\.\w/.test(host)) return fault('Subdomains start with "*.".', '子域名应以“*.”开头。', `*${host}`);
  if (/^[\d.]+\/\d+$/.test(host)) return fault('Address ranges are not supported.', '不支持地址段。');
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
  if (/^\s*\w+=/.test(prefix))
    return fault('It must start with a program, not a variable.', '必须以程序开头，而不是变量。');
  try {
    const words = splitWords(prefix, (name) => `$${name}`);
    if (words.some((word) => typeof word !== 'string' && 'pattern' in word && word.pattern.includes('*'))) {
      return fault(
        'It has no wildcards: any further words match. For more, use rules.dangerousCommands.patterns.',
        '不支持通配符：其后的任何词都会匹配。如需更复杂的匹配，请使用 rules.dangerousCommands.patterns。',
        /^([^*]+) \*$/.exec(prefix)?.[1],
      );
    }
    const isPlain = words.every((word) => typeof word === 'string' || 'pattern' in word);
    return words.length > 0 && isPlain ? undefined : notPlain;
  } catch {
    return notPlain;
  }
};

export function idCheck(builtIns: { entryIds: readonly string[] } | undefined): EntryCheck {
  return (id) =>
    !builtIns || builtIns.entryIds.includes(id)
      ? undefined
      : fault(
          `No built-in entry has the id "${clipValue(id)}".`,
          `没有 ID 为“${clipValue(id)}”的内置条目。`,
          nearest(id, builtIns.entryIds),
        );
}
