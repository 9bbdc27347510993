import { type Document, isMap, isSeq, type Node, parse, parseDocument, type YAMLMap, YAMLSeq } from 'yaml';
import { PolicyFileError } from '../../../policy/layer-file';
import { NOT_UTF8 } from '../../../policy/syntax';
import { ListText } from './list-text';

const ROW_ID = 'tool-guard';

export interface GuardRow {
  /** The plugin's URL, path or package. */
  name: string;
  disabled: boolean;
  config: unknown;
}

interface PlainRow extends Partial<GuardRow> {
  id?: unknown;
  insert?: unknown;
}

/** A Harness patch file, edited so that its other rows and its comments stay. */
export class PatchFile {
  /** The text with plain line ends and no byte order mark. */
  private readonly source: string;
  private readonly document: Document;
  private readonly patches: YAMLSeq;
  private readonly listText: ListText;

  constructor(
    private readonly file: string,
    private readonly text: string,
  ) {
    this.source = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
    // Every value is kept as text: read as numbers, `0755` and a long id would be written back changed.
    this.document = parseDocument(this.source, { schema: 'failsafe', keepSourceTokens: true });
    const cause = this.document.errors[0]?.message.split('\n')[0]?.replace(/:$/, '');
    if (cause) {
      throw new PolicyFileError(file, {
        en: `It is not valid YAML, so it was left alone: ${cause}.`,
        zh: `不是有效的 YAML，因此未作改动：${cause}。`,
      });
    }
    if (!isSeq(this.document.contents) && this.document.toJS()) {
      throw new PolicyFileError(file, {
        en: 'It is not a list of patches, so it was left alone.',
        zh: '不是补丁列表，因此未作改动。',
      });
    }
    if (!isSeq(this.document.contents)) this.document.contents = new YAMLSeq();
    this.patches = this.document.contents as YAMLSeq;
    this.listText = new ListText(this.source, this.patches as YAMLSeq<Node>);
  }

  /** The guard's rows as the Harness would see them. Two stop it from starting. */
  guardRows(): GuardRow[] {
    const patches = this.plainPatches();
    const isOurs = (row: PlainRow | null): boolean => row?.id === ROW_ID;
    const rows = patches.flatMap((patch) => (Array.isArray(patch?.insert) ? (patch.insert as PlainRow[]) : []));
    return rows.filter(isOurs).map((row) => {
      const { name, disabled, config } = Object.assign({}, row, ...patches.filter(isOurs)) as PlainRow;
      return { name: String(name), disabled: Boolean(disabled), config };
    });
  }

  /** Whether a patch switches off a guard row that another file inserts. */
  disablesGuard(): boolean {
    return this.plainPatches().some((patch) => String(patch?.id).includes(ROW_ID) && patch?.disabled === true);
  }

  /** Whether `edit` changed anything. If so, `save` is given the new text. */
  change(edit: () => void, save: (text: string) => void): boolean {
    const before = this.toString();
    edit();
    const after = this.toString();
    if (after === before) return false;
    // Bytes of another encoding were lost in reading, and would be lost on disk.
    if (after.includes('\uFFFD')) throw new PolicyFileError(this.file, NOT_UTF8);
    save(after);
    return true;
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
  private toString(): string {
    const mark = this.text.startsWith('\uFEFF') ? '\uFEFF' : '';
    const text = mark + (this.listText.edited() ?? this.document.toString({ lineWidth: 0 }));
    return text.replaceAll('\n', /\r\n?/.exec(this.text)?.[0] ?? '\n');
  }

  private plainPatches(): (PlainRow | null)[] {
    return parse(this.source, { merge: true, logLevel: 'error' }) ?? [];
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
