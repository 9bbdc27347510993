// The patch format of Codex, which several agents' editing tools and the `apply_patch` program take.
import type { Context } from './context';
import { onLfText, type TextChange, withNewLines } from './text-change';
import { literal, UNKNOWN } from './value';

interface Hunk {
  /** A line that stands somewhere above the change. */
  anchor: string;
  before: string[];
  after: string[];
  atEnd: boolean;
}

interface FilePatch {
  action: string;
  path: string;
  movesTo?: string;
  lines: string[];
  /** Where its header stands in the patch. */
  start: number;
  end: number;
}

const HEADER = /^\*\*\* *(Add File|Update File|Delete File|Move to):(.*)$/s;

/** Reports what a patch does to each file that it names. Returns whether it names any. */
export function followPatch(context: Context, text: string): boolean {
  context.trace.spend(text.length / 64);
  const patches = filePatchesIn(text);
  for (const { action, path, movesTo, lines, start, end } of patches) {
    const { files } = context.state.script.text === text ? context.at(start, end) : context;
    const name = literal(path);
    if (action === 'Delete File') files.remove(name, { recursive: false });
    else if (action === 'Add File') files.writeText(name, addedText(lines));
    else files.editText(name, applying(hunksIn(lines)), addedText(lines));
    if (movesTo !== undefined) files.move(name, literal(movesTo));
  }
  return patches.length > 0;
}

function filePatchesIn(text: string): FilePatch[] {
  const patches: FilePatch[] = [];
  let current: FilePatch | undefined;
  let end = -1;
  for (const raw of text.split('\n')) {
    const start = end + 1;
    end = start + raw.length;
    const line = raw.replace(/\r$/, '');
    const [, action, path = ''] = HEADER.exec(line.trim()) ?? [];
    if (action === undefined) {
      current?.lines.push(line);
    } else if (action === 'Move to') {
      if (current) Object.assign(current, { movesTo: path.trim(), end });
    } else {
      const patch = { action, path: path.trim(), lines: [], start, end };
      patches.push(patch);
      // Agents disagree on whether an indented header inside an update is a header or context, so it counts as both.
      if (current?.action === 'Update File' && line.startsWith(' ')) current.lines.push(line);
      else current = patch;
    }
  }
  return patches;
}

function addedText(lines: readonly string[]): string {
  return lines.flatMap((line) => (line.startsWith('+') ? `${line.slice(1)}\n` : [])).join('');
}

function hunksIn(lines: readonly string[]): Hunk[] {
  const newHunk = (anchor: string): Hunk => ({ anchor, before: [], after: [], atEnd: false });
  let hunk = newHunk('');
  const hunks = [hunk];
  const last = lines.findLastIndex((line) => /^([ +-]|\*\*\* End of File)/.test(line));
  for (const line of lines.slice(0, last + 1)) {
    if (line.startsWith('@@')) hunks.push((hunk = newHunk(line.slice(2).trim())));
    else if (line.startsWith('*** End of File')) hunk.atEnd = true;
    // An empty line is context that has lost its space.
    if (/^([ -]|$)/.test(line)) hunk.before.push(line.slice(1));
    if (/^([ +]|$)/.test(line)) hunk.after.push(line.slice(1));
  }
  return hunks;
}

/** The lines of a hunk that fits nowhere go to the end: an agent may match more loosely, and they must be judged. */
function applying(hunks: readonly Hunk[]): TextChange {
  return onLfText((current, spend) => {
    if (current === UNKNOWN)
      return hunks.reduce((text, { before, after }) => withNewLines(text, before, after), UNKNOWN);
    const lines = current === '' ? [] : current.replace(/\n$/, '').split('\n');
    const find = finderIn(lines, spend);
    const pieces: string[][] = [];
    const appended: string[][] = [];
    let copied = 0;
    let from = 0;
    for (const { anchor, before, after, atEnd } of hunks) {
      if (anchor) from = (find([anchor], from) ?? from - 1) + 1;
      const earliest = atEnd ? Math.max(from, lines.length - before.length) : from;
      const at = before.length > 0 ? find(before, earliest) : undefined;
      if (at === undefined) {
        appended.push(after);
      } else {
        pieces.push(lines.slice(copied, at), after);
        from = copied = at + before.length;
      }
    }
    return [...pieces, lines.slice(copied), ...appended]
      .flat()
      .map((line) => `${line}\n`)
      .join('');
  });
}

type Finder = (wanted: readonly string[], from: number) => number | undefined;

/** Finds a run of lines as it is written, or else with any indentation. */
function finderIn(lines: readonly string[], spend?: (characters: number) => void): Finder {
  const finders = [(line: string) => line, (line: string) => line.trim()].map((normal): Finder => {
    const keys = lines.map(normal);
    const text = `\n${keys.join('\n')}\n`;
    let offset = 0;
    const starts = keys.map((key) => (offset += key.length + 1) - key.length - 1);
    return (wanted, from) => {
      const start = starts[from] ?? text.length;
      const found = text.indexOf(`\n${wanted.map(normal).join('\n')}\n`, start);
      spend?.((found < 0 ? text.length : found) - start);
      return found < 0 ? undefined : starts.indexOf(found, from);
    };
  });
  return (wanted, from) => finders.reduce<number | undefined>((at, find) => at ?? find(wanted, from), undefined);
}
