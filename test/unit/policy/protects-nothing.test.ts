// Policies that look right and would match nothing. Each must work, or be invalid with the cause.
import fs from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { parsePolicy } from '../../../extension/policy/parse';
import { APP_FILE, policyHome, USER_FILE } from '../../support/policy-home';

const PATTERNS = 'rules:\n  sensitiveFiles:\n    patterns:\n      - ';
const STRICT = 'securityLevel: strict\n';
/** 机密 in GBK. */
const GBK = Buffer.from([0xbb, 0xfa, 0xc3, 0xdc]);

function watchedHome(options = {}) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const home = policyHome({}, { watch: true, ...options });
  home.resolve();
  const after = (name: string, text: string) => (home.write(name, text), vi.advanceTimersByTime(2500), home.resolve());
  return { ...home, after };
}

describe('a file in GBK', () => {
  const saved = (before: string, after: string) => {
    const home = policyHome();
    fs.writeFileSync(`${home.home}/${APP_FILE}`, Buffer.concat([Buffer.from(before), GBK, Buffer.from(after)]));
    return home;
  };

  test('is invalid at the first pattern that cannot be read', () => {
    expect(saved(PATTERNS, '/**\n').resolve().blocker).toMatchObject({
      line: 4,
      message: expect.stringContaining('UTF-8'),
    });
  });

  test('works if only its comments are affected', () => {
    expect(saved('# ', `\n${STRICT}`).explain()).toMatchObject({ level: 'strict', problems: [] });
  });
});

describe('a mangled entry', () => {
  test.each([
    `${PATTERNS}"config\\token.txt"`,
    `${PATTERNS}"config\\new\\api.txt"`,
    `${PATTERNS}"src\\_private"`,
    `${PATTERNS}"build\\x86"`,
    'rules: { pathWhitelist: { readOnly: ["C:\\ref"] } }',
    'rules: { dangerousCommands: { patterns: ["\\bdeploy\\b"] } }',
    'customRules: [{ path: "db\\backup", decision: reject }]',
  ])('with a backslash in double quotes is invalid, and its fix is valid: %s', (text) => {
    const { patch, diagnostics } = parsePolicy(text);
    const [{ message, fix }] = diagnostics;
    expect([patch, message.en]).toEqual([undefined, expect.stringContaining('single quotes')]);
    expect(parsePolicy(text.slice(0, fix!.span[0]) + fix!.text + text.slice(fix!.span[1])).diagnostics).toEqual([]);
  });

  test.each([
    ['"build\\x64"', 'single quotes'],
    ['“*.db”', 'curly quotes'],
    ['"*.db, *.key"', 'several patterns'],
    ['"vault/** "', 'with a space'],
    ['vault\u200b', 'invisible'],
    ['vault\n        - keys', 'indented wrongly'],
  ])('%j is invalid with the cause', (entry, cause) => {
    const { patch, diagnostics } = parsePolicy(PATTERNS + entry);
    expect([patch, diagnostics[0].message.en]).toEqual([undefined, expect.stringContaining(cause)]);
  });

  test("is found in the plugin's config too", () => {
    const config = { rules: { sensitiveFiles: { patterns: ['config\token.txt'] } } };
    expect(policyHome().resolve({ config }).blocker?.message).toContain('invisible');
  });

  test.each(["'config\\token.txt'", 'config\\token.txt', '"config\\\\token.txt"'])(
    'is not %s, which protects its file',
    async (entry) => {
      const { bash } = policyHome({ [USER_FILE]: PATTERNS + entry, 'work/app/config/token.txt': '' });
      expect((await bash('cat config/token.txt')).findings).toMatchObject([{ rule: 'sensitiveFiles' }]);
    },
  );
});

describe('a policy under a wrong name', () => {
  test.each([
    ['work/app/.tool-guard.yml', APP_FILE],
    ['work/app/.toolguard.yaml', APP_FILE],
    ['work/app/tool-guard.yaml', APP_FILE],
    ['work/app/.tool-guard.yaml.txt', APP_FILE],
    ['work/app/.tool-guard/policy.yaml', APP_FILE],
    ['work/.tool-guard.yml', 'work/.tool-guard.yaml'],
    ['.tool-guard/policy.yml', USER_FILE],
    ['.tool-guard/config.yaml', USER_FILE],
  ])('%s rejects calls from the moment it appears, and names %s', async (name, right) => {
    const { after, home, bash, write } = watchedHome();
    expect(after(name, STRICT).blocker).toMatchObject({
      file: `${home}/${name}`,
      message: expect.stringContaining(`${home}/${right}`),
    });
    expect((await bash('ls')).decision).toBe('reject');
    fs.rmSync(`${home}/${name}`);
    write(right, STRICT);
    vi.advanceTimersByTime(2500);
    expect((await bash('ls')).findings).toMatchObject([{ rule: 'level' }]);
  });

  test.each([
    { 'work/app/tool-guard.yaml': 'kind: Role\nmetadata: { name: tool-guard }\nrules:\n  - verbs: [get]\n' },
    { 'work/app/tool-guard.yml': 'name: Check\non: push\njobs: {}\n' },
    { 'work/app/tool-guard.yaml': STRICT, [APP_FILE]: '' },
    { 'work/app/policy.yaml': STRICT },
  ])('is not %j', (files) => {
    expect(policyHome(files).resolve().problems).toEqual([]);
  });
});

describe('a broken file that appears while no window is open', () => {
  test.each([USER_FILE, APP_FILE])('rejects calls with the cause until it is mended: %s', (name) => {
    const { after } = watchedHome({ isUnattended: true });
    expect(after(name, 'securityLevl: strict\n').blocker).toMatchObject({
      line: 1,
      message: expect.stringContaining('securityLevl'),
    });
    expect(after(name, '').blocker).toBeUndefined();
    expect(after(name, 'securityLevl: strict\n').blocker).toBeDefined();
    expect(after(name, STRICT).blocker).toBeUndefined();
  });
});

describe('one mis-indented line', () => {
  const lines = fs.readFileSync('policies/team.yaml', 'utf8').split('\n');
  const shifted = lines.flatMap((line, index) =>
    [-2, -1, 1, 2].flatMap((by) => {
      const indent = /^ */.exec(line)![0].length + by;
      return indent < 0 || /^\s*(#|$)/.test(line)
        ? []
        : lines.with(index, ' '.repeat(indent) + line.trimStart()).join('\n');
    }),
  );

  test('gives one message in plain words, and never changes the policy in silence', () => {
    const { patch } = parsePolicy(lines.join('\n'));
    expect(shifted.length).toBeGreaterThan(60);
    for (const text of shifted) {
      const parsed = parsePolicy(text);
      if (parsed.patch) expect(parsed.patch, text).toEqual(patch);
      else
        expect(
          parsed.diagnostics.map(({ message }) => message.en),
          text,
        ).toEqual([expect.not.stringContaining('Invalid YAML')]);
    }
  });

  test('is named, with a fix', () => {
    const text = 'rules:\n  network:\n    enabled: true\n   allowedHosts: [a.org]\n  dataLeak:\n    enabled: true\n';
    expect(parsePolicy(text).diagnostics).toMatchObject([
      {
        line: 4,
        message: { en: 'This line is indented wrongly. It should start with 4 spaces, not 3.' },
        fix: { text: '    ' },
      },
    ]);
  });
});
