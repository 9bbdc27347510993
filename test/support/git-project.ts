import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { currentEnvironment } from '../../extension/agents/environment';
import { nodeFileSystem } from '../../extension/effects/disk/file-system';
import { type Files, Scratch, writeFiles } from '../../sandbox/scratch';
import { judging } from './project';

const IDENTITY = '[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n';

/** A real repository in a throwaway home, with `committed` in its first commit. */
export function createGitProject(committed: Files, initOptions = '') {
  const scratch = new Scratch();
  const { home, env } = scratch;
  const workspace = path.join(home, 'work/app');
  fs.mkdirSync(workspace, { recursive: true });
  writeFiles(home, { '.gitconfig': IDENTITY });

  /** Runs a command as the user would. It may fail. */
  const attempt = (command: string) =>
    spawnSync('bash', ['-c', command], {
      cwd: workspace,
      env: { ...env, GIT_CEILING_DIRECTORIES: home },
      encoding: 'utf8',
    });

  function shell(command: string): string {
    const { status, stdout, stderr } = attempt(`set -e; ${command}`);
    if (status !== 0) throw new Error(`${command}: ${stderr}`);
    return stdout;
  }

  let earlier = Date.now() / 1000 - 3600;

  /** The files are backdated, because git itself is unsure of a file that is as new as its index. */
  function commit(files: Files): void {
    writeFiles(workspace, files);
    earlier += 1;
    for (const name of Object.keys(files)) fs.utimesSync(path.join(workspace, name), earlier, earlier);
    shell('git add -A; git commit -qm Work');
  }

  shell(`git init -q --template= ${initOptions}`);
  commit(committed);
  const environment = { ...currentEnvironment({ HOME: home }), tempFolder: env.TMPDIR! };
  return {
    ...judging(workspace, environment, nodeFileSystem),
    attempt,
    shell,
    commit,
    /** Names are relative to the workspace. */
    put: (files: Files) => writeFiles(workspace, files),
    write: (file: string, text: string) => writeFiles(home, { [file]: text }),
    remove: () => scratch.remove(),
  };
}
