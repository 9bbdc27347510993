import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { afterAll, describe, expect, test } from 'vitest';
import { REPOSITORY } from '../../../sandbox/scratch';
import { createProject } from '../../support/project';

const project = createProject();
afterAll(project.remove);

function cli(args: string[], input?: string, env = {}) {
  const options = { cwd: project.workspace, env: { HOME: project.home, ...env }, input, encoding: 'utf8' } as const;
  return spawnSync(process.execPath, [path.join(REPOSITORY, 'dist/cli.js'), ...args], options);
}

test.each([
  [['--', 'ls -la'], 0],
  [['--', 'cat .env'], 1],
  [['--', `python -c "print(open('README.md').read())"`], 0],
  [['--', 'rm', '-r', 'docs'], 3],
  [['--level', 'loose', '--', 'cat .env'], 0],
  [['--cwd', 'src', '--', 'rm app.ts'], 3],
  [[], 2],
  [['--level', 'lax', '--', 'ls'], 2],
  [['--cwd', 'missing', '--', 'ls'], 2],
  [['--batch', 'ls'], 2],
])('check %j exits with %i', (args, status) => expect(cli(['check', ...args]).status).toBe(status));

test('check names each effect, the part that caused it and the rule, and writes nothing', () => {
  expect(cli(['check', '--', 'cd docs && rm guide.md']).stdout).toBe(`approve: a human must decide

cd docs  (0-7)
  Runs cd docs

rm guide.md  (11-22)
  Runs rm guide.md
  Deletes docs/guide.md
    approve [writeProtection: delete] Deletes docs/guide.md
      Work would be lost, because the repository has no commit: docs/guide.md
`);
  expect(fs.existsSync(project.environment.guardHome)).toBe(false);
});

test('check speaks Chinese in a Chinese locale, and keeps escape sequences out of the terminal', () => {
  const { stdout } = cli(['check', '--', 'rm notes.txt "\x1b[2J"'], undefined, { LANG: 'zh_CN.UTF-8' });
  expect(stdout).toContain('删除 notes.txt');
  expect(stdout).toContain('<U+001B>');
  expect(stdout).not.toContain('\x1b');
});

test("check follows the plugin's config in the Harness's home", () => {
  project.write(
    'other-dsh/cordis.patch.yml',
    '- insert: [{ id: tool-guard, name: x, config: { securityLevel: strict } }]',
  );
  expect(cli(['check', '--', 'ls'], undefined, { DSH_HOME: path.join(project.home, 'other-dsh') }).status).toBe(3);
});

test.each(['doctor', 'policy show'])('%s takes a missing --cwd as wrong usage', (command) => {
  expect(cli([...command.split(' '), '--cwd', 'missing']).status).toBe(2);
});

test('the faults of a policy and of a patch are told in Chinese too', () => {
  project.write('work/broken/.tool-guard.yaml', 'rulez: {}');
  project.write('broken-dsh/cordis.patch.yml', 'id: a');
  const env = { LC_MESSAGES: 'zh_CN.UTF-8', DSH_HOME: path.join(project.home, 'broken-dsh') };
  expect(cli(['check', '--cwd', '../broken', '--', 'ls'], undefined, env).stderr).toContain(':1: 错误: 未知的键');
  expect(cli(['policy', 'validate', '--cwd', '../broken'], undefined, env).stdout).toContain(':1: 错误: 未知的键');
  expect(cli(['install'], undefined, env).stderr).toContain('不是补丁列表');
});

test('a batch answers every line in order, under the policy of its cwd, whatever is wrong with a line', () => {
  project.write('work/other/.tool-guard.yaml', 'securityLevel: strict\n');
  project.write('work/app-old/.tool-guard.yaml', '\nrulez: {}\n');
  const ls = (cwd) => JSON.stringify({ tool: 'bash', args: { command: 'ls' }, cwd });
  const lines = [`\uFEFF${ls(undefined)}`, '{oops', 'null', ls('../other'), ls('../app-old')];
  const { status, stdout } = cli(['check', '--batch'], lines.join('\r\n'));
  const answers = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect([status, ...answers.map(({ decision, rule }) => `${decision} ${rule}`)]).toEqual([
    0,
    'allow null',
    'reject invalidInput',
    'reject invalidInput',
    'approve level',
    'reject policy',
  ]);
  expect(answers[4].reason).toMatch(/\.tool-guard\.yaml:2: .*rulez/);
});

describe('lines with a session', () => {
  /** A line is a bash command, or a whole call. */
  function replay(lines: (string | object)[], ...options: string[]) {
    const calls = lines.map((line) => (typeof line === 'string' ? bash(line) : line));
    const input = calls.map((call) => JSON.stringify({ session: 'one', ...call })).join('\n');
    const answers = cli(['check', '--batch', ...options], input).stdout.trim();
    return answers.split('\n').map((line) => JSON.parse(line).decision);
  }
  const bash = (command: string, more = {}) => ({ tool: 'bash', args: { command }, ...more });
  const write = (file_path: string, content: string) => ({ tool: 'write', args: { file_path, content } });
  const denied = (command: string) => bash(command, { answer: 'deny' });

  test.each<[string, (string | object)[], string]>([
    ['see a file that they made', ['touch new.txt', 'rm new.txt'], 'allow approve'],
    ['miss a file that they deleted', ['rm notes.txt', 'echo x > notes.txt'], 'approve allow'],
    ['change nothing by a denied call', [denied('rm notes.txt'), 'echo x > notes.txt'], 'approve approve'],
    ['follow a moved folder', ['mv docs old', 'rm docs/guide.md', 'rm old/guide.md'], 'allow allow approve'],
    ['follow a link that they made', ['ln -s config settings', 'cat settings/secrets.yml'], 'allow reject'],
    [
      'keep a grant',
      [bash('rm notes.txt', { answer: 'session' }), 'touch notes.txt; rm -f notes.txt'],
      'approve allow',
    ],
    ['judge a script that they wrote', [write('a.sh', 'rm -rf ~'), 'bash a.sh'], 'allow reject'],
    ['tighten their level', [{ tool: 'guard_set_level', args: { level: 'strict' } }, 'ls'], 'allow approve'],
    ['do not reach another session', ['touch a', bash('rm a', { session: 'two' })], 'allow allow'],
    ['do not reach a line without one', ['touch a', bash('rm a', { session: undefined })], 'allow allow'],
    ['are refused for an answer that there is not', [bash('ls', { answer: 'always' }), 'ls'], 'reject allow'],
  ])('%s', (_, lines, decisions) => expect(replay(lines).join(' ')).toBe(decisions));

  test('take --level', () => expect(replay(['ls'], '--level', 'strict')).toEqual(['approve']));

  test('write nothing, whatever the policy keeps', () => {
    project.write('keeping/policy.yaml', 'audit: { keepAfterUnload: true }');
    const home = path.join(project.home, 'keeping');
    const calls = [bash('rm notes.txt'), { tool: 'guard_set_level', args: { level: 'strict' } }, write('a', 'a')];
    const input = calls.map((call) => JSON.stringify({ session: 'one', ...call })).join('\n');
    expect(cli(['check', '--batch'], input, { DSH_TOOL_GUARD_HOME: home }).stdout.match(/"approve"/g)).not.toBeNull();
    expect(fs.readdirSync(home)).toEqual(['policy.yaml']);
    expect(['notes.txt', 'a'].map((file) => fs.existsSync(path.join(project.workspace, file)))).toEqual([true, false]);
  });
});

test.each([
  [['check', '--help'], 0],
  [['check', '--', 'ls'], 0],
  [['check', '--', 'cat .env'], 1],
  [['policy', 'show'], 0],
])('a reader that has closed the pipe changes neither the status nor the errors of %j', async (args, status) => {
  const options = { cwd: project.workspace, env: { HOME: project.home }, extendEnv: false, reject: false };
  const child = execa(process.execPath, [path.join(REPOSITORY, 'dist/cli.js'), ...args], options);
  child.stdout.destroy();
  expect(await child).toMatchObject({ exitCode: status, stderr: '' });
});
