// Secrets that only their place in a list of settings gives away.
import { wordsOf } from '../names';
import type { NamedSpan } from '../spans';
import { isPlaceholder, looksRandom } from '../values';

/** A whole line that gives a name one long word. It is read from its end, where most lines fail at once. */
const LONG_SETTING =
  /\n(?<=\n[ \t\d]{0,40}(?:- |export )?["']?([A-Za-z][\w.-]{0,60})["']?(?::| {0,20}=>?) {0,40}["']?([\w+/-]{24,200}={0,2})(["']?[,;]?\r?)\n)/g;
/** Redis puts no sign before a password. */
const DIRECTIVE = /(requirepass|masterauth)(?<=\n[ \t\d]{0,40}\w{10,11}) {1,20}"?([^\s"]{4,200})/g;
/** Under these words a random value is public: it identifies or verifies something. */
const IDENTIFIES =
  /^(?:\w*ids?|sid|hash|sha|md|digest|checksum|integrity|fingerprint|thumbprint|etag|rev|revision|commit|ref|version|names?|public|publishable|pub|site|verification|ca|cert|certificate|crt|address|account|project|tenant|bucket|folder|sheet|channel|price|plan|product|template|model|image|pin|pins|alphabet|chars|charset|characters|url|uri|path)$/;

/** Keys under a name that does not tell, as in `MAILER = "…"`, and passwords that follow a directive without a sign. */
export function findBySetting(text: string): NamedSpan[] {
  const spans: NamedSpan[] = [];
  const addKeys = (part: string, offset: number): void => {
    for (const { index, 1: name = '', 2: key = '', 3: closing = '' } of part.matchAll(LONG_SETTING)) {
      const end = offset + index - closing.length;
      if (isLikeKey(key) && !wordsOf(name).some((word) => IDENTIFIES.test(word)))
        spans.push({ start: end - key.length, end, name });
    }
  };
  const lastLine = Math.max(0, text.lastIndexOf('\n'));
  addKeys(text, 0);
  addKeys(`${text.slice(lastLine)}\n`, lastLine);
  // Looking for a rare letter first is ten times as fast as the pattern.
  if (!text.includes('quirepass') && !text.includes('masterauth')) return spans;
  for (const { index, 0: whole, 1: name = '', 2: password = '' } of text.matchAll(DIRECTIVE)) {
    const end = index + whole.length;
    if (!isPlaceholder(password)) spans.push({ start: end - password.length, end, name });
  }
  return spans;
}

/** Hashes and ids are mostly in one case. The ids that are not often start with their kind, as `price_…` and `pk_live_…` do. */
function isLikeKey(value: string): boolean {
  const isMixed = /[a-z]/.test(value) && /[A-Z]/.test(value) && /\d/.test(value);
  return isMixed && !/^(?:[a-z]{2,8}_|sha\d+[-/]|\/)/.test(value) && looksRandom(value) && !isPlaceholder(value);
}
