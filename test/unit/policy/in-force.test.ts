import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkPolicy } from '../../../extension/agents/doctor-policy';
import { BUILT_INS } from '../../../extension/agents/profiles';
import { describeExplanation } from '../../../extension/policy/report';
import { loosenedBetween, readRuleSet, ruleSetText } from '../../../extension/policy/rule-set';
import { describeSetting } from '../../../extension/policy/settings';
import { APP_FILE, MANAGED_FILE, policyHome, USER_FILE } from '../../support/policy-home';

const OUTER_FILE = 'work/.tool-guard.yaml';

describe('what is shown', () => {
  test("has an untrusted file's stricter level, and the rules of every file above the workspace", () => {
    const { explain, workspace, home } = policyHome({
      [OUTER_FILE]: 'rules: { sensitiveFiles: { patterns: [app/keys/, "*.db", vault/a] } }',
      [APP_FILE]: 'securityLevel: strict\nrules: { sensitiveFiles: { patterns: [vault/a] } }',
    });
    const text = describeExplanation(explain(), workspace, 'en');
    expect(text).toContain(`securityLevel: strict # project, ${home}/${APP_FILE}`);
    for (const glob of ['./keys/', '../**/*.db', '../vault/a'])
      expect(text).toContain(`- ${glob} # project, ${home}/${OUTER_FILE}`);
    expect(text).toContain(`- vault/a # project, ${home}/${APP_FILE}`);
    expect(checkPolicy(workspace, explain()).at(-1)?.summary.en).toContain('at level strict');
  });

  test('says so when an untrusted file suspends what a trusted one above it loosens', async () => {
    const { explain, trust, bash, workspace } = policyHome({
      [OUTER_FILE]: 'securityLevel: loose',
      [APP_FILE]: 'customRules: [{ command: make, decision: reject }]',
      'work/app/.env': '',
    });
    trust(OUTER_FILE);
    expect((await bash('cat .env')).decision).toBe('reject');
    expect(explain().level).toBe('standard');
    expect(describeExplanation(explain(), workspace, 'en')).toMatch(/securityLevel: loose in \S+ does not count here/);
  });

  test('names each line that waits for trust', () => {
    const text = 'securityLevel: loose\nrules:\n  pathWhitelist:\n    readOnly:\n      - vendor\n      - ~/notes\n';
    const { resolve, home } = policyHome({ [APP_FILE]: text });
    expect(resolve().awaitingTrust).toEqual([
      { file: `${home}/${APP_FILE}`, line: 1, text: 'securityLevel: loose' },
      { file: `${home}/${APP_FILE}`, line: 6, text: 'rules.pathWhitelist.readOnly: ~/notes' },
    ]);
  });
});

describe('an exported rule set', () => {
  const layer = fc.record(
    {
      securityLevel: fc.constantFrom('loose', 'standard', 'strict'),
      rules: fc.record(
        {
          sensitiveFiles: fc.record({
            patterns: fc.shuffledSubarray(['*.db', 'app/keys/', 'keys/a', '!**/.env', '!**/a.db'], { maxLength: 2 }),
          }),
          pathWhitelist: fc.constantFrom(
            { paths: ['../other'] },
            { readOnly: ['keys'] },
            { readOnly: ['app/keys'] },
            { enabled: false },
          ),
          writeProtection: fc.constantFrom(
            { disposable: ['keys/**'] },
            { disposable: ['app/*.db'] },
            { requireApprovalForDelete: false },
          ),
        },
        { requiredKeys: [] },
      ),
      customRules: fc.subarray([
        { command: 'make', decision: 'reject' },
        { path: '*.txt', decision: 'approve' },
      ]),
    },
    { requiredKeys: [] },
  );
  const FILES = Object.fromEntries(
    ['app/.env', 'app/a.db', 'app/keys/a', 'app/a.txt', 'other/a'].map((name) => [`work/${name}`, '']),
  );
  const COMMANDS = [
    'ls',
    'make',
    'cat .env',
    'cat a.db',
    'cat keys/a',
    'rm keys/a',
    'rm a.db',
    'cat a.txt',
    'touch keys/b',
    'touch ../other/b',
  ];
  const STRICTNESS = ['allow', 'approve', 'reject'];

  test('as a user policy is never weaker than what was in force, and is the same when no line waits for trust', async () => {
    const property = fc.asyncProperty(
      layer,
      layer,
      layer,
      layer,
      fc.nat(2),
      async (user, outer, inner, panel, trusted) => {
        const [mine, ...theirs] = [user, outer, inner].map((it) => JSON.stringify(it));
        const source = policyHome({ ...FILES, [USER_FILE]: mine, [OUTER_FILE]: theirs[0], [APP_FILE]: theirs[1] });
        if (trusted < 2) source.trust([APP_FILE, OUTER_FILE][trusted]);
        if (panel.securityLevel) source.store.setOverride(source.workspace, { securityLevel: panel.securityLevel });
        const copy = policyHome({ ...FILES, [USER_FILE]: ruleSetText(source.explain()) });
        for (const command of COMMANDS) {
          const [was, is] = [await source.bash(command), await copy.bash(command)].map((it) =>
            STRICTNESS.indexOf(it.decision),
          );
          if (trusted === 0) expect(is, command).toBe(was);
          else expect(is, command).toBeGreaterThanOrEqual(was);
        }
      },
    );
    await fc.assert(property, { seed: 12, numRuns: 60 });
  });

  test("keeps the panel's level, and a managed pattern that the user made an exception to", () => {
    const { store, workspace, explain } = policyHome({
      [MANAGED_FILE]: 'rules: { sensitiveFiles: { patterns: ["**/*.db"] } }',
      [USER_FILE]: 'rules: { sensitiveFiles: { patterns: ["!**/a.db"] } }',
      [APP_FILE]: 'securityLevel: standard',
    });
    store.setOverride(workspace, { securityLevel: 'strict' });
    expect(JSON.parse(ruleSetText(explain()))).toEqual({
      version: 1,
      securityLevel: 'strict',
      rules: { sensitiveFiles: { patterns: ['!**/a.db', '**/*.db'] } },
    });
  });
});

describe('an import', () => {
  test.each([
    '{ "name": "app", "version": "1.0.0", "scripts": { "rules": "x" } }',
    '{}',
    '',
    '[1, 2]',
    'id,name\n1,a',
    '{ "compilerOptions": { /* ours */ "strict": true } }',
  ])('of %j says that it is no rule set', (text) => {
    const { home } = policyHome({ 'a.json': text });
    expect(() => readRuleSet(`${home}/a.json`, BUILT_INS)).toThrow('is not a Tool Guard rule set');
  });

  test('of a rule set with a mistake names the mistake', () => {
    const { home } = policyHome({ 'a.json': '{\n  "securityLevel": "strct"\n}' });
    expect(() => readRuleSet(`${home}/a.json`, BUILT_INS)).toThrow('a.json:2: securityLevel must be');
  });

  test.each([
    ['securityLevel: strict', 'securityLevel: standard', ['securityLevel: standard']],
    ['securityLevel: loose', 'securityLevel: standard', []],
    [
      'rules: { network: { enabled: true } }',
      'rules: { network: { enabled: false } }',
      ['rules.network.enabled: false'],
    ],
    [
      'rules: { pathWhitelist: { paths: [/a] } }',
      'rules: { pathWhitelist: { paths: [/a, /b] } }',
      ['rules.pathWhitelist.paths: /b'],
    ],
  ])("measures loosening against the user's policy: from %s to %s", (saved, next, loosened) => {
    expect(loosenedBetween(saved, next, policyHome()).map(describeSetting)).toEqual(loosened);
  });
});

describe('trust', () => {
  const TRUSTED = 'securityLevel: loose\nrules:\n  pathWhitelist:\n    paths: [/a, /b]\n';
  const isTrustedAfter = (text: string) => {
    const { trust, write, newStore, workspace, environment } = policyHome({ [APP_FILE]: TRUSTED });
    trust(APP_FILE);
    write(APP_FILE, text);
    return newStore().resolve({ workspace, environment }).policy.securityLevel === 'loose';
  };

  test.each([
    `# Ours\n${TRUSTED}`,
    TRUSTED.replaceAll('\n', '\r\n'),
    TRUSTED.replace('/a, /b', '"/b", /a'),
    `${TRUSTED}    readOnly: [vendor]\n`,
    `${TRUSTED}customRules: [{ command: make, decision: reject }]\ntests: [{ command: ls, expect: allow }]\n`,
  ])('outlives an edit that loosens nothing: %j', (text) => expect(isTrustedAfter(text)).toBe(true));

  test.each([
    TRUSTED.replace('/b', '/c'),
    `${TRUSTED}    readOnly: [../other]\n`,
    `${TRUSTED}customRules: [{ command: make, decision: allow }]\n`,
    `${TRUSTED}approval: { defaultOnTimeout: allow }\n`,
    `${TRUSTED}tools: { deploy: {} }\n`,
  ])('ends with an edit that does: %j', (text) => expect(isTrustedAfter(text)).toBe(false));
});
