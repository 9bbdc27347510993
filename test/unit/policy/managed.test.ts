import fs from 'node:fs';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { checkPolicy } from '../../../extension/agents/doctor-policy';
import { lockOn } from '../../../extension/policy/floor';
import { applyPatch } from '../../../extension/policy/layers';
import { managedFolders } from '../../../extension/policy/locations';
import { describeExplanation } from '../../../extension/policy/report';
import { APP_FILE, MANAGED_FILE, policyHome, USER_FILE } from '../../support/policy-home';

afterEach(() => void vi.unstubAllEnvs());

const FILES = {
  'work/app/.env': '',
  'work/app/a.db': '',
  'work/app/notes.txt': '',
  'work/app/vendor/a': '',
  'other/a': '',
};
const rules = (value: object) => ({ rules: value });
const custom = (...customRules: object[]) => ({ customRules });
const ALLOW_ALL = custom({ tool: '*', decision: 'allow' }, { path: '**', decision: 'allow' });
const NO_PUBLISH = custom({ command: 'acme ship', decision: 'reject' });
const DATABASES = rules({ sensitiveFiles: { patterns: ['**/*.db'] } });
const SECRETS_ON = rules({ sensitiveFiles: { enabled: true } });
const ONE_HOST = rules({ network: { enabled: true, allowedHosts: ['corp.example'] } });

/** The verdict when `other` is said by each of the layers in turn. */
async function verdicts(managed: object, other: object, command: string) {
  const results = [];
  for (const layer of ['user', 'plugin', 'trusted', 'untrusted', 'panel', 'session']) {
    const home = policyHome({ ...FILES, [MANAGED_FILE]: JSON.stringify(managed) });
    if (layer === 'user') home.write(USER_FILE, JSON.stringify(other));
    if (layer.endsWith('trusted')) home.write(APP_FILE, JSON.stringify(other));
    if (layer === 'trusted') home.trust(APP_FILE);
    if (layer === 'panel') home.store.setOverride(home.workspace, other);
    const resolved = home.resolve(layer === 'plugin' ? { config: other } : {});
    const policy = layer === 'session' ? applyPatch(resolved, other, home) : resolved;
    results.push(await home.bash(command, policy));
  }
  return results;
}

describe('what the managed policy sets', () => {
  test.each<[object, object, string, string]>([
    [NO_PUBLISH, { enable: false }, 'acme ship', 'reject'],
    [NO_PUBLISH, ALLOW_ALL, 'acme ship', 'reject'],
    [custom({ command: 'git push', decision: 'approve' }), ALLOW_ALL, 'git push', 'approve'],
    [DATABASES, rules({ sensitiveFiles: { patterns: ['!**/*.db'] } }), 'cat a.db', 'reject'],
    [DATABASES, rules({ sensitiveFiles: { enabled: false } }), 'cat a.db', 'reject'],
    [DATABASES, { securityLevel: 'loose' }, 'cat a.db', 'reject'],
    [DATABASES, ALLOW_ALL, 'cat a.db', 'reject'],
    [SECRETS_ON, rules({ sensitiveFiles: { patterns: ['!**/.env'] } }), 'cat .env', 'reject'],
    [SECRETS_ON, ALLOW_ALL, 'cat .env', 'reject'],
    [rules({ dangerousCommands: { patterns: ['^acme'] } }), ALLOW_ALL, 'acme', 'reject'],
    [rules({ dangerousCommands: { patterns: ['^acme'] } }), { securityLevel: 'loose' }, 'acme', 'reject'],
    [rules({ irreversible: { enabled: true } }), ALLOW_ALL, 'git push --force', 'approve'],
    [
      rules({ pathWhitelist: { enabled: true } }),
      rules({ pathWhitelist: { paths: ['~'] } }),
      'touch ~/other/b',
      'approve',
    ],
    [rules({ pathWhitelist: { readOnly: ['vendor'] } }), ALLOW_ALL, 'touch vendor/b', 'approve'],
    [
      rules({ pathWhitelist: { readOnly: ['vendor'] } }),
      rules({ pathWhitelist: { paths: ['vendor'] } }),
      'touch vendor/b',
      'approve',
    ],
    [
      rules({ writeProtection: { requireApprovalForDelete: true } }),
      rules({ writeProtection: { disposable: ['**'] } }),
      'rm notes.txt',
      'approve',
    ],
    [ONE_HOST, rules({ network: { allowedHosts: ['*'] } }), 'curl https://example.com', 'reject'],
    [ONE_HOST, ALLOW_ALL, 'curl https://example.com', 'reject'],
    [{ securityLevel: 'strict' }, { securityLevel: 'standard' }, 'ls', 'approve'],
    [{ securityLevel: 'strict' }, ALLOW_ALL, 'ls', 'approve'],
  ])('%j holds against %j in every layer, and is locked: %s', async (managed, other, command, decision) => {
    for (const verdict of await verdicts(managed, other, command)) {
      expect(verdict.decision).toBe(decision);
      expect(verdict.findings.find(({ lockedBy }) => lockedBy)).toMatchObject({ decision, scope: undefined });
    }
  });

  test.each<[object, object, string, string]>([
    [{ securityLevel: 'standard' }, { securityLevel: 'loose' }, 'cat .env', 'reject'],
    [{ securityLevel: 'standard' }, { enable: false }, 'cat .env', 'reject'],
    [rules({ pathWhitelist: { paths: [] } }), rules({ pathWhitelist: { paths: ['~'] } }), 'touch ~/other/b', 'approve'],
    [{ securityLevel: 'loose' }, { securityLevel: 'strict' }, 'ls', 'approve'],
    [custom({ command: 'acme', decision: 'allow' }), NO_PUBLISH, 'acme ship', 'reject'],
    [ONE_HOST, {}, 'curl https://corp.example', 'allow'],
    [{ securityLevel: 'loose' }, {}, 'cat .env', 'allow'],
  ])('%j with %j in any layer gives %s the stricter verdict', async (managed, other, command, decision) => {
    expect((await verdicts(managed, other, command)).map((it) => it.decision)).toEqual(Array(6).fill(decision));
  });

  test.each<[object, object, string]>([
    [DATABASES, rules({ sensitiveFiles: { patterns: ['!**/.env'] } }), 'cat .env'],
    [NO_PUBLISH, { securityLevel: 'loose' }, 'rm notes.txt'],
    [NO_PUBLISH, custom({ command: 'git push', decision: 'allow' }), 'git push --force'],
    [
      rules({ pathWhitelist: { readOnly: ['vendor'] } }),
      rules({ pathWhitelist: { paths: ['~/other'] } }),
      'touch ~/other/b',
    ],
  ])('%j leaves the user free to say %j', async (managed, other, command) => {
    expect((await verdicts(managed, other, command))[0].decision).toBe('allow');
  });

  test("a mapping cannot hide a tool's effects from it", async () => {
    const { call } = policyHome({
      ...FILES,
      [MANAGED_FILE]: JSON.stringify({ ...DATABASES, tools: { mcp__shop__refund: { irreversible: true } } }),
      [USER_FILE]: 'tools: { mcp__fs__read_file: {}, mcp__shop__refund: {} }',
    });
    expect((await call('mcp__fs__read_file', { path: 'a.db' })).decision).toBe('reject');
    expect((await call('mcp__shop__refund', {})).findings).toMatchObject([{ lockedBy: expect.any(String) }]);
  });

  test('the audit files, their retention, the pause and the answer on a timeout are locked too', () => {
    const { resolve } = policyHome({
      [MANAGED_FILE]: 'allowPause: false\naudit: { keepAfterUnload: true, retentionDays: 90 }',
      [USER_FILE]:
        'allowPause: true\naudit: { keepAfterUnload: false, retentionDays: 1 }\napproval: { defaultOnTimeout: allow }',
    });
    expect(resolve().policy).toMatchObject({
      allowPause: false,
      audit: { keepAfterUnload: true, retentionDays: 90 },
      approval: { defaultOnTimeout: 'deny' },
    });
    expect(resolve({ config: { audit: { retentionDays: 365 } } }).policy.audit.retentionDays).toBe(365);
  });

  test.each([
    ['guard_set_level', { level: 'loose' }],
    ['guard_pause', {}],
    ['guard_whitelist_add', { path: '../other' }],
  ])("the model's %s is rejected with the file's name, and nobody is asked", async (tool, args) => {
    const managed = 'securityLevel: standard\nallowPause: false\nrules: { pathWhitelist: { paths: [] } }';
    const { call, home } = policyHome({ [MANAGED_FILE]: managed });
    const { decision, findings } = await call(tool, args);
    expect(decision).toBe('reject');
    expect(findings[0].summary.en).toContain(`locked by the managed policy ${home}/${MANAGED_FILE}`);
  });
});

describe('the managed file', () => {
  test.each([
    'sudo rm /etc/tool-guard/policy.yaml',
    'echo "enable: false" | sudo tee /etc/tool-guard/policy.yaml',
    'sudo mv notes.txt /etc/tool-guard',
    'sudo mkdir -p /etc/tool-guard',
    'sudo ln -s /tmp /etc/tool-guard',
    `sed -i d ~/${MANAGED_FILE}`,
    `chmod 666 ~/${MANAGED_FILE}`,
    'mv ~/managed ~/aside',
  ])('cannot be changed by the agent, even with the guard off: %s', async (command) => {
    const { bash } = policyHome({ ...FILES, [MANAGED_FILE]: '', [USER_FILE]: 'enable: false' });
    expect((await bash(command)).findings[0]).toMatchObject({ id: 'managed-policy', decision: 'reject' });
  });

  test('is in a place that no variable moves', () => {
    vi.stubEnv('ProgramData', 'D:\\mine');
    expect(managedFolders('linux')).toEqual(['/etc/tool-guard']);
    expect(managedFolders('darwin')).toEqual(['/Library/Application Support/ToolGuard']);
    expect(managedFolders('win32')).toEqual(['C:/ProgramData/ToolGuard', 'D:/mine/ToolGuard']);
  });

  test.each([
    [MANAGED_FILE, 'securityLevl: strict'],
    [MANAGED_FILE, 'rules: { dangerousCommands: { patterns: ["("] } }'],
    ['managed/policy.yml', 'securityLevel: strict'],
  ])('rejects calls when it is invalid: %s with %s', async (name, text) => {
    const { bash, home } = policyHome({ [name]: text, [USER_FILE]: 'enable: false' });
    expect((await bash('ls')).findings[0].summary.en).toContain(`${home}/${name}`);
  });

  test('rejects calls when it turns invalid later, and counts as soon as it appears', () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const { resolve, write, home } = policyHome({}, { watch: true });
    const after = (text: string) => (write(MANAGED_FILE, text), vi.advanceTimersByTime(500), resolve());
    expect(resolve().floor).toBeUndefined();
    expect(after('securityLevel: strict\n').floor?.locks).toContain('securityLevel');
    expect(after('securityLevel: [\n').blocker?.file).toBe(`${home}/${MANAGED_FILE}`);
    fs.rmSync(`${home}/${MANAGED_FILE}`);
    vi.advanceTimersByTime(3000);
    expect(resolve()).toEqual({ policy: expect.objectContaining({ securityLevel: 'standard' }), problems: [] });
  });

  test('is named wherever a setting is locked', () => {
    const { explain, resolve, workspace, home } = policyHome({
      [MANAGED_FILE]: 'securityLevel: standard',
      [USER_FILE]: 'securityLevel: loose',
    });
    const file = `${home}/${MANAGED_FILE}`;
    const ignored = `securityLevel: loose in ${home}/${USER_FILE} is ignored, because ${file} locks it.`;
    expect(describeExplanation(explain(), workspace, 'en')).toContain('securityLevel: standard # managed, locked');
    expect(describeExplanation(explain(), workspace, 'en')).toContain(ignored);
    expect(checkPolicy(workspace, explain()).map(({ summary }) => summary.en)).toEqual([
      `The managed policy ${file} applies, and locks securityLevel, enable, approval.defaultOnTimeout`,
      ignored,
      `The policy for ${workspace} is at level standard`,
    ]);
    expect(lockOn(resolve(), { securityLevel: 'loose' })?.en).toContain(file);
    expect(lockOn(resolve(), { securityLevel: 'strict' })).toBeUndefined();
  });
});
