import type { Environment } from '../../common/environment';
import { memoize } from '../../common/memoize';
import { isRoot, isWithin, rootOf } from '../../common/paths';
import { Disk } from '../../effects/disk/disk';
import type { FileSystem } from '../../effects/disk/file-system';
import { display } from '../../effects/core/value';
import type { Policy } from '../../policy/policy';
import { type Agents, guardedPlaces, placesOf } from './agent-places';

const SHARED_TEMP_FOLDERS = ['/tmp', '/var/tmp', '/dev/shm', '/private/tmp', '/private/var/tmp'];

const SYSTEM_FOLDER = new RegExp(
  '^(/private)?/(' +
    'bin|boot|dev|etc|home|lib(32|64|x32)?|media|mnt|nix(/store)?|opt|proc|root|run|sbin|snap|srv|sys|tmp|private|' +
    'usr(/(local(/(s?bin|lib|share))?|s?bin|lib(32|64|exec)?|share|include))?|var(/(lib|log|db|spool))?|' +
    'Applications|Library|System(/Library)?|Users|Volumes|mnt/[a-z])$|' +
    '^[a-z]:/(Windows(/(System32|SysWOW64))?|Program Files( \\(x86\\))?|ProgramData|Users)$',
  'i',
);

const SYSTEM_FILE = new RegExp(
  '^/(usr|s?bin|lib(32|64|x32)?|opt|nix|snap|sys|System|Library|Applications|home/linuxbrew)(/|$)|' +
    '^/proc(?!/(kcore|[^/]+/(mem|environ|fd|root|cwd)))(/|$)|^/dev/(u?random|zero|null|full|stdin|tty|fd/)|' +
    '^(/private)?/etc/([^/]*[-_](release|version)|issue|group|hosts|hostname|resolv\\.conf|timezone|localtime|shells|' +
    'mime\\.types|services|protocols|locale\\.[a-z]+|ld\\.so\\.conf.*|alternatives/.*|apt/sources\\.list.*)$|' +
    '^[A-Z]:/(Windows|Program Files( \\(x86\\))?)(/|$)',
);

const PACKAGE_FOLDER = /\/(site-packages|dist-packages|node_modules|go\/pkg\/mod|lib\/python\d[\d.]*)(\/|$)/;
const TOOLCHAIN_IN_HOME =
  /^(\.(rustup|nvm|pyenv|rbenv|asdf|sdkman|volta|bun|deno|gem|conda\/envs|cargo\/(registry|git|bin)|m2\/repository|gradle\/caches|nuget\/packages|local\/(lib|share\/(uv|mise|pnpm)))|go\/pkg|(mini|ana)conda\d?|miniforge\d?)(\/|$)/;

const tempFoldersOf = memoize(({ tempFolder }: Environment) => [...new Set([tempFolder, ...SHARED_TEMP_FOLDERS])]);

export function isSystemFolder(path: string): boolean {
  return isRoot(path) || SYSTEM_FOLDER.test(path);
}

/** What kind of place a real path is, for one call under one policy. */
export class Places {
  private readonly environment: Environment;
  private readonly writable: string[];
  private readonly readOnly: string[];
  private disk: Disk | undefined;

  constructor(
    private readonly workspace: string,
    whitelist: Policy['rules']['pathWhitelist'],
    private readonly surroundings: Agents & { environment: Environment; fileSystem: FileSystem },
  ) {
    this.environment = surroundings.environment;
    this.writable = whitelist.paths.length === 0 ? [workspace] : [workspace, ...whitelist.paths];
    this.readOnly = whitelist.readOnly;
  }

  within(path: string, folder: string): boolean {
    return isWithin(path, folder, this.environment.platform);
  }

  same(path: string, other: string): boolean {
    return path.length === other.length && this.within(path, other);
  }

  /** Where a path leads on the disk before the call changes it. */
  real(path: string): string {
    this.disk ??= new Disk(this.surroundings.fileSystem, this.environment.platform);
    return this.disk.locate(path).path;
  }

  isReadable(path: string): boolean {
    return this.depthIn(this.writable, path) + this.depthIn(this.readOnly, path) > 0;
  }

  /** The innermost listed folder decides, so a read-only folder may lie in the workspace, or around it. */
  isWritable(path: string): boolean {
    return this.depthIn(this.writable, path) > this.depthIn(this.readOnly, path);
  }

  isTempFolder(path: string): boolean {
    return this.tempFolders().some((folder) => this.same(path, folder));
  }

  /** In a temp folder, but neither in nor around a home or whitelisted folder that lies there. */
  isScratch(path: string): boolean {
    const temp = this.tempFolders().find((folder) => this.within(path, folder));
    if (temp === undefined) return false;
    const { home, guardHome } = this.environment;
    const isAtStake = (kept: string): boolean =>
      this.within(kept, temp) && (this.within(path, kept) || this.within(kept, path));
    const { homes } = guardedPlaces(this.surroundings.agents, this.environment);
    return ![this.writable, this.readOnly, [home, guardHome], homes].some((folders) => folders.some(isAtStake));
  }

  /** Installed software and facts about the machine, which commands may read. */
  isToolchain(path: string): boolean {
    const { home } = this.environment;
    if (PACKAGE_FOLDER.test(path)) return true;
    return this.within(path, home) && !isRoot(home)
      ? TOOLCHAIN_IN_HOME.test(path.slice(home.length + 1))
      : SYSTEM_FILE.test(path);
  }

  /** Long output that the agent has saved for the model. */
  isSavedOutput(path: string): boolean {
    const { savedOutput } = placesOf(this.surroundings.agent, this.environment);
    return this.tempFolders().some(
      (folder) => this.within(path, folder) && savedOutput.some((start) => path.startsWith(start, folder.length + 1)),
    );
  }

  /** Among the calling agent's own plans, memory and temp files. A workspace that lies there is still the user's. */
  isAgentOwn(path: string): boolean {
    return !this.within(path, this.workspace) && placesOf(this.surroundings.agent, this.environment).isOwn(path);
  }

  /** In a folder that the agent's profile opens for reading, such as its skills. */
  isAgentReadable(path: string): boolean {
    return placesOf(this.surroundings.agent, this.environment).readable.some((folder) => {
      if (rootOf(folder)) return this.within(path, this.real(folder));
      const start = `${path}/`.indexOf(`/${folder}/`);
      return start >= 0 && this.within(this.workspace, path.slice(0, start) || '/');
    });
  }

  /** A path as people would write it: relative to the workspace or to home. */
  show(path: string): string {
    const { home } = this.environment;
    if (this.same(path, this.workspace)) return '.';
    if (this.within(path, this.workspace) && !isRoot(this.workspace))
      return display(path.slice(this.workspace.length + 1));
    return display(this.within(path, home) && !isRoot(home) ? `~${path.slice(home.length)}` : path);
  }

  /** The length of the innermost of these folders that holds the path; 0 if none does. */
  private depthIn(folders: readonly string[], path: string): number {
    return folders.reduce((depth, folder) => (this.within(path, folder) ? Math.max(depth, folder.length) : depth), 0);
  }

  private tempFolders(): string[] {
    return tempFoldersOf(this.environment);
  }
}
