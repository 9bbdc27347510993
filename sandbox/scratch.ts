import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';

export const REPOSITORY = fileURLToPath(new URL('..', import.meta.url));
export const BUILT_PLUGIN = path.join(REPOSITORY, 'dist/plugin.mjs');

export type Files = Record<string, string>;

export function writeFiles(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
}

/** Polls until `probe` gives something truthy, and returns that. */
export async function until<T>(probe: () => T | Promise<T>, timeoutMs = 60_000): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(20)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${probe}`);
}

/** Windows has its own names for home and temp, and few programs start there without the system's variables. */
function windowsVariables(home: string, temp: string): NodeJS.ProcessEnv {
  const { SystemRoot, SystemDrive, ComSpec, PATHEXT, ProgramFiles } = process.env;
  return { SystemRoot, SystemDrive, ComSpec, PATHEXT, ProgramFiles, USERPROFILE: home, TEMP: temp, TMP: temp };
}

/** A home for a Harness. It is not under the temp folder, where both the guard and the sandbox are lenient. */
export class Scratch {
  readonly home: string;
  readonly harnessHome: string;
  readonly guardHome: string;
  /** The whole environment of a process that lives here. */
  readonly env: NodeJS.ProcessEnv;
  private workspaces = 0;

  constructor(readonly root = Scratch.newFolder()) {
    this.home = path.join(root, 'home');
    this.harnessHome = path.join(this.home, '.dsh');
    this.guardHome = path.join(this.home, '.tool-guard');
    const temp = path.join(root, 'tmp');
    for (const folder of [this.harnessHome, temp]) fs.mkdirSync(folder, { recursive: true });
    this.env = {
      PATH: process.env.PATH,
      LANG: 'C.UTF-8',
      HOME: this.home,
      TMPDIR: temp,
      DSH_HOME: this.harnessHome,
      DSH_TELEMETRY_DISABLED: '1',
      ...(process.platform === 'win32' && windowsVariables(this.home, temp)),
    };
  }

  private static newFolder(): string {
    const parent = path.join(REPOSITORY, '.cache/scratch');
    fs.mkdirSync(parent, { recursive: true });
    return fs.realpathSync(fs.mkdtempSync(path.join(parent, 'run-')));
  }

  /** A new project in the home. It is a repository of its own, so that git never reaches ours. */
  workspace(files: Files = {}): string {
    const folder = path.join(this.home, 'projects', `app-${++this.workspaces}`);
    execFileSync('git', ['init', '--quiet', folder], { env: this.env, stdio: 'ignore' });
    writeFiles(folder, files);
    return folder;
  }

  /** Replaces the home patch. A running `dsh web` follows it within about a second. */
  patch(rows: object[]): void {
    const file = path.join(this.harnessHome, 'cordis.patch.yml');
    fs.writeFileSync(`${file}.new`, JSON.stringify(rows));
    fs.renameSync(`${file}.new`, file);
  }

  /** Mounts the built plugin, and after it any other rows. */
  mountPlugin(config: unknown = {}, ...otherRows: object[]): this {
    this.patch([{ insert: [{ id: 'tool-guard', name: pathToFileURL(BUILT_PLUGIN).href, config }, ...otherRows] }]);
    return this;
  }

  remove(): void {
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
