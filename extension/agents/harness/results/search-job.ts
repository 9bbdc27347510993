import { field, isRecord, textField } from '../../../common/values';
import type { CallRequest } from '../../../guard/connection';
import type { Rebuild, Sieve } from './sieve';
import { SpillFile } from './spill-file';

const DROPPED = '[some output was dropped from memory; full output: ';
const STDERR = '[stderr]';
/** A file's name is no longer than this. */
const MAX_LINE_START = 4096;

/** A search that runs in the background. Its output is read in pieces, which may begin and end in the middle of a line. */
export class SearchJob {
  /** The start of the line in which the last piece may have ended. */
  private openLine = '';

  constructor(readonly request: CallRequest) {}

  /** Takes the value of `job_output`. */
  addOutput(sieve: Sieve, value: unknown): Rebuild {
    const text = textField(value, 'text');
    if (!isRecord(value) || text === undefined) return sieve.add(value);
    const lines = text.split('\n');
    const dropped = lines.findLast((line) => line.startsWith(DROPPED));
    if (dropped) {
      lines.shift();
      this.openLine = '';
      const stillGrowing = field(value.job, 'finishedAt') === undefined;
      for (const path of dropped.slice(DROPPED.length, -1).split(', ')) {
        const file = SpillFile.open(path, stillGrowing);
        if (file) sieve.addSpill(file);
      }
    }

    const end = lines.findIndex((line) => line === STDERR || line === dropped);
    const output = end < 0 ? lines : lines.slice(0, end);
    const resumed = this.openLine && output[0] ? this.openLine + output[0] : undefined;
    const last = output.length === 1 ? this.openLine + output[0] : output.at(-1);
    this.openLine = (last ?? this.openLine).slice(0, MAX_LINE_START);

    const resumesWithheldLine = sieve.addLines(resumed ? [resumed] : []);
    const isWithheld = sieve.addLines(lines);
    const stays = (index: number): boolean => !isWithheld(index) && !(index === 0 && resumesWithheldLine(0));
    return () => ({ ...value, text: lines.filter((_, index) => stays(index)).join('\n') });
  }
}
