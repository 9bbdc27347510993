import { type Document, isAlias, isMap, isNode, isScalar, isSeq, Lexer, type YAMLError } from 'yaml';
import type { Localized } from '../common/localized';
import { type Diagnostic, clipValue, MAX_ISSUES, type Span } from './issue';

export type SyntaxFault = Pick<Diagnostic, 'message' | 'span' | 'fix'>;

export const MAX_POLICY_BYTES = 1024 * 1024;
const MAX_COST = 16_000;
export const MAX_ALIASES = 1000;
const MAX_DEPTH = 64;

export const TOO_LARGE: Localized = { en: 'The file is larger than 1 MiB.', zh: '文件大于 1 MiB。' };
const TOO_MUCH: Localized = {
  en: 'The file holds too much to be read quickly. A policy has room for about 2,500 short entries.',
  zh: '文件内容过多，无法快速读取。一个策略大约可容纳 2500 个短条目。',
};
export const NOT_UTF8: Localized = {
  en: 'The file is not UTF-8 text. Save it as UTF-8.',
  zh: '文件不是 UTF-8 文本，请以 UTF-8 保存。',
};
export const ALIAS_BOMB: Localized = {
  en: `The aliases expand more than ${MAX_ALIASES} times, or merge something that is not a section.`,
  zh: `别名展开超过 ${MAX_ALIASES} 次，或合并了不是小节的内容。`,
};
const BACKSLASH: Localized = { en: 'Put text with a backslash in single quotes.', zh: '含反斜杠的文本请使用单引号。' };
const INDENTATION: Localized = {
  en: 'The indentation is wrong here or on the line next to it. The keys of one section, and the entries of one list, must start in the same column.',
  zh: '此行或相邻行的缩进有误。同一小节的键、同一列表的各项必须从同一列开始。',
};
const FENCE: Localized = { en: 'Remove this Markdown fence.', zh: '请删除此 Markdown 代码围栏。' };
const TOO_DEEP: Localized = {
  en: `The file is nested more than ${MAX_DEPTH} deep.`,
  zh: `文件嵌套超过 ${MAX_DEPTH} 层。`,
};

function lineAround(text: string, offset: number): { start: number; line: string } {
  const start = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
  const end = text.indexOf('\n', start);
  return { start, line: text.slice(start, end < 0 ? undefined : end) };
}

function replacing(span: Span, text: string, en: string, zh: string): SyntaxFault {
  return { message: { en, zh }, span, fix: { span, text } };
}

/** The usual slips of typing, which YAML reports as something else. */
export function explainLine(text: string, offset: number): SyntaxFault | undefined {
  const { start, line } = lineAround(text, offset);
  const indent = /^\s*/.exec(line)?.[0] ?? '';
  const indentSpan = [start, start + indent.length] as const;
  if (/[\t\u00a0\u3000]/.test(indent) && !text.trimStart().startsWith('{')) {
    const spaces = indent.replace(/[\t\u3000]/g, '  ').replace(/\s/g, ' ');
    return replacing(
      indentSpan,
      spaces,
      'Indent with plain spaces, not tabs or special spaces.',
      '请用普通空格缩进，不要用制表符或全角空格。',
    );
  }
  const [slip, key] = /^([A-Za-z]{2,})(?:： ?|:\u00a0|:(?=[^\s/]))/.exec(line.slice(indent.length)) ?? [];
  if (!slip || !key) return undefined;
  const span = [indentSpan[1] + key.length, indentSpan[1] + slip.length] as const;
  return replacing(span, ': ', 'Write a plain colon and a space after the key.', '键后面请写半角冒号和一个空格。');
}

/** Unquoted, `*.pem` is an alias and `!*.pem` is a tag. */
function unquoted(text: string, start: number): SyntaxFault {
  const word = /^(?:\{[^\s{}]*\}|\[[^\s[\]]*\]|[^\s,\]}])+/.exec(text.slice(start, start + 256))?.[0] ?? '';
  return replacing(
    [start, start + word.length],
    `'${word.replaceAll("'", "''")}'`,
    `Put a value that starts with ${word[0]} in quotes${word[0] === '*' ? ', or define its anchor above' : ''}.`,
    `以 ${word[0]} 开头的值需要加引号${word[0] === '*' ? '，或先在上方定义其锚点' : ''}。`,
  );
}

function libraryFault(text: string, { code, message, pos }: YAMLError): SyntaxFault {
  if (code === 'RESOURCE_EXHAUSTION') return { message: TOO_DEEP, span: pos };
  if (code === 'MULTIPLE_DOCS') {
    return {
      message: {
        en: 'A policy is one YAML document. Remove this "---".',
        zh: '策略只能是一个 YAML 文档，请删除此处的“---”。',
      },
      span: pos,
    };
  }
  if (code === 'BAD_DQ_ESCAPE') return { message: BACKSLASH, span: [pos[0], pos[0] + 2] };
  if (text[pos[0]] === '!' || text[pos[0]] === '*') return unquoted(text, pos[0]);
  if (/same column|^Implicit keys need to be on a single line/.test(message))
    return { message: INDENTATION, span: pos };
  // What follows a colon is text from the file.
  const cause = message.split(': ')[0];
  return { message: { en: `Invalid YAML: ${cause}.`, zh: `YAML 语法错误：${cause}。` }, span: pos };
}

function structureFaults(document: Document, text: string): SyntaxFault[] {
  const faults: SyntaxFault[] = [];
  const anchors = new Set<string>();
  let aliases = 0;

  function checkKeys(keys: readonly unknown[]): void {
    const seen = new Set<string>();
    for (const key of keys) {
      if (!isScalar(key) || !key.range || typeof key.value === 'symbol') continue;
      const name = String(key.value);
      const message = {
        en: `Duplicate key "${clipValue(name)}". Merge the two.`,
        zh: `重复的键“${clipValue(name)}”，请合并。`,
      };
      if (seen.has(name)) faults.push({ message, span: [key.range[0], key.range[1]] });
      seen.add(name);
    }
  }

  function check(node: unknown, depth: number): void {
    if (!isNode(node) || faults.length > MAX_ISSUES) return;
    const [start = 0, end = 0] = node.range ?? [];
    if (node.anchor) anchors.add(node.anchor);
    if (depth > MAX_DEPTH) {
      faults.push({ message: TOO_DEEP, span: [start, end] });
    } else if (isAlias(node)) {
      if (!anchors.has(node.source)) faults.push(unquoted(text, start));
      else if (++aliases === MAX_ALIASES) faults.push({ message: ALIAS_BOMB, span: [start, end] });
    } else if (isScalar(node)) {
      const source = text.slice(start, end);
      // YAML reads "build\x64" as buildd, and an entry that is indented too far as the rest of the one above it.
      if (node.type === 'QUOTE_DOUBLE' && /(?<!\\)\\(x[2-7]| )/.test(source))
        faults.push({ message: BACKSLASH, span: [start, end] });
      else if (node.type === 'PLAIN' && /\n\s*- /.test(source))
        faults.push({ message: INDENTATION, span: [start, end] });
    } else if (isSeq(node)) {
      for (const item of node.items) check(item, depth + 1);
    } else if (isMap(node)) {
      checkKeys(node.items.map(({ key }) => key));
      for (const { key, value } of node.items) for (const child of [key, value]) check(child, depth + 1);
    }
  }

  check(document.contents, 0);
  return faults;
}

/** What a token costs the parser, if a short one costs 1. Each bad escape is an error of its own. */
function costOf(token: string): number {
  if (token.startsWith('#') || token.trim() === '') return 0.3 + token.length / 256;
  return 1 + token.length / 32 + (token.startsWith('"') ? token.split('\\').length - 1 : 0);
}

/** Why a text is not even parsed. A megabyte of short tokens would stall the host for seconds. */
export function refusalOf(text: string): Localized | undefined {
  if (Buffer.byteLength(text) > MAX_POLICY_BYTES) return TOO_LARGE;
  if (text.includes('\0')) return NOT_UTF8;
  let cost = 0;
  for (const token of new Lexer().lex(text)) if ((cost += costOf(token)) > MAX_COST) return TOO_MUCH;
  return undefined;
}

/** What keeps a text from being plain data, in the order of the text. */
export function syntaxFaults(document: Document, text: string): SyntaxFault[] {
  const fence = /^```.*/m.exec(text);
  if (fence) return [{ message: FENCE, span: [fence.index, fence.index + fence[0].length] }];
  const unknownTags = document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED');
  const reported = [...document.errors, ...unknownTags].slice(0, MAX_ISSUES).map((error) => libraryFault(text, error));
  const faults = [...structureFaults(document, text), ...reported].sort((a, b) => a.span[0] - b.span[0]);
  // After a syntax error the parser has lost its place, so only slips that are certain are reported besides.
  const isCertain = ({ fix, span }: SyntaxFault): boolean =>
    fix !== undefined || explainLine(text, span[0]) !== undefined;
  return document.errors.length > 0 ? faults.filter((fault, index) => index === 0 || isCertain(fault)) : faults;
}
