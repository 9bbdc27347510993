import fs from 'node:fs';
import { join } from '../common/paths';
import { misnamedFormat, type PolicyContent } from './formats';
import { type Format, LayerFile, stampOf } from './layer-file';

/** A folder's policy file, which need not exist, and the files there that seem meant to be it. */
export class PolicyFolder {
  readonly file: LayerFile<PolicyContent>;
  private misnamed: LayerFile<unknown>[] = [];
  private stamp = '';

  constructor(
    private readonly folder: string,
    private readonly names: { right: string; wrong: readonly string[] },
    format: Format<PolicyContent>,
  ) {
    this.file = new LayerFile(join(folder, names.right), format);
    this.findMisnamed();
  }

  get files(): LayerFile<unknown>[] {
    // Beside the real file, one that lacks the dot is a copy that is kept on purpose.
    const isCopy = ({ path }: LayerFile<unknown>): boolean => path.startsWith(join(this.folder, 'tool-guard.'));
    return [this.file, ...this.misnamed.filter((file) => !(this.file.content && isCopy(file)))];
  }

  /** Looks at the files again, and says whether something has changed for their readers. */
  poll(now: number): boolean {
    const hasOtherNames = this.findMisnamed();
    return [this.file, ...this.misnamed].filter((file) => file.poll(now)).length > 0 || hasOtherNames;
  }

  /** The names are tried again only when the folder has changed. */
  private findMisnamed(): boolean {
    const stamp = stampOf(this.folder);
    if (stamp === this.stamp) return false;
    this.stamp = stamp;
    const paths = this.names.wrong.map((name) => join(this.folder, name)).filter((path) => fs.existsSync(path));
    if (paths.join('\0') === this.misnamed.map(({ path }) => path).join('\0')) return false;
    this.misnamed = paths.map((path) => new LayerFile(path, misnamedFormat(this.file.path)));
    return true;
  }
}
