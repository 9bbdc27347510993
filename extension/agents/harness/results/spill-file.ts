import fs from 'node:fs';
import path from 'node:path';

const NAME_START = `dsh-subprocess-${process.pid}-`;
const CUT_OFF = '[Tool Guard: what the job printed after this is not saved here.]';

export function isSpillFile(file: string): boolean {
  return path.basename(file).startsWith(NAME_START);
}

/** A match in the saved output of an earlier search comes from the file that the matching line names. */
export function withoutSpillName(line: string): string {
  const name = line.includes(NAME_START) && /^(?:[A-Za-z]:)?[^:]*\.log[:-]/.exec(line)?.[0];
  return name && isSpillFile(name) ? line.slice(name.length) : line;
}

/** The whole of a command's long output, which the Harness has saved and tells the model to read. */
export class SpillFile {
  private constructor(
    private readonly file: string,
    readonly lines: readonly string[],
    private readonly stillGrowing: boolean,
  ) {}

  /** Nothing for any other file: a command can print any path, and the plugin runs outside the sandbox. */
  static open(file: string, stillGrowing = false): SpillFile | undefined {
    if (!isSpillFile(file) || !fs.lstatSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
    return new SpillFile(file, fs.readFileSync(file, 'utf8').split('\n'), stillGrowing);
  }

  /** A new file takes the old one's place, so that what a running job goes on to print cannot be read unfiltered. */
  withhold(isWithheld: (index: number) => boolean): void {
    const kept = this.lines.filter((_, index) => !isWithheld(index));
    if (this.stillGrowing) kept.push(CUT_OFF);
    else if (kept.length === this.lines.length) return;
    this.remove();
    fs.writeFileSync(this.file, kept.join('\n'), { flag: 'wx', mode: 0o600 });
  }

  remove(): void {
    fs.rmSync(this.file, { force: true });
  }
}
