import { findTokens, KEY_BEGIN } from '../shapes';
import { matchAt, matchesOf, type NamedSpan } from '../spans';
import { hasOnlyStockWords, isPlaceholder, looksRandom } from '../values';

const URL_SECRET =
  /:\/\/(?:([^\s/:@"'`<>]{0,100}):(?!\d{1,5}[/?#,])([^\s/"'`<>\\]{4,200})@(?=[\w[$])|([\w-]{20,200})@|(?:hooks\.slack\.com\/services\/\w+\/\w+|discord(?:app)?\.com\/api\/webhooks\/\d+)\/([\w-]{20,200})|api\.telegram\.org\/bot\d+:([\w-]{30,200}))/g;
const GO_PASSWORD = /@tcp\((?<=\w:([^\s:@"'`]{6,200})@tcp\()/g;
const REMOTE_HOST = /@(?!127\.|0\.0\.0\.0|host\.docker)[\w-]+\.\w/y;
const BASE64_AROUND = /^[A-Za-z0-9+/]{24}$/;

const KEY_END = /-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
/** Lines may be numbered, quoted or follow a file's name, and their breaks may be written `\n` or flattened to spaces. */
const KEY_LINE = /(?:(?<![A-Za-z0-9+/\\])|(?<=\\n))[A-Za-z0-9+/]{40,}={0,2}/g;
const LAST_KEY_LINE =
  /^[^]{0,200}?(?:(?<![A-Za-z0-9+/\\])|(?<=\\n))([A-Za-z0-9+/]{2,39}={0,2})(?:\\+r)?(?:\\+n|["',+ \r]*\n| )(?:[^\n]{0,200}?)-----END/d;
const LONGEST_KEY = 16_384;
const WIDEST_GAP = 300;

/** Tokens, private keys and passwords in URLs, unless they are examples. In a sample, a password must also look random. */
export function findByShape(text: string, { isSample }: { isSample: boolean }): NamedSpan[] {
  const isReal = ({ start, end }: NamedSpan): boolean => !isSample || looksRandom(text.slice(start, end));
  return [...tokensAndKeys(text), ...[...urlPasswords(text), ...goPasswords(text)].filter(isReal)];
}

/** Go's MySQL driver writes an address as `user:password@tcp(host)`. */
function goPasswords(text: string): NamedSpan[] {
  if (!text.includes('@tcp(')) return [];
  return Array.from(text.matchAll(GO_PASSWORD))
    .filter(([, password = '']) => !isPlaceholder(password) && !isStockPassword(password))
    .map(({ index, 1: password = '' }) => ({ start: index - password.length, end: index, name: 'URL_PASSWORD' }));
}

/** The same, without the passwords of a developer's own servers, which settings files are full of. */
export function findLiteralCredentials(text: string): NamedSpan[] {
  const isRemote = ({ start, end, name }: NamedSpan): boolean =>
    name !== 'URL_PASSWORD' ||
    (end - start >= 8 && /[\dA-Z]/.test(text.slice(start, end)) && matchAt(REMOTE_HOST, text, end) !== null);
  return [...tokensAndKeys(text), ...urlPasswords(text).filter(isRemote)];
}

function tokensAndKeys(text: string): NamedSpan[] {
  return [...findTokens(text).filter((span) => isRealToken(text, span)), ...privateKeyLines(text)];
}

function isRealToken(text: string, { start, end, name }: NamedSpan): boolean {
  const token = text.slice(start, end);
  if (isPlaceholder(token.slice(0, 64)) || /(.)\1{9}/.test(token.slice(0, 64))) return false;
  // Any four characters turn up in a long enough piece of base64.
  if (BASE64_AROUND.test(text.slice(Math.max(0, start - 24), start))) return false;
  if (name === 'AWS_ACCESS_KEY') return token.length === 20 && !/[a-z+/]/.test(text.charAt(end));
  const body = token.replace(/^[a-z]+[_.-]/, '');
  return looksRandom(body) || (body.match(/[A-Za-z0-9]{12,}/g) ?? []).some((run) => /\d/.test(run));
}

export function urlPasswords(text: string): NamedSpan[] {
  const spans: NamedSpan[] = [];
  for (const { index, 0: whole, 1: user, 2: password, 3: userToken, 4: webhook, 5: bot } of matchesOf(
    URL_SECRET,
    text,
  )) {
    const secret = password ?? userToken ?? webhook ?? bot ?? '';
    const isReal = password ? password !== user && !isStockPassword(password) : looksRandom(secret);
    if (!isReal || isPlaceholder(secret)) continue;
    const start = index + whole.lastIndexOf(secret);
    spans.push({ start, end: start + secret.length, name: password ? 'URL_PASSWORD' : 'URL_TOKEN' });
  }
  return spans;
}

function isStockPassword(password: string): boolean {
  return /^\d+$|[[\]{}]|^[a-z]+pass(?:word)?$/.test(password) || (password.length < 8 && hasOnlyStockWords(password));
}

/** The base64 lines after a key's header, and those before a footer whose header is out of view. */
function privateKeyLines(text: string): NamedSpan[] {
  if (!text.includes('PRIVATE KEY')) return [];
  const spans: NamedSpan[] = [];
  let done = 0;
  for (const { index, 0: header } of text.matchAll(KEY_BEGIN)) {
    if (index >= done) done = addKeyLines(text, index + header.length, spans);
  }
  const footer = matchAt(KEY_END, text, 0)?.index;
  if (footer !== undefined && footer < LONGEST_KEY && !text.slice(0, footer).includes('-----BEGIN')) {
    const first = matchAt(KEY_LINE, text.slice(0, footer), 0)?.index;
    if (first !== undefined) addKeyLines(text, first, spans);
  }
  return spans;
}

/** Returns where the key ends. */
function addKeyLines(text: string, from: number, spans: NamedSpan[]): number {
  const rest = text.slice(from, from + LONGEST_KEY);
  const footer = rest.indexOf('-----END');
  let position = 0;
  for (;;) {
    const near = rest.slice(position, footer < 0 ? undefined : footer);
    const start = near.slice(0, WIDEST_GAP).search(KEY_LINE);
    const line = start < 0 ? undefined : matchAt(KEY_LINE, near, start)?.[0];
    if (line === undefined) break;
    position += start + line.length;
    spans.push({ start: from + position - line.length, end: from + position, name: 'PRIVATE_KEY' });
  }
  const last = position > 0 && LAST_KEY_LINE.exec(rest.slice(position, position + WIDEST_GAP * 2))?.indices?.[1];
  if (last) spans.push({ start: from + position + last[0], end: from + position + last[1], name: 'PRIVATE_KEY' });
  return from + position;
}
