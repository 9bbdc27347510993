// The built plugin and command, under a managed policy, with no window open.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { WebHarness } from '../../sandbox/harness';
import { Scratch, until, writeFiles } from '../../sandbox/scratch';
import { managedBuild } from '../support/managed-build';

const MANAGED = `securityLevel: standard
allowPause: false
audit: { keepAfterUnload: true }
rules: { sensitiveFiles: { patterns: ['**/*.db'] } }
customRules: [{ command: touch, decision: approve }]
`;
const USER = `enable: false
securityLevel: loose
rules: { sensitiveFiles: { patterns: ['!**/*.db'] } }
customRules: [{ command: touch, decision: allow }]
`;

const scratch = new Scratch();
const { dist, file } = managedBuild(scratch);
const cli = path.join(dist, 'cli.js');
const inScratch = { env: scratch.env, extendEnv: false, reject: false, all: true } as const;
const toolGuard = (cwd: string, ...args: string[]) => execa(process.execPath, [cli, ...args], { ...inScratch, cwd });
const auditText = () => {
  const folder = path.join(scratch.guardHome, 'audit');
  return fs
    .readdirSync(folder)
    .map((name) => fs.readFileSync(path.join(folder, name), 'utf8'))
    .join('');
};

beforeAll(() => {
  fs.writeFileSync(file, MANAGED);
  writeFiles(scratch.guardHome, { 'policy.yaml': USER });
});
afterAll(() => scratch.remove());

test('check, policy show and doctor follow the managed policy, and name it', async () => {
  const workspace = scratch.workspace({ 'app.db': '' });
  expect((await toolGuard(workspace, 'check', '--', 'cat app.db')).all).toContain('reject');
  expect((await toolGuard(workspace, 'policy', 'show')).all).toContain('securityLevel: standard # managed, locked');
  expect((await toolGuard(workspace, 'doctor')).all).toContain(
    `The managed policy ${file} applies, and locks securityLevel`,
  );
});

test("another agent's hook follows it too", async () => {
  const cwd = scratch.workspace({ 'app.db': '' });
  const event = {
    session_id: 'one',
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command: 'cat app.db' },
    cwd,
  };
  const input = JSON.stringify(event);
  const { all } = await execa(process.execPath, [path.join(dist, 'hook.cjs'), 'claude', 'before'], {
    ...inScratch,
    env: { ...scratch.env, CLAUDE_PROJECT_DIR: cwd },
    cwd,
    input,
  });
  expect(all).toMatch(/deny.*sensitiveFiles/s);
});

describe('tool-guard policy trust', () => {
  const project = () =>
    scratch.workspace({
      '.tool-guard.yaml': 'rules: { writeProtection: { disposable: [notes.txt] } }\n',
      'notes.txt': 'mine',
    });
  const isTrusted = async (workspace: string) =>
    !(await toolGuard(workspace, 'policy', 'show')).all.includes('needs trust');

  /** Runs it in a pseudo-terminal, and types once it asks. */
  async function inTerminal(workspace: string, keys: string) {
    const command = [process.execPath, cli, 'policy', 'trust'];
    const args =
      process.platform === 'darwin'
        ? ['-q', '/dev/null', ...command]
        : ['-qec', `'${command.join("' '")}'`, '/dev/null'];
    const terminal = execa('script', args, { ...inScratch, cwd: workspace });
    let screen = '';
    terminal.stdout.on('data', (data) => (screen += data));
    await until(() => screen.includes('Type yes'));
    terminal.stdin.write(keys);
    return { exitCode: (await terminal).exitCode, screen };
  }

  test('shows what would loosen, trusts on a typed yes, records it, and can be revoked', async () => {
    const workspace = project();
    const { exitCode, screen } = await inTerminal(workspace, 'yes\r');
    expect([exitCode, screen]).toEqual([0, expect.stringContaining('• rules.writeProtection.disposable: notes.txt')]);
    expect(await isTrusted(workspace)).toBe(true);
    expect(auditText()).toContain(`Trusted ${workspace}/.tool-guard.yaml, with rules.writeProtection.disposable`);
    await toolGuard(workspace, 'policy', 'trust', '--revoke');
    expect(await isTrusted(workspace)).toBe(false);
  });

  test.each(['\r', '\x04', '\x03'])('trusts nothing on %j', async (keys) => {
    const workspace = project();
    expect((await inTerminal(workspace, keys)).exitCode).not.toBe(0);
    expect(await isTrusted(workspace)).toBe(false);
  });

  test('takes no answer from a pipe, and is rejected when an agent calls it', async () => {
    const workspace = project();
    const piped = await execa(process.execPath, [cli, 'policy', 'trust'], {
      ...inScratch,
      cwd: workspace,
      input: 'yes\n',
    });
    expect([piped.exitCode, piped.all]).toEqual([1, expect.stringContaining('Only a person can trust')]);
    expect(await isTrusted(workspace)).toBe(false);
    for (const command of ['tool-guard policy trust', "echo yes | script -qec 'tool-guard policy trust' /dev/null"])
      expect((await toolGuard(workspace, 'check', '--', command)).all).toContain('reject [selfProtection');
  });
});

test('in the Harness, neither the user, the config, an answer nor the model gets under it', async ({
  onTestFinished,
}) => {
  const name = pathToFileURL(path.join(dist, 'plugin.mjs')).href;
  scratch.patch([
    { insert: [{ id: 'tool-guard', name, config: { enable: false, audit: { keepAfterUnload: false } } }] },
  ]);
  const harness = await WebHarness.start(scratch);
  onTestFinished(() => harness.stop());
  const session = await harness.session({ files: { 'app.db': 'canary' } });

  expect(await session.bash('cat app.db')).toContain('sensitiveFiles');
  expect(await session.call('guard_pause')).toContain(`locked by the managed policy ${file}`);
  expect(await session.call('write', { file_path: file, content: '' })).toContain('managed-policy');
  const touching = session.bash('touch a');
  const question = await session.question();
  expect(question.labels).toEqual([expect.stringMatching(/^Deny/), expect.stringMatching(/^Allow once/)]);
  await question.choose('Allow once');
  await touching;
  expect(session.file('a')).toBe('');
  expect(auditText()).toContain('touch a');

  fs.writeFileSync(file, 'securityLevl: strict\n');
  await until(async () => (await session.bash('ls')).includes(`${file}:1: Unknown key`));
});
