import { type Document, isMap, isSeq, parseDocument, type YAMLMap, YAMLSeq } from 'yaml';

const ROW_ID = 'tool-guard';

export interface GuardRow {
  /** The plugin's URL, path or package. */
  name: string;
  disabled: boolean;
  config: unknown;
}

/** A Harness patch file, edited so that its other rows and its comments stay. */
export class PatchFile {
  private readonly document: Document;
  private readonly patches: YAMLSeq;

  constructor(
    file: string,
    private readonly text: string,
  ) {
    this.document = parseDocument(text.replaceAll('\r\n', '\n'));
    const [error] = this.document.errors;
    if (error) throw new Error(`${file} is not valid YAML, so it was left alone: ${error.message.split('\n')[0]}`);
    if (!isSeq(this.document.contents) && this.document.toJS() !== null) {
      throw new Error(`${file} is not a list of patches, so it was left alone.`);
    }
    if (!isSeq(this.document.contents)) this.document.contents = new YAMLSeq();
    this.patches = this.document.contents as YAMLSeq;
  }

  /** The guard's rows as the Harness would see them. Two stop it from starting. */
  guardRows(): GuardRow[] {
    const overrides = this.overrides().map((row) => row.toJSON() as Partial<GuardRow>);
    return this.insertedRows().map(({ row }) => {
      const { name, disabled, config } = Object.assign(row.toJSON(), ...overrides) as Partial<GuardRow>;
      return { name: String(name), disabled: Boolean(disabled), config };
    });
  }

  /** Whether a patch switches off a guard row that another file inserts. */
  disablesGuard(): boolean {
    return this.patches.items.some(
      (row) => isMap(row) && String(row.get('id')).includes(ROW_ID) && row.get('disabled') === true,
    );
  }

  /** Leaves exactly one enabled row, with the `config` that it had. */
  mount(name: string): void {
    const [first, ...surplus] = this.insertedRows();
    for (const inserted of surplus) this.removeRow(inserted);
    for (const row of this.overrides()) row.delete('disabled');
    this.removeWhere(this.patches, (row) => isGuardRow(row) && row.items.length === 1);
    if (first) {
      first.row.delete('disabled');
      return this.repoint(name);
    }
    if (this.patches.items.length === 0) this.patches.flow = false;
    // In front, so that the user's own patches of this row come after it and apply.
    const at = this.patches.items.findIndex(isGuardRow);
    const patch = this.document.createNode({ insert: [{ id: ROW_ID, name }] });
    this.patches.items.splice(at < 0 ? this.patches.items.length : at, 0, patch);
  }

  repoint(name: string): void {
    for (const { row } of this.insertedRows()) row.set('name', name);
  }

  /** The row's `config` stays behind as a patch, which the Harness skips and the next mount takes up. */
  unmount(): void {
    for (const inserted of this.insertedRows()) {
      const config: unknown = inserted.row.get('config', true);
      if (isMap(config) && config.items.length > 0) {
        const kept = this.document.createNode({ id: ROW_ID, config });
        this.patches.items.splice(this.patches.items.indexOf(inserted.patch) + 1, 0, kept);
      }
      this.removeRow(inserted);
    }
  }

  /** An empty list is written as `[]`: a file of comments alone stops the Harness. */
  toString(): string {
    const text = this.document.toString({ lineWidth: 0 });
    return this.text.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
  }

  private overrides(): YAMLMap[] {
    return this.patches.items.filter(isGuardRow);
  }

  private insertedRows(): InsertedRow[] {
    return this.patches.items.flatMap((patch) => {
      const list: unknown = isMap(patch) && patch.get('insert');
      return isMap(patch) && isSeq(list) ? list.items.filter(isGuardRow).map((row) => ({ patch, list, row })) : [];
    });
  }

  private removeRow({ patch, list, row }: InsertedRow): void {
    if (list.items.length > 1) this.removeWhere(list, (item) => item === row);
    else this.removeWhere(this.patches, (item) => item === patch);
  }

  /** A comment above a removed item may be about anything, so it stays. */
  private removeWhere(list: YAMLSeq, isUnwanted: (item: unknown) => boolean): void {
    for (const item of list.items.filter(isUnwanted)) {
      const index = list.items.indexOf(item);
      list.items.splice(index, 1);
      const comment = (item as YAMLMap).commentBefore;
      const next = list.items[index] as YAMLMap | undefined;
      if (comment && next) next.commentBefore = [comment, next.commentBefore].filter(Boolean).join('\n');
      else if (comment) this.document.comment = [comment, this.document.comment].filter(Boolean).join('\n');
    }
  }
}

interface InsertedRow {
  patch: YAMLMap;
  list: YAMLSeq;
  row: YAMLMap;
}

function isGuardRow(item: unknown): item is YAMLMap {
  return isMap(item) && item.get('id') === ROW_ID;
}
