import type { Environment } from '../../common/environment';
import { isRoot, join, parentOf, resolveText, toPortable } from '../../common/paths';
import type { FileSystem } from '../../effects/disk/file-system';
import { Repository } from './repository';

const MAX_GIT_FILE_BYTES = 4096;
/** Each round asks what the answers of the round before it made necessary. */
const MAX_ROUNDS = 5;
const MAX_QUESTIONS = 40;

/** The repositories that one judgement looks at. Nothing is read before a rule needs it. */
export class Repositories {
  private readonly byFolder = new Map<string, Repository | undefined>();
  private readonly questions: (() => Promise<void>)[] = [];

  /** With `isBlind`, no repository is ever found. */
  constructor(
    private readonly fileSystem: FileSystem,
    private readonly environment: Environment,
    private readonly isBlind = false,
  ) {}

  /** The repository whose working tree holds a real folder, or is that folder. */
  around(folder: string): Repository | undefined {
    if (this.isBlind) return undefined;
    if (!this.byFolder.has(folder)) {
      this.byFolder.set(folder, this.open(folder) ?? (isRoot(folder) ? undefined : this.around(parentOf(folder))));
    }
    return this.byFolder.get(folder);
  }

  /** The repository that a file, or a folder as a whole, belongs to. */
  holding(path: string): Repository | undefined {
    return this.around(parentOf(path));
  }

  /**
   * Runs `decide` on the facts at hand. If it asked for any that only git can give, they are gathered and it runs
   * again, so that it never waits itself, and git is run only when the answer matters.
   */
  async gather<T>(decide: () => T): Promise<T> {
    for (let round = 0, asked = 0; ; round++) {
      const result = decide();
      const questions = this.questions.splice(0).slice(0, MAX_QUESTIONS - asked);
      if (questions.length === 0 || round === MAX_ROUNDS) return result;
      asked += questions.length;
      await Promise.all(questions.map((ask) => ask()));
    }
  }

  private open(root: string): Repository | undefined {
    const { fileSystem, environment } = this;
    const marker = join(root, '.git');
    const type = fileSystem.lstat(marker)?.type;
    if (!type) return undefined;
    // In a worktree or a submodule, .git is a file that names the real folder.
    const text = type === 'file' ? fileSystem.read(marker, MAX_GIT_FILE_BYTES)?.toString() : undefined;
    const named = /^gitdir: (.+)/.exec(text ?? '')?.[1];
    const gitFolder = named === undefined ? marker : resolveText(root, toPortable(named, environment.platform));
    // A look at a share would be a network request.
    if (gitFolder.startsWith('//')) return undefined;
    const gatherLater = (ask: () => Promise<void>): void => void this.questions.push(ask);
    return new Repository(root, gitFolder, { fileSystem, environment, gatherLater });
  }
}
