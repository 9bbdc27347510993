import type { Environment } from '../../common/environment';
import { isRoot, join, parentOf, resolveText, toPortable } from '../../common/paths';
import type { FileSystem } from '../../effects/disk/file-system';
import { Repository } from './repository';
import { NO_ANSWER, runGit } from './run-git';

const MAX_GIT_FILE_BYTES = 4096;
/** Runs of git for one call. What would need more stays in doubt. */
const MAX_RUNS = 40;

/** The repositories that one judgement looks at. Nothing is read before a rule needs it. */
export class Repositories {
  private readonly byFolder = new Map<string, Repository | undefined>();
  private readonly questions: (() => Promise<void>)[] = [];
  private lacksAnswer = false;
  private runs = 0;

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

  /** Whether anything was asked for, since this was last called, that git has yet to tell. */
  takeLack(): boolean {
    const { lacksAnswer } = this;
    this.lacksAnswer = false;
    return lacksAnswer;
  }

  /** Runs `decide` on the facts at hand, and again whenever git has been asked for those that it lacked. */
  async gather<T>(decide: () => T): Promise<T> {
    for (;;) {
      const result = decide();
      if (!this.takeLack()) return result;
      await this.askGit();
    }
  }

  /** Puts the waiting questions to git. */
  async askGit(): Promise<void> {
    await Promise.all(this.questions.splice(0).map((ask) => ask()));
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
    const repository: Repository = new Repository(root, gitFolder, {
      fileSystem,
      environment,
      run: async (args) => (++this.runs > MAX_RUNS ? NO_ANSWER : runGit(repository, args, environment)),
      lack: (ask) => {
        this.lacksAnswer = true;
        if (ask) this.questions.push(ask);
      },
    });
    return repository;
  }
}
