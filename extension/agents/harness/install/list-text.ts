import { Document, type Node, type YAMLSeq } from 'yaml';

interface Source {
  start: number;
  end: number;
  /** How the library prints the item, by which a change is told. */
  printed: string;
}

/**
 * The text of a file that is a block list, parsed with `keepSourceTokens`. Only the items that were added or changed
 * are printed anew, so every other byte stays.
 */
export class ListText {
  private readonly sources = new Map<Node, Source>();
  private readonly indent: string;

  constructor(
    private readonly text: string,
    private readonly list: YAMLSeq<Node>,
  ) {
    const token = list.srcToken?.type === 'block-seq' ? list.srcToken : undefined;
    const dashes = token?.items.flatMap(({ start }) => start.filter(({ type }) => type === 'seq-item-ind')) ?? [];
    this.indent = ' '.repeat(token?.indent ?? 0);
    for (const [index, { offset }] of dashes.entries()) {
      const item = list.items[index] as Node;
      const lineEnd = text.indexOf('\n', Math.max(offset, (item.range?.[1] ?? 0) - 1));
      const end = lineEnd < 0 ? text.length : lineEnd + 1;
      this.sources.set(item, { start: offset - this.indent.length, end, printed: this.print(item) });
    }
  }

  /** Undefined if the list was not a block list, or is empty now. */
  edited(): string | undefined {
    if (this.sources.size === 0 || this.list.items.length === 0) return undefined;
    const waiting = [...this.list.items];
    let result = '';
    let cursor = 0;
    const addNewItems = (): void => {
      while (waiting[0] && !this.sources.has(waiting[0])) {
        result += (/[^\n]$/.test(result.slice(-1)) ? '\n' : '') + this.print(waiting.shift() as Node);
      }
    };
    for (const [item, { start, end, printed }] of this.sources) {
      result += this.text.slice(cursor, start);
      cursor = end;
      addNewItems();
      if (waiting[0] === item) {
        const now = this.print(waiting.shift() as Node);
        result += now === printed ? this.text.slice(start, end) : now;
      }
      addNewItems();
    }
    return result + this.text.slice(cursor);
  }

  /** Without the comments around it, which stay in the text. */
  private print(item: Node): string {
    const bare = Object.assign(item.clone(), { commentBefore: undefined, comment: undefined, spaceBefore: false });
    const text = new Document([bare], { schema: 'failsafe' }).toString({ lineWidth: 0, verifyAliasOrder: false });
    return text.replace(/^(?=.)/gm, this.indent);
  }
}
