import fs from 'node:fs';
import path from 'node:path';

const NAME_START = `dsh-subprocess-${process.pid}-`;
const CUT_OFF = '\n[Tool Guard: what the job printed after this is not saved here.]';

/** The whole of a command's long output, which the Harness has saved and tells the model to read. */
export class SpillFile {
  /** What is to take the file's place. */
  private replacement: string | undefined;

  private constructor(private readonly file: string) {}

  /** Nothing for any other file: a command can print any path, and the plugin runs outside the sandbox. */
  static at(file: string | undefined): SpillFile | undefined {
    const isOwn = file !== undefined && path.basename(file).startsWith(NAME_START);
    return isOwn && fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() ? new SpillFile(file) : undefined;
  }

  read(): string {
    return fs.readFileSync(this.file, 'utf8');
  }

  /** A new file takes the old one's place, so what a running job goes on to print is no longer saved. */
  replace(text: string, { isGrowing }: { isGrowing: boolean }): void {
    this.replacement = isGrowing ? text + CUT_OFF : text;
  }

  save(): void {
    if (this.replacement === undefined) return;
    this.remove();
    fs.writeFileSync(this.file, this.replacement, { flag: 'wx', mode: 0o600 });
  }

  remove(): void {
    fs.rmSync(this.file, { force: true });
  }
}
