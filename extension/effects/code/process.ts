import type { Context } from '../core/context';
import { concat, derived, EMPTY, isKnown, SOME_NAME, UNKNOWN, type Value, withText } from '../core/value';

/** A file that was read and then emptied. */
interface Rewrite {
  context: Context;
  name: Value;
  before: Value;
  written: Value[];
}

/** The process that runs a script: its folder and variables, what it prints, and the files it has handled. */
export class ScriptProcess {
  private readonly printed: Value[] = [];
  private readonly variables = new Map<string, Value>();
  private readonly temporaryNames: string[] = [];
  private readonly contentsRead = new Map<string, Value>();
  private readonly rewrites = new Map<string, Rewrite>();

  constructor(
    public context: Context,
    readonly args: readonly Value[],
  ) {
    const inherited = context.state.variables;
    this.context = context.with({ variables: (name) => this.variables.get(name) ?? inherited(name) });
  }

  print(value: Value): void {
    this.printed.push(value);
  }

  setVariable(name: string, value: Value): void {
    this.variables.set(name, value);
  }

  changeFolder(name: Value): void {
    this.context = this.context.inFolder(name);
  }

  createTemporary(type: 'file' | 'directory', folder?: Value): Value {
    const name = this.context.files.createTemporary(
      type,
      folder && isKnown(folder) && folder.text ? folder : undefined,
    );
    this.temporaryNames.push(name.text);
    return name;
  }

  /** What lies in a folder from a temp-file call is the script's own, whatever its name. */
  tame(name: Value): Value {
    const isOwn = !isKnown(name) && this.temporaryNames.some((temporary) => name.text.startsWith(temporary));
    return isOwn ? withText(name, name.text.replaceAll(UNKNOWN, SOME_NAME)) : name;
  }

  read(name: Value): Value {
    const content = this.context.files.read(name);
    this.contentsRead.set(this.keyOf(name), content);
    return content;
  }

  /** Opens a file for writing. If the script has read it, what follows decides whether that is an edit. */
  truncate(name: Value): void {
    const key = this.keyOf(name);
    const before = this.contentsRead.get(key);
    if (!before) return this.context.files.write(this.tame(name), EMPTY);
    const earlier = this.rewrites.get(key);
    if (earlier) settle(earlier);
    this.rewrites.set(key, { context: this.context, name, before, written: [] });
  }

  append(name: Value, content: Value): void {
    const rewrite = this.rewrites.get(this.keyOf(name));
    if (rewrite) rewrite.written.push(content);
    else this.context.files.append(this.tame(name), content);
  }

  write(name: Value, content: Value): void {
    if (!this.contentsRead.has(this.keyOf(name))) return this.context.files.write(this.tame(name), content);
    this.truncate(name);
    this.append(name, content);
  }

  /** Finishes the files that are being rewritten, before another program sees them. */
  flush(): void {
    this.rewrites.forEach(settle);
    this.rewrites.clear();
  }

  /** Returns what the script printed. */
  end(): Value {
    this.flush();
    return derived(this.context.stdin, { text: UNKNOWN, origins: this.printed.flatMap(({ origins }) => origins) });
  }

  private keyOf(name: Value): string {
    return this.context.files.locate(name)?.path ?? name.text;
  }
}

function settle({ context, name, before, written }: Rewrite): void {
  context.trace.spend(written.reduce((sum, { text }) => sum + text.length / 64, 0));
  const after = concat(written);
  // A fixed text in place of unseen contents has kept nothing of them.
  if (isKnown(after) && !isKnown(before)) return context.files.write(name, after);
  context.disclose(after, { keepsNames: false });
  context.files.edit(name, () => (isKnown(after) ? after : before));
}
