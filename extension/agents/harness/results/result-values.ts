import { field, isRecord, textField } from '../../../common/values';
import type { Masker } from '../../../secrets/masking';
import { SpillFile } from './spill-file';

/** How the Harness says that it has cut off the end of an output or a line. */
const CLIPPED_END = /(?=<response clipped><NOTE>To save|\.{0,3} ?\(line truncated)/;
/** How a persistent shell says that the output's start, and so part of the next line, is lost. */
const LOST_START = /^(<response clipped><NOTE>The beginning[^\n]*\n)([^]*)$/;
const BROKEN_START = /^[^\n]{0,4096}\n|^[^\s"',]*/;
const DROPPED = /\n?\[some output was dropped from memory; full output: ([^\n]*)\](?=\n\[|$)/;
const STDERR = /(?:^|\n)\[stderr\]\n/;
/** How much of a stream's earlier output is read along with its next piece. */
const CONTEXT_LENGTH = 32_768;

/** The end of what a job has printed so far. */
export interface JobStreams {
  stdout: string;
  stderr: string;
}

/** Masks the value of one result. It knows the shapes in which the Harness's tools cut and divide their texts. */
export class ResultValue {
  /** The saved copies of the output. Their masked texts are not written yet. */
  readonly spills: SpillFile[] = [];

  constructor(private readonly masker: Masker) {}

  mask(value: unknown): unknown {
    if (typeof value === 'string') return this.text(value);
    if (!isRecord(value)) return this.masker.value(value);
    const { lines, matches, stdout, stderr } = value;
    if (isListOf<{ text: string }>(lines, ['text'])) return { ...value, lines: this.fileLines(lines) };
    if (isListOf<Match>(matches, ['path', 'line'])) return { ...value, matches: matches.map((it) => this.match(it)) };
    if (isStream(stdout) && isStream(stderr))
      return { ...value, stdout: this.stream(stdout), stderr: this.stream(stderr) };
    return this.masker.value(value);
  }

  /** Takes the value of `job_output`: a piece of output that may begin and end in the middle of a secret. */
  maskJobOutput(value: Record<string, unknown>, earlier: JobStreams): { value: unknown; streams: JobStreams } {
    const whole = String(value.text);
    const isOpen = field(value.job, 'finishedAt') === undefined;
    const dropped = DROPPED.exec(whole);
    for (const path of dropped?.[1]?.split(', ') ?? []) this.spill(path, isOpen);
    const output = whole.slice(0, dropped?.index);
    const { index = output.length, 0: divider = '' } = STDERR.exec(output) ?? {};
    const streams = dropped ? { stdout: '', stderr: '' } : { ...earlier };
    const piece = (stream: keyof JobStreams, given: string): string => {
      const text = dropped ? given.replace(BROKEN_START, '') : given;
      const before = streams[stream];
      streams[stream] = (before + text).slice(-CONTEXT_LENGTH);
      return text === '' ? '' : this.masker.text(text, { before, isOpen });
    };
    const text =
      piece('stdout', output.slice(0, index)) + divider + piece('stderr', output.slice(index + divider.length));
    return { value: { ...value, text: text + whole.slice(output.length) }, streams };
  }

  private text(text: string, file?: string): string {
    const [, note, rest = ''] = LOST_START.exec(text) ?? [];
    if (note) return note + this.text(rest.replace(BROKEN_START, ''));
    let before = '';
    const parts = text.split(CLIPPED_END).map((part, index, all) => {
      const masked = this.masker.text(part, { before, isOpen: index < all.length - 1, file });
      before = (before + part).slice(-CONTEXT_LENGTH / 8);
      return masked;
    });
    return parts.join('');
  }

  private fileLines<Line extends { text: string }>(lines: Line[]): Line[] {
    const texts = this.text(lines.map(({ text }) => text).join('\n')).split('\n');
    return lines.map((line, index) => ({ ...line, text: texts[index] ?? '' }));
  }

  private match(match: Match): Match {
    const { path, line } = match;
    return {
      ...match,
      line: this.masker.files.isSensitive(path) ? this.masker.lineOf(path, line) : this.text(line, path),
    };
  }

  /** Of a long output only the end is given. It may start inside a secret, which only the saved copy can tell. */
  private stream(stream: Stream): Stream {
    const { text, truncated } = stream;
    if (!truncated) return { ...stream, text: this.masker.text(text) };
    const saved = this.spill(textField(stream, 'spillPath'), false);
    // The cut may have broken a character.
    if (!saved?.original.endsWith(text.slice(4)))
      return { ...stream, text: this.masker.text(text.replace(BROKEN_START, '')) };
    return saved.masked === saved.original
      ? stream
      : { ...stream, text: saved.masked.slice(-text.length).replace(/^[\uDC00-\uDFFF]/, '') };
  }

  private spill(path: string | undefined, isGrowing: boolean): { original: string; masked: string } | undefined {
    const file = SpillFile.at(path);
    if (!file) return undefined;
    this.spills.push(file);
    const original = file.read();
    const masked = this.masker.text(original, { isOpen: isGrowing });
    // Once a later line of a search is parted from its file's name, nothing tells that it is a secret.
    if (masked !== original || (isGrowing && this.masker.files.isSearch)) file.replace(masked, { isGrowing });
    return { original, masked };
  }
}

interface Match {
  path: string;
  line: string;
}

interface Stream {
  text: string;
  truncated?: unknown;
}

function isStream(value: unknown): value is Stream {
  return textField(value, 'text') !== undefined;
}

function isListOf<Item>(value: unknown, texts: readonly (keyof Item & string)[]): value is Item[] {
  return Array.isArray(value) && value.every((item) => texts.every((name) => textField(item, name) !== undefined));
}
