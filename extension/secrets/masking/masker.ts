import { isRecord } from '../../common/values';
import { kindOfFileIn } from '../file-kinds';
import { isSecretName } from '../names';
import { mergeSpans, type NamedSpan } from '../spans';
import { findAmongNames } from './among-names';
import { findByName } from './by-name';
import { findByOrigin, secretOfLine } from './by-origin';
import { findBySetting } from './by-setting';
import { findByShape } from './by-shape';
import type { KnownValues } from './by-value';
import { withoutColours } from './colours';
import { MASK, type MaskingPlan, type MaskingReport, maskNamed, type TextKind } from './plan';
import { ResultFiles } from './result-files';

/** Where a text lies in a longer one. */
export interface Piece {
  /** What came just before it. It is read, but not given back. */
  before?: string;
  /** More may follow, so it may end inside a secret. */
  isOpen?: boolean;
  /** The file that it is from, where one result holds lines of many. */
  file?: string;
}

/** Stands in for the rest of a secret that is cut off. It ends a URL's password too. */
const CONTINUATION = 'Q7ZK3VB8QW1XN6RT4Zk3Vb8Qw1Xn6Rt4Ym9Lc2Hd7Js5Pf0Ga8Ue1';
const OPEN_END = 4096;
const MOST_NAMES = 500;
const SHORTEST_SECRET = 5;

/** Masks the texts of one result, and counts what it has masked. */
export class Masker {
  readonly files: ResultFiles;
  private readonly secrets = new Set<string>();
  private readonly names = new Set<string>();

  constructor(
    private readonly plan: MaskingPlan,
    private readonly known: KnownValues,
    committed: readonly string[] = [],
  ) {
    this.files = new ResultFiles(plan, committed);
  }

  get report(): MaskingReport {
    return { count: this.secrets.size, names: [...this.names].slice(0, MOST_NAMES) };
  }

  /** The text keeps its number of lines. */
  text(text: string, { before = '', isOpen = false, file }: Piece = {}): string {
    if (before.length + text.length < SHORTEST_SECRET) return text;
    const { listsNames } = this.plan;
    const kind = this.kindOfText(file);
    const whole = `\n${before}${text}`;
    const { plain, restore } = withoutColours(whole);
    const spans = [
      ...this.find(plain, kind),
      ...findByOrigin(plain, this.files),
      ...(listsNames ? findAmongNames(plain, listsNames) : []),
      ...(isOpen ? this.findCut(plain, kind) : []),
    ];
    return spans.length === 0 ? text : this.replace(whole, whole.length - text.length, spans.map(restore));
  }

  /** A line that is known to come from this file, as in a search tool's matches. */
  lineOf(file: string, line: string): string {
    if (!this.files.isSensitive(file)) return this.text(line, { file });
    return this.replace(line, 0, secretOfLine(line, 0, line.length, file));
  }

  /** Masks every text in a value of any shape. What holds no secret is given back as the same object. */
  value<T>(value: T): T;
  value(value: unknown): unknown {
    if (typeof value === 'string') return this.text(value);
    if (Array.isArray(value)) {
      const items = value.map((item: unknown) => this.value(item));
      return items.some((item, index) => item !== value[index]) ? items : value;
    }
    if (!isRecord(value) || value.type === 'image' || value.type === 'audio') return value;
    const entries = Object.entries(value).map(([name, inner]) => [name, this.field(name, inner)] as const);
    return entries.some(([name, inner]) => inner !== value[name]) ? Object.fromEntries(entries) : value;
  }

  private field(name: string, value: unknown): unknown {
    if (typeof value !== 'string' || !isSecretName(name) || /["\n]/.test(value)) return this.value(value);
    return this.text(`${value}"`, { before: `"${name}": "` }).slice(0, -1);
  }

  /** Undefined where nothing is masked by name. */
  private kindOfText(file: string | undefined): TextKind | undefined {
    const { shows, isOutput, folders } = this.plan;
    if (file === undefined || /\.(?:log|out)$/.test(file)) return shows ?? (isOutput ? 'output' : undefined);
    const kind = kindOfFileIn(folders, file.replaceAll('\\', '/'));
    return kind === 'data' ? 'output' : kind;
  }

  private find(text: string, kind: TextKind | undefined): NamedSpan[] {
    return [
      ...this.known.find(text),
      ...(kind ? findByName(text, kind) : []),
      ...findByShape(text, { isSample: kind === 'sample' }),
      ...(kind === 'settings' ? findBySetting(text) : []),
    ];
  }

  /** What would be a secret if the text went on. */
  private findCut(text: string, kind: TextKind | undefined): NamedSpan[] {
    const offset = Math.max(0, text.length - OPEN_END);
    const end = text.slice(offset);
    if (/\s$/.test(end)) return [];
    const closings = /:\/\/[^\s/]*:\d*$/.test(end) ? [''] : ['', '"', "'", '@host'];
    const completed = closings.flatMap((closing) => this.find(`${end}${CONTINUATION}${closing}\n`, kind));
    const cut = completed
      .filter((span) => span.start < end.length && span.end > end.length)
      .map((span) => ({ ...span, start: offset + span.start, end: text.length }));
    return [...this.known.findCut(text), ...cut];
  }

  private replace(text: string, from: number, spans: readonly NamedSpan[]): string {
    const parts: string[] = [];
    let position = from;
    for (const span of mergeSpans(spans)) {
      const start = Math.max(span.start, from);
      const secret = text.slice(start, span.end);
      if (/^["',\s]*$/.test(secret.replace(MASK, ''))) continue;
      const name = span.name.replace(/[^\w.-]/g, '_').slice(0, 80);
      parts.push(text.slice(position, start), secret.replace(/[^\r\n]+/g, maskNamed(name)));
      position = span.end;
      this.secrets.add(`${name}=${secret}`);
      this.names.add(name);
    }
    return parts.join('') + text.slice(position);
  }
}
