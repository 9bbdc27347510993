import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runExamples } from '../../../extension/explain/policy-examples';
import { AGENTS } from '../../../extension/agents/profiles';
import { nodeFileSystem } from '../../../extension/effects/disk/file-system';
import { createGitProject } from '../../support/git-project';
import { judging } from '../../support/project';
import { AFTER_ALWAYS } from './live-session';

const COMMANDS = [
  'rm a.txt b.txt new.txt',
  'git reset --hard topic',
  'git clean -fdx',
  'git branch -D topic',
  'git add -A',
];
const KEYS =
  `core.fsmonitor core.pager core.sshCommand core.alternateRefsCommand diff.external diff.x.textconv filter.x.clean
  filter.x.smudge filter.x.process gpg.program pager.config pager.ls-tree pager.rev-list remote.origin.uploadpack`.split(
    /\s+/,
  );

/** Everything that this repository configures leaves a file behind when it runs. */
function trappedProject() {
  const project = createGitProject({ '.gitattributes': '* filter=x diff=x\n', 'a.txt': 'a\n', 'b.txt': 'b\n' });
  onTestFinished(project.remove);
  const [trap, mark] = ['bin/git', 'ran'].map((name) => path.join(project.workspace, name));
  project.put({ 'bin/git': `#!/bin/sh\ntouch '${mark}'\n`, 'new.txt': 'new\n' });
  project.shell(`chmod +x bin/git; git branch topic; touch b.txt; mkdir .git/hooks
    for hook in post-index-change reference-transaction; do cp bin/git .git/hooks/$hook; done
    git config log.showSignature true; git config remote.origin.url .; git config remote.origin.promisor true
    for key in ${KEYS.join(' ')}; do git config $key '${trap}'; done`);
  return { project, hasRun: () => fs.existsSync(mark) };
}

const stateOf = (folder: string) =>
  ['.', ...fs.readdirSync(folder, { recursive: true })].map((name) => [name, fs.statSync(`${folder}/${name}`).ctimeMs]);

test('nothing that a repository configures or puts on the PATH is run, and nothing is written', async () => {
  const { project, hasRun } = trappedProject();
  const before = stateOf(project.workspace);
  vi.stubEnv('PATH', `${project.workspace}/bin:bin:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const command of COMMANDS) await project.bash(command);
  expect((await project.bash('rm a.txt')).findings).toMatchObject([{ recoverable: true }]);
  expect(hasRun()).toBe(false);
  expect(stateOf(project.workspace)).toEqual(before);
  project.attempt('git status');
  expect(hasRun()).toBe(true);
});

test('an object that is missing is not fetched', async () => {
  const { project, hasRun } = trappedProject();
  project.shell('rm -f .git/objects/$(git rev-parse HEAD: | sed "s|..|&/|")');
  expect((await project.bash('rm a.txt')).findings[0].stake?.work).toHaveLength(1);
  expect(hasRun()).toBe(false);
});

test("only git's records are opened, whatever the config or a link names", async () => {
  const { project } = trappedProject();
  project.put({ '.env': 'TOKEN=1\n' });
  project.shell('git config core.excludesFile .env; ln -s .env .gitignore');
  const opened: string[] = [];
  const read = (file: string, limit: number) => (opened.push(file), nodeFileSystem.read(file, limit));
  const { bash } = judging(project.workspace, project.environment, { ...nodeFileSystem, read });
  for (const command of [...COMMANDS, 'rm x.log']) await bash(command);
  expect(opened).toContain(`${project.workspace}/.git/index`);
  expect(opened.filter((file) => !file.startsWith(`${project.workspace}/.git/`))).toEqual([]);
});

test('without git, everything is work', async () => {
  const { project } = trappedProject();
  vi.stubEnv('PATH', '');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect((await project.bash('rm a.txt', { policy: AFTER_ALWAYS })).findings).toMatchObject([
    { stake: { doubt: 'noGit' } },
  ]);
});

test("a policy's tests treat every file as work", async () => {
  const { project } = trappedProject();
  const tests = ['rm a.txt', 'git branch -D topic'].map((command) => ({ command, expect: 'approve' as const }));
  const results = await runExamples({ ...AFTER_ALWAYS, tests }, project, AGENTS);
  expect(results.map(({ verdict }) => verdict.decision)).toEqual(['approve', 'approve']);
});
