import fs from 'node:fs';
import { expect, test } from 'vitest';
import { PolicyStore } from '../../../extension/policy/store';
import { contentsOf, scratchProject, startGuard } from './fixture';

function managedGuard(text: string, user = '') {
  const project = scratchProject();
  project.write('managed/policy.yaml', text);
  project.write('.tool-guard/policy.yaml', user);
  const policies = new PolicyStore(project.environment.guardHome, { managedFolder: `${project.home}/managed` });
  return { ...startGuard({ project, policies }), policies, file: `${project.home}/managed/policy.yaml` };
}

const ASK_BEFORE_PUSH = 'customRules: [{ command: git push, decision: approve }]';

test('what a managed rule asks about is asked every time, whatever has been granted', async () => {
  const { bash, guard } = managedGuard(
    `${ASK_BEFORE_PUSH}\nrules: { writeProtection: { requireApprovalForDelete: true } }`,
  );
  await bash('ls');
  guard.controls.grantRule('writeProtection', 10);
  for (const command of ['git push', 'git push', 'rm notes.txt', 'rm notes.txt']) {
    const { card, allowed } = await bash(command, 'once');
    expect([card.scope, allowed]).toEqual([undefined, true]);
  }
  expect(await bash('echo x > notes.txt')).toMatchObject({ asked: false, allowed: true });
});

test('a pause lifts the built-in rules, and not the managed ones', async () => {
  const { bash, guard } = managedGuard(`${ASK_BEFORE_PUSH}\nrules: { sensitiveFiles: { patterns: ['**/*.db'] } }`);
  guard.controls.pause(5);
  expect(await bash('rm notes.txt')).toMatchObject({ asked: false, allowed: true });
  expect(await bash('git push')).toMatchObject({ asked: true, allowed: false });
  expect(await bash('cat data/app.db')).toMatchObject({ asked: false, allowed: false });
});

test.each([
  ["rules: { sensitiveFiles: { patterns: ['**/*.db'] } }", true],
  [ASK_BEFORE_PUSH, false],
])('under %s, results are masked during a pause: %s', async (managed, isMasked) => {
  const { bash, guard, connection } = managedGuard(managed);
  guard.controls.pause(5);
  const { request } = await bash('grep -r x .');
  expect((await connection.maskingPlan(request)) !== undefined).toBe(isMasked);
});

test('a call that nobody answers is denied, although the user says allow', async () => {
  const { start, clock } = managedGuard(ASK_BEFORE_PUSH, 'approval: { defaultOnTimeout: allow }');
  const { decision } = await start('bash', { command: 'git push' });
  clock.advance(121_000);
  expect(await decision).toMatchObject({ allowed: false });
});

test('the panel cannot loosen a locked setting, and is told which file locks it', async () => {
  const { guard, workspace, file, bash, snapshot, policies } = managedGuard(
    'securityLevel: standard\nallowPause: false\nrules: { pathWhitelist: { enabled: true } }',
  );
  await bash('ls');
  for (const target of [{ folder: workspace }, { sessionKey: snapshot().sessions[0].key }]) {
    for (const change of [
      { setting: 'level', level: 'loose' },
      { setting: 'rule', rule: 'pathWhitelist', enabled: false },
      { setting: 'whitelist', path: '/data', listed: true },
    ] as const) {
      await expect(guard.controls.change(target, change)).rejects.toThrow(file);
    }
  }
  expect(() => guard.controls.pause(5)).toThrow(file);
  expect(() => guard.controls.grantRule('pathWhitelist', 5)).toThrow(file);
  expect(policies.overrideOf(workspace)).toEqual({});
  expect(snapshot().folders[0]).toMatchObject({ allowsPause: false, level: 'standard' });
  expect(snapshot().folders[0].locks).toContainEqual({ key: 'securityLevel', file, value: 'standard' });

  await guard.controls.change({ folder: workspace }, { setting: 'level', level: 'strict' });
  expect(snapshot().sessions[0].level).toBe('strict');
});

test('required audit files are written although the user switches them and the guard off, and Clear Log keeps them', async () => {
  const user = 'enable: false\naudit: { keepAfterUnload: false }';
  const { bash, guard, project } = managedGuard('audit: { keepAfterUnload: true }', user);
  await bash('echo on-record');
  guard.controls.clearLog();
  expect(contentsOf(`${project.environment.guardHome}/audit`)).toContain('echo on-record');
});

test('a call is rejected while its required record cannot be written', async () => {
  const { bash, project, records, file } = managedGuard('audit: { keepAfterUnload: true }');
  project.write('.tool-guard/audit', 'a file in place of the folder');
  expect(await bash('ls')).toMatchObject({ allowed: false, reason: expect.stringContaining(`${file} requires`) });
  expect(await records()).toMatchObject([{ blocked: true }]);
  fs.rmSync(`${project.environment.guardHome}/audit`);
  expect(await bash('ls')).toMatchObject({ allowed: true });
});

test('answers about what is locked lead to no suggestion, and the card names the file', async () => {
  const { bash, guard, file } = managedGuard('rules: { irreversible: { enabled: true } }');
  for (let count = 0; count < 3; count++)
    expect((await bash('git push --force origin topic', 'once')).card.lockedBy).toBe(file);
  expect(await guard.learning.suggestions()).toEqual([]);
});

test("a user's allowPause: false ends a pause, and refuses the next", async () => {
  const { bash, guard, policies, snapshot } = startGuard();
  await bash('ls');
  guard.controls.pause(5);
  policies.editUserPolicy({ allowPause: false });
  expect(snapshot().sessions[0].pausedUntil).toBeNull();
  expect(guard.controls.pause(5).refused).toBe(1);
  expect(await bash('rm notes.txt')).toMatchObject({ asked: true });
});
