import type { Context } from '../context';
import { derived, EMPTY, isKnown, SOME_NAME, UNKNOWN, type Value, withText } from '../value';

/** The process that runs a script: its folder and variables, what it prints, and the files it has handled. */
export class ScriptProcess {
  private readonly printed: Value[] = [];
  private readonly variables = new Map<string, Value>();
  private readonly temporaryNames: string[] = [];
  private readonly contentsRead = new Map<string, Value>();
  /** Files that were read and then emptied, and where that happened until something is written back. */
  private readonly rewrites = new Map<string, { context: Context; name: Value } | undefined>();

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
    if (!this.contentsRead.has(key)) return this.context.files.write(this.tame(name), EMPTY);
    this.context.files.edit(name);
    this.rewrites.set(key, { context: this.context, name });
  }

  append(name: Value, content: Value): void {
    const key = this.keyOf(name);
    if (!this.rewrites.has(key)) return this.context.files.append(this.tame(name), content);
    this.context.disclose(content, { keepsNames: false });
    // A fixed text in place of unseen contents has kept nothing of them.
    if (!isKnown(content) || isKnown(this.contentsRead.get(key) ?? EMPTY)) this.rewrites.set(key, undefined);
  }

  write(name: Value, content: Value): void {
    if (!this.contentsRead.has(this.keyOf(name))) return this.context.files.write(this.tame(name), content);
    this.truncate(name);
    this.append(name, content);
  }

  /** Returns what the script printed. */
  end(): Value {
    for (const lost of this.rewrites.values()) lost?.context.files.write(lost.name, EMPTY);
    return derived(this.context.stdin, { text: UNKNOWN, origins: this.printed.flatMap(({ origins }) => origins) });
  }

  private keyOf(name: Value): string {
    return this.context.files.locate(name)?.path ?? name.text;
  }
}
