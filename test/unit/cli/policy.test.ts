import { Command } from 'commander';
import { afterEach, expect, test, vi } from 'vitest';
import { addPolicyCommand } from '../../../extension/cli/policy';
import { APP_FILE, policyHome, USER_FILE } from '../../support/policy-home';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  process.exitCode = undefined;
});

async function run(files: Record<string, string>, ...args: string[]) {
  const { home, workspace } = policyHome(files);
  for (const [name, value] of Object.entries({ HOME: home, DSH_HOME: '', DSH_TOOL_GUARD_HOME: '', LC_ALL: 'C' }))
    vi.stubEnv(name, value);
  const log = vi.spyOn(console, 'log').mockImplementation(() => undefined);
  const program = new Command().exitOverride();
  addPolicyCommand(program);
  await program.parseAsync(['policy', ...args, '--cwd', workspace], { from: 'user' });
  return { status: process.exitCode ?? 0, output: log.mock.calls.join('\n').replaceAll(home, '~') };
}

test("validate checks the user's and the project's file, and a warning does not fail", async () => {
  expect(await run({ [USER_FILE]: '', [APP_FILE]: '\nenable: false' }, 'validate')).toEqual({
    status: 0,
    output: `~/${USER_FILE}: valid\n~/${APP_FILE}:2: warning: This switches the guard off.\n~/${APP_FILE}: valid`,
  });
});

test.each(['validate', 'test'])('%s fails on a pattern that the guard would skip', async (command) => {
  const { status, output } = await run({ [APP_FILE]: 'rules: { dangerousCommands: { patterns: [(] } }' }, command);
  expect(status).toBe(1);
  expect(output).toContain(':1: error: An entry of rules.dangerousCommands.patterns is skipped.');
});

test('a named file that is missing fails', async () => {
  expect(await run({}, 'test', 'missing.yaml')).toEqual({
    status: 1,
    output: 'missing.yaml: error: There is no such file.',
  });
});

test('test judges under the file alone, names the failing line, and keeps the terminal safe', async () => {
  const tests = 'tests:\n  - { command: "echo \\e[2J", expect: allow }\n  - { command: git clean -fd, expect: allow }';
  const { status, output } = await run({ [USER_FILE]: 'securityLevel: strict', [APP_FILE]: tests }, 'test');
  expect(status).toBe(1);
  expect(output).toContain(
    `ok   allow   echo <U+001B>[2J\nFAIL allow   git clean -fd\n~/${APP_FILE}:3: error: Expected allow`,
  );
  expect(output).toContain('1 of 2 examples pass');
});

test('show gives each layer, and what an untrusted file waits with', async () => {
  const { output } = await run({ [USER_FILE]: 'securityLevel: strict', [APP_FILE]: 'enable: false' }, 'show');
  expect(output).toContain('securityLevel: strict # user');
  expect(output).toContain('enable: true # default');
  expect(output).toContain('#   enable: false (needs trust)');
});

test("show sees the plugin's config in the home patch", async () => {
  const patch = '- insert: [{ id: tool-guard, name: /plugin.mjs, config: { approval: { timeoutSeconds: 5 } } }]';
  const { output } = await run({ '.dsh/cordis.patch.yml': patch }, 'show');
  expect(output).toContain('timeoutSeconds: 5 # plugin');
});

test('show --json is JSON, and fails when calls would be rejected', async () => {
  const { status, output } = await run({ [USER_FILE]: '"\\u009b": 1' }, 'show', '--json');
  expect(status).toBe(1);
  expect(JSON.parse(output).blocker).toMatchObject({ file: `~/${USER_FILE}`, line: 1 });
  expect(output).not.toContain('\u009b');
});
