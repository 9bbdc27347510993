import { escapeRegExp } from 'es-toolkit';
import { memoize } from '../../common/memoize';
import { baseName } from '../../common/paths';
import { lineEnd, matchAt, type NamedSpan, nextLine } from '../spans';
import { looksRandom } from '../values';
import type { ResultFiles } from './result-files';

/** What may stand before a file's name: the number from `cat -n` or a second `grep -n`. */
const LINE_NUMBER = / *\d+(?:[:\t-] ?| +)/y;
/** Only a line that starts with something like a path is looked at, or in a search with the start of any name. */
const PATH_START = /[\w~^@:-]{0,100}[./\\][\w./\\~@-]{0,300}?[:-]/.source;
const PATH_AT_START = linesStartingWith([PATH_START]);
/** After the file's name, a matching line has a colon and a context line a hyphen. */
const AFTER_NAME = /[:\0-]/g;
const POSITION = /(?:\d+[:-]){0,2}/y;
const NUMBERED_LINE = /\d+[:-]/y;
const LONGEST_NAME = 512;
const MOST_GUESSES = 32;

/** A diff's lines may be numbered, or drawn behind `git log --graph`. Looking for the rare words first is twice as fast. */
const DIFF_HEADER =
  /(?:--- |diff )(?<=\n((?: *\d+\t)?[|\\/* ]{0,40})(?:--- |diff ))(?:(?<=- )([^\n]+)\n[^\n]{0,40}?\+\+\+ ([^\n]+)|(?<=f )(?:-\w+ )+\S+ (\S+)(?=\r?\n\d))/g;
const GUTTER = /(?: *\d+\t)?/y;
const HUNK_HEADER = /@@+ -\d+(?:,(\d+))? (?:-[\d,]+ )*\+\d+(?:,(\d+))? @@+ ?/y;
const WORD_CHANGE = /\{\+|\[-/;

const SETTING = /[ \t]*(?:# ?)?(?:export |- )?["']?([A-Za-z_][\w.-]{0,63})["']?[ \t]*(?:=(?!=)|:(?=[ "]))[ \t]*/y;

/** The lines of search results and diffs that come from sensitive files. `text` starts with a line break. */
export function findByOrigin(text: string, files: ResultFiles): NamedSpan[] {
  return [...searchLines(text, files), ...diffLines(text, files)];
}

/** One line of a sensitive file. A setting keeps its name, which is all that the model may know of it. */
export function secretOfLine(text: string, start: number, end: number, file: string): NamedSpan[] {
  const line = text.slice(start, end).trimEnd();
  if (/^[\s{}[\],]*$/.test(line)) return [];
  const [lead = '', name] = matchAt(SETTING, line, 0) ?? [];
  // A line of base64 may end in `=` too.
  const isSetting = name !== undefined && !looksRandom(name) && (lead !== line || /^[A-Z_]+$|_/.test(name));
  if (!isSetting) return [{ start, end: start + line.length, name: baseName(file) }];
  return lead === line ? [] : [{ start: start + lead.length, end: start + line.length, name }];
}

function linesStartingWith(starts: readonly string[]): RegExp {
  return new RegExp(`\\n(?=(?: *\\d+[:\\t-] ?)?(?:${starts.join('|')}))`, 'g');
}

const searchPatternOf = memoize((files: ResultFiles) =>
  linesStartingWith(['\\.{0,2}/[\\w.]', ...files.nameStarts().map(escapeRegExp), PATH_START]),
);

function searchLines(text: string, files: ResultFiles): NamedSpan[] {
  const spans: NamedSpan[] = [];
  const pattern = files.isSearch ? searchPatternOf(files) : PATH_AT_START;
  // A search's lines come file by file, so the name before tells about most of them.
  let ordinaryName = '\0';
  for (pattern.lastIndex = 0; pattern.test(text);) {
    const start = pattern.lastIndex;
    if (text.startsWith(ordinaryName, start)) continue;
    const end = lineEnd(text, start);
    const line = text.slice(start, Math.min(end, start + LONGEST_NAME));
    const number = matchAt(LINE_NUMBER, line, 0)?.[0];
    const source = sourceOf(line, 0, files) ?? (number ? sourceOf(line, number.length, files) : undefined);
    if (source?.isSensitive) {
      const content = start + source.end + (matchAt(POSITION, line, source.end)?.[0].length ?? 0);
      spans.push(...secretOfLine(text, content, end, source.name));
    } else if (source) {
      ordinaryName = line.slice(0, source.end);
    } else if (files.isSearch && !number && matchAt(NUMBERED_LINE, text, nextLine(text, end))) {
      if (files.kindOf(line) === 'sensitive') addLinesUnderHeading(text, nextLine(text, end), line, spans);
    }
  }
  return spans;
}

/** On a terminal, ripgrep prints a file's name once, above its numbered lines. */
function addLinesUnderHeading(text: string, from: number, file: string, spans: NamedSpan[]): void {
  for (let line = from; ; line = nextLine(text, line)) {
    const number = matchAt(NUMBERED_LINE, text, line)?.[0];
    if (number) spans.push(...secretOfLine(text, line + number.length, lineEnd(text, line), file));
    else if (!text.startsWith('--', line)) return;
  }
}

interface Source {
  name: string;
  /** Where the text after the name begins. */
  end: number;
  isSensitive: boolean;
}

/** The file whose name starts a line at `from`. */
function sourceOf(line: string, from: number, files: ResultFiles): Source | undefined {
  const colon = line.indexOf(':', from);
  const likeliest = line.slice(from, Math.max(colon, from));
  if (files.kindOf(likeliest) === 'file') return { name: likeliest, end: colon + 1, isSensitive: false };
  let source: Source | undefined;
  AFTER_NAME.lastIndex = from;
  for (let guesses = 0; guesses < MOST_GUESSES && AFTER_NAME.test(line); guesses++) {
    const end = AFTER_NAME.lastIndex;
    const name = line.slice(from, end - 1);
    const kind = files.kindOf(name);
    const isColon = line[end - 1] !== '-';
    if (kind === 'savedOutput') return sourceOf(line, end + (matchAt(POSITION, line, end)?.[0].length ?? 0), files);
    if (kind === 'sensitive') source = { name, end, isSensitive: true };
    // A message such as `.env: No such file` has a space after the colon.
    else if (kind === 'missingSensitive' && line[end] !== ' ') source ??= { name, end, isSensitive: true };
    // `.env-old.example:A=` is that file's line, and not a context line of `.env`.
    else if (kind === 'file' && (isColon || matchAt(NUMBERED_LINE, line, end)))
      return { name, end, isSensitive: false };
    else if (isColon && !source && name.includes('/') && matchAt(NUMBERED_LINE, line, end))
      return { name, end, isSensitive: false };
    if (source && isColon) break;
  }
  return source;
}

function diffLines(text: string, files: ResultFiles): NamedSpan[] {
  const spans: NamedSpan[] = [];
  const headers = Array.from(text.matchAll(DIFF_HEADER));
  for (const [order, { index, 0: header, 1: gutter = '', 2: before, 3: after, 4: compared }] of headers.entries()) {
    const file = [before, after, compared]
      .map((name) => name && fileInHeader(name))
      .find((name) => name && files.isSensitive(name));
    if (!file) continue;
    const graphWidth = gutter.replace(/^ *\d+\t/, '').length;
    const next = headers[order + 1];
    const limit = next ? text.lastIndexOf('\n', next.index) : text.length;
    // With `--word-diff` or `--color-words` lines have no sign, and only a hunk's numbers tell where it ends.
    let isUnsigned = WORD_CHANGE.test(text.slice(index, limit));
    let [linesLeft, hasSigns] = [0, false];
    for (let line = nextLine(text, index + header.length); line < limit; line = nextLine(text, line)) {
      const end = lineEnd(text, line);
      const start = Math.min(end, line + (matchAt(GUTTER, text, line)?.[0].length ?? 0) + graphWidth);
      const hunk = matchAt(HUNK_HEADER, text, start);
      const content = text.slice(start, end);
      let lead = 0;
      if (hunk) {
        // Git repeats an earlier line of the file after the numbers.
        lead = hunk[0].length;
        linesLeft = Number(hunk[1] ?? 1) + Number(hunk[2] ?? 1);
      } else if (/^(?:\\ |---$|\d+(?:,\d+)?[acd]\d|$)/.test(content)) continue;
      else if (/^[ +<>-]/.test(content)) [lead, hasSigns] = [compared ? 2 : 1, true];
      else if ((isUnsigned ||= !hasSigns) && linesLeft > 0 && !/^(?:diff|commit) /.test(content)) linesLeft--;
      else break;
      spans.push(...secretOfLine(text, start + lead, end, file));
    }
  }
  return spans;
}

/** `b/.env`, `"a/my \303\251.env"` or `old/.env<TAB>2026-01-01`. */
function fileInHeader(name: string): string {
  return name.replace(/\t.*|\r$|"/g, '').replace(/^[abciwo]\//, '');
}
