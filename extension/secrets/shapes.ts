import { rules } from '@secretlint/secretlint-rule-preset-recommend';

export interface Span {
  start: number;
  end: number;
}

/** Shapes that secretlint lacks, or knows only at one exact length. */
const TOKEN = new RegExp(
  `(?<![A-Za-z0-9])(?:${[
    /sk-(?!learn)(?=[\w-]{0,80}[0-9A-Z])[\w-]{16,}/, // DeepSeek and OpenAI-compatible services
    /[sr]k_(?:live|test)_[A-Za-z0-9]{12,}/, // Stripe
    /(?:gh[pousr]|github_pat)_\w{16,}/,
    /(?:glpat|xox[abeprs])-[\w-]{12,}/,
    /(?:AKIA|ASIA)[A-Z0-9]{16,}/,
    /(?:AIza|ya29\.)[\w-]{30,}/, // Google
    /(?:hf_|hv[sb]\.)(?=[a-z]{0,80}[0-9A-Z])[A-Za-z0-9][\w-]{23,}/, // Hugging Face, Vault
    /pypi-AgE[\w-]{30,}/,
    /(?<![_-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/, // JSON Web Token
  ]
    .map(({ source }) => source)
    .join('|')})`,
  'g',
);

const LONG_WORD = /(?<![\w+/=.:-])[\w+/=.:-]{24,}/g;
const BASE64_LINE = /^[A-Za-z0-9+/=]{60,}$/;
const LONGEST_TOKEN = 2048;

const KEY_BEGIN = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_PIECE =
  /(?:[\s"',]|\\{1,2}[rn]|\+(?=[\s"'])){0,200}(?:(?<end>-----END [A-Z0-9 ]{1,50}-----)|(?:Proc-Type|DEK-Info): [\w,-]+|(?<body>\w[\w+/=-]*?(?=-----|[^\w+/=-]|$)|[+/=][\w+/=]*))/y;

/** Where a text holds tokens and private keys, by their shape alone. In order, without overlaps, in linear time. */
export function findCredentials(text: string): Span[] {
  const tokens = Array.from(text.matchAll(TOKEN), ({ index, 0: token }) => ({
    start: index,
    end: index + token.length,
  }));
  return mergeSpans(tokens.concat(vendorTokens(text), privateKeys(text)));
}

export function mergeSpans(spans: readonly Span[]): Span[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

/** secretlint sees only single words that could be a token, which keeps its patterns off the usual path and linear. */
function vendorTokens(text: string): Span[] {
  return Array.from(text.matchAll(LONG_WORD)).flatMap(({ index, 0: word }) =>
    /\d/.test(word) && !BASE64_LINE.test(word)
      ? lint(word.slice(0, LONGEST_TOKEN)).map(([start, end]) => ({ start: index + start, end: index + end }))
      : [],
  );
}

type Range = [start: number, end: number];
type Scanner = { file(source: { content: string }): void };

// These read files, need the text around a token, or let a comment switch the others off.
const UNSUITED_RULE = /-(gcp|aws|privatekey|basicauth|database-connection-string|filter-comments)$/;
const reported: Range[] = [];
let scanners: Scanner[] | undefined;

/** secretlint's own runner is asynchronous and built around files, but a rule is a plain function of a text. */
function lint(content: string): Range[] {
  const context = { createTranslator: () => () => '', report: ({ range }: { range: Range }) => reported.push(range) };
  scanners ??= rules
    .filter(({ meta }) => !UNSUITED_RULE.test(meta.id))
    .map((rule) => rule.create(context as never, {}) as Scanner);
  for (const scanner of scanners) scanner.file({ content });
  return reported.splice(0);
}

/** A key ends where its text stops looking like one, so a header cannot swallow the commands after it. */
function privateKeys(text: string): Span[] {
  const keys: Span[] = [];
  for (const { index: start, 0: header } of text.matchAll(KEY_BEGIN)) {
    let end: number | undefined;
    KEY_PIECE.lastIndex = start + header.length;
    for (let piece; (piece = KEY_PIECE.exec(text));) {
      const { body, end: footer } = piece.groups ?? {};
      if (body !== undefined && !/[A-Z0-9=]/.test(body)) break;
      if (body !== undefined || end !== undefined) end = KEY_PIECE.lastIndex;
      if (footer) break;
    }
    if (end !== undefined) keys.push({ start, end });
  }
  return keys;
}
