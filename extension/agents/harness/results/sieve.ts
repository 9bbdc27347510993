import { field, isRecord, textField } from '../../../common/values';
import { isSpillFile, SpillFile, withoutSpillName } from './spill-file';

/** Gives a part of a result without its withheld lines. Called once the Guard has answered. */
export type Rebuild<T = unknown> = () => T;
type IsWithheld = (index: number) => boolean;

/** How a persistent shell says that the output's start, and so part of the next line, is lost. */
const LOST_START = '<response clipped><NOTE>The beginning';

/** Gathers every line of one result for one question to the Guard, and puts the result together again. */
export class Sieve {
  private readonly lines: string[] = [];
  private readonly spills: { file: SpillFile; isWithheld: IsWithheld }[] = [];
  private withheld = new Set<number>();

  /** Gives how many lines are withheld. If that cannot be told, it throws and no spilled output is left to read. */
  async sift(judge: (lines: string[]) => Promise<number[]>): Promise<number> {
    try {
      if (this.lines.some(Boolean)) this.withheld = new Set(await judge(this.lines));
      for (const { file, isWithheld } of this.spills) file.withhold(isWithheld);
      return this.withheld.size;
    } catch (error) {
      for (const { file } of this.spills) file.remove();
      throw error;
    }
  }

  addLines(lines: readonly string[]): IsWithheld {
    const start = this.lines.length;
    for (const line of lines) this.lines.push(withoutSpillName(line));
    // A file name that heads a group of lines reaches no further than a blank line.
    this.lines.push('');
    return (index) => this.withheld.has(start + index);
  }

  addSpill(file: SpillFile): IsWithheld {
    const isWithheld = this.addLines(file.lines);
    this.spills.push({ file, isWithheld });
    return isWithheld;
  }

  /** Takes any value, so that the text of a tool that is unknown here is sifted too. */
  add(value: unknown): Rebuild {
    if (typeof value === 'string') return this.addText(value);
    if (Array.isArray(value)) return value.every(isMatch) ? this.addMatches(value) : this.addItems(value);
    if (!isRecord(value)) return () => value;
    const tail = value.truncated === true ? textField(value, 'text') : undefined;
    if (tail !== undefined) {
      const text = this.addTail(tail, textField(value, 'spillPath'));
      return () => ({ ...value, text: text() });
    }
    const fields = Object.entries(value).map(([name, inner]) => [name, this.add(inner)] as const);
    return () => Object.fromEntries(fields.map(([name, rebuild]) => [name, rebuild()]));
  }

  private addItems(items: unknown[]): Rebuild {
    const rebuilds = items.map((item) => this.add(item));
    return () => rebuilds.map((rebuild) => rebuild());
  }

  private addMatches(matches: Match[]): Rebuild {
    const origins = matches.map(({ path, lineNumber, line }) => (isSpillFile(path) ? line : `${path}:${lineNumber}:`));
    const isWithheld = this.addLines(origins);
    return () => matches.filter((_, index) => !isWithheld(index));
  }

  private addText(text: string): Rebuild<string> {
    const lines = text.split('\n').filter((_, index, all) => !all[index - 1]?.startsWith(LOST_START));
    const isWithheld = this.addLines(lines);
    return () => lines.filter((_, index) => !isWithheld(index)).join('\n');
  }

  /** The end of a long output. Its first line is cut off from its file's name, and goes whatever it holds. */
  private addTail(tail: string, spillPath: string | undefined): Rebuild<string> {
    const lines = tail.split('\n').slice(1);
    const file = spillPath === undefined ? undefined : SpillFile.open(spillPath);
    if (!file) return this.addText(lines.join('\n'));
    const isWithheld = this.addSpill(file);
    const skipped = file.lines.length - lines.length;
    return () =>
      lines.filter((line, index) => file.lines[skipped + index] === line && !isWithheld(skipped + index)).join('\n');
  }
}

interface Match {
  path: string;
  lineNumber: number;
  line: string;
}

function isMatch(item: unknown): item is Match {
  return (
    ['path', 'line'].every((name) => textField(item, name) !== undefined) &&
    typeof field(item, 'lineNumber') === 'number'
  );
}
