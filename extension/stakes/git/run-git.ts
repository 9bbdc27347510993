import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Environment } from '../../common/environment';

/** The subcommands that the guard uses. None of them loads the index, looks at the working tree or takes a lock. */
export type GitArguments = readonly [
  'cat-file' | 'config' | 'for-each-ref' | 'ls-tree' | 'rev-list' | 'symbolic-ref',
  ...string[],
];

export interface GitAnswer {
  /** Undefined if git is missing, took too long or printed too much. */
  status: number | undefined;
  output: string;
}

/** How the facts of a repository get answers from git without waiting for them. */
export interface GitAccess {
  run(args: GitArguments): Promise<GitAnswer>;
  /** Notes that an answer is missing. `ask` gets it, and is left out if the question is waiting already. */
  lack(ask?: () => Promise<void>): void;
}

export const NO_ANSWER: GitAnswer = { status: undefined, output: '' };

const TIMEOUT_MS = 2000;
const MAX_OUTPUT_BYTES = 2 ** 25;

const SAFE_VARIABLES = {
  // A partial clone would otherwise fetch the objects that it lacks.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: '',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_LITERAL_PATHSPECS: '1',
  // The config may name files and sockets for traces.
  GIT_TRACE2: '0',
  GIT_TRACE2_EVENT: '0',
  GIT_TRACE2_PERF: '0',
};

/** Asks git about its own records. It never rejects. */
export function runGit(
  { root, gitFolder }: { root: string; gitFolder: string },
  args: GitArguments,
  { home, variables }: Environment,
): Promise<GitAnswer> {
  const program = findGit(root);
  if (program === undefined) return Promise.resolve(NO_ANSWER);
  const { SystemRoot } = process.env;
  const env = { ...SAFE_VARIABLES, HOME: home, XDG_CONFIG_HOME: variables.XDG_CONFIG_HOME, SystemRoot };
  const words = ['--no-pager', '-c', 'core.fsmonitor=', '-c', `core.hooksPath=${os.devNull}`, `--git-dir=${gitFolder}`];
  const options = { cwd: gitFolder, env, timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true };
  return new Promise<GitAnswer>((resolve) => {
    execFile(program, [...words, ...args], options, (error, output) => {
      resolve({ status: !error ? 0 : typeof error.code === 'number' ? error.code : undefined, output });
    });
  }).catch(() => NO_ANSWER);
}

/** A project can put programs of its own on the PATH, as npx and direnv do, so those folders are passed over. */
function findGit(root: string): string | undefined {
  const name = process.platform === 'win32' ? 'git.exe' : 'git';
  return (process.env.PATH ?? '')
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder) && !folder.includes('node_modules'))
    .map((folder) => path.join(folder, name))
    .find((file) => !file.startsWith(path.join(root, path.sep)) && fs.existsSync(file));
}
