import type { Context } from '../core/context';
import { glimpse } from '../core/secret-flow';
import { concat, EMPTY, hasOrigin, UNKNOWN, unknown, type Value, withText } from '../core/value';

/** What a file descriptor leads to. */
export interface Stream {
  input?: Input;
  write?: (data: Value) => void;
  /** Empties the file that is open, as opening it anew under a name such as `/dev/stdout` does. */
  truncate?: (context: Context) => void;
  /** What is written reaches the model and nothing else, at most through filters. */
  isOnlyShown?: boolean;
}

/** Data that `read` takes record by record. */
export class Input {
  /** A program, or a `read` that may not have run, has had it, so its next record may be any of the rest. */
  isDisturbed = false;
  private position = 0;

  constructor(private readonly data: Value) {}

  get rest(): Value {
    return this.position === 0 ? this.data : withText(this.data, this.data.text.slice(this.position));
  }

  /** The next record. A last one with an unknown piece may be any number of records, so it is never used up. */
  take(delimiter: string): { record: Value; isComplete: boolean; hasAdvanced: boolean } {
    const { text } = this.data;
    const start = this.position;
    const found = text.indexOf(delimiter, start);
    const record = withText(this.data, text.slice(start, found < 0 ? undefined : found));
    const next = found < 0 ? text.length : found + 1;
    if (next < text.length || !record.text.includes(UNKNOWN)) this.position = next;
    return { record, isComplete: found >= 0, hasAdvanced: this.position > start };
  }
}

/** Keeps what is written to it: a pipe, or what a script prints. */
export class Collector implements Stream {
  private readonly chunks: Value[] = [];

  constructor(readonly isOnlyShown = false) {}

  write(data: Value): void {
    this.chunks.push(data);
  }

  get data(): Value {
    return this.chunks.length === 0 ? EMPTY : concat(this.chunks);
  }
}

/** The output of a command substitution, which its own commands also record branch by branch in their state. */
export class Capture extends Collector {
  /** Something else wrote to it, such as a trap, so those records are incomplete. */
  hasStrayWrites = false;

  override write(data: Value): void {
    this.hasStrayWrites = true;
    super.write(data);
  }

  writeRecorded(data: Value): void {
    super.write(data);
  }
}

export function openForReading(context: Context, name: Value): Stream {
  return { input: new Input(context.files.read(name)), truncate: truncation(context, name) };
}

/** `grep KEY .env > /dev/null` only tests for a setting. A program in between may have done more with the file. */
function discard(context: Context, data: Value): void {
  if (!hasOrigin(data, 'output')) glimpse(context, data, 'count');
}

function truncation({ cwd }: Context, name: Value): Stream['truncate'] {
  return (context) => context.with({ cwd }).files.write(name, EMPTY);
}

/** Opens a file for writing. Opening is the effect; what is written later only fills the simulated file. */
export function openForWriting(context: Context, name: Value, { appends }: { appends: boolean }): Stream {
  const { files } = context;
  if (name.text === '/dev/null') return { write: (data) => discard(context, data) };
  if (appends) files.edit(name);
  else files.write(name, EMPTY);
  // A socket can be read from however it was opened.
  const input = /^\/dev\/(tcp|udp)\//.test(name.text) ? new Input(unknown({ kind: 'download' })) : undefined;
  return { input, write: (data) => files.fill(name, data), truncate: truncation(context, name) };
}
