import { describe, expect, test } from 'vitest';
import { parsePolicy } from '../../../extension/policy/parse';

const IDS = {
  entryIds: ['git-force-push', 'dd-input'],
  agentsWithTool: (tool) => (tool === 'read' ? ['An agent'] : []),
};
const CLEAN = 'securityLevel: strict\nrules:\n  pathWhitelist:\n    paths: [lib]\n    readOnly: [lib]\n';

function firstFault(text: string) {
  const [{ severity, line, span, message, fix }] = parsePolicy(text, IDS).diagnostics;
  const fixed = fix && text.slice(0, fix.span[0]) + fix.text + text.slice(fix.span[1]);
  return { severity, line, marked: text.slice(...span), message: message.en, fixed };
}

describe('a file as people save it', () => {
  test.each(
    Object.entries({
      'a byte order mark': `\uFEFF${CLEAN}`,
      'CRLF line ends': CLEAN.replaceAll('\n', '\r\n'),
      'CR line ends': `# mine\n${CLEAN}`.replaceAll('\n', '\r'),
      'Chinese comments': `# 安全策略：严格\n${CLEAN.replace('strict', 'strict # 严格')}`,
      'an anchor': CLEAN.replace('[lib]', '&folders [ lib ]').replace('[lib]', '*folders'),
      'a merge key': CLEAN.replace('paths: [lib]', '<<: { paths: [lib] }'),
      'empty sections': `${CLEAN}  network:\n  sensitiveFiles:\n    patterns:\napproval:\ntools:\ntests:\n`,
      'document markers': `---\n${CLEAN}...\n`,
      'JSON with tabs': JSON.stringify(
        { securityLevel: 'strict', rules: { pathWhitelist: { paths: ['lib'], readOnly: ['lib'] } } },
        null,
        '\t',
      ),
    }),
  )('reads the same with %s', (_, text) => {
    const { patch, diagnostics } = parsePolicy(text);
    expect(diagnostics).toEqual([]);
    expect(patch).toEqual({ securityLevel: 'strict', rules: { pathWhitelist: { paths: ['lib'], readOnly: ['lib'] } } });
  });

  test('has room for 2,500 entries, or for comments up to its size limit', () => {
    const entries = Array.from({ length: 2500 }, (_, n) => `      - '**/secret-${n}.db'\n`).join('');
    expect(parsePolicy(`rules:\n  sensitiveFiles:\n    patterns:\n${entries}`).settings).toHaveLength(2500);
    expect(parsePolicy(`# ${'x'.repeat(77)}\n`.repeat(13_000) + CLEAN).settings).toHaveLength(3);
  });

  test.each(['', '\n\n', '\uFEFF', '# nothing\n', '---\n', '{}'])('is empty and valid as %j', (text) => {
    expect(parsePolicy(text)).toMatchObject({ patch: {}, settings: [], diagnostics: [] });
  });

  test.each([
    ['securityLevel: Strict', { securityLevel: 'strict' }, 'securityLevel: strict'],
    ['securityLevel: ｓｔｒｉｃｔ', { securityLevel: 'strict' }, 'securityLevel: strict'],
    ['enable: yes', { enable: true }, 'enable: true'],
    ['enable: "Off"', { enable: false }, 'enable: false'],
    ['approval: { timeoutSeconds: "120" }', { approval: { timeoutSeconds: 120 } }, 'approval: { timeoutSeconds: 120 }'],
    ['tools: { t: { read: file } }', { tools: { t: { read: ['file'] } } }, 'tools: { t: { read: ["file"] } }'],
  ])('means the obvious thing by %s, and offers the clean form', (text, patch, fixed) => {
    expect(parsePolicy(text).patch).toEqual(patch);
    expect(firstFault(text)).toMatchObject({ severity: 'warning', fixed });
  });
});

describe('an invalid file', () => {
  const patterns = 'rules:\n  sensitiveFiles:\n    patterns:\n      - ';

  test.each([
    ['rules:\n  sensitiveFile: {}', 2, 'sensitiveFile', 'Did you mean "sensitiveFiles"?'],
    ['security_level: strict', 1, 'security_level', 'Did you mean "securityLevel"?'],
    ['securityLevel: strct', 1, 'strct', 'Did you mean "strict"?'],
    ['rules:\n\tnetwork: {}', 2, '\t', 'Indent with plain spaces'],
    ['rules:\n\u3000network: {}', 2, '\u3000', 'Indent with plain spaces'],
    ['securityLevel：strict', 1, '：', 'a plain colon and a space'],
    ['enable: true\nsecurityLevel:strict', 2, ':', 'a plain colon and a space'],
    [`${patterns}**/*.db`, 4, '**/*.db', 'starts with * in quotes'],
    [`${patterns}!**/server.pem`, 4, '!**/server.pem', 'starts with ! in quotes'],
    [`${patterns}*.{db,sql}`, 4, '*.{db,sql}', 'starts with * in quotes'],
    ['rules:\n  network:\n    allowedHosts: [*.example.com, b.org]', 3, '*.example.com', 'in quotes'],
    [`${patterns}2024`, 4, '2024', 'must be text'],
  ])('has a fix that makes it valid: %j', (text, line, marked, message) => {
    const fault = firstFault(text);
    expect(parsePolicy(text).patch).toBeUndefined();
    expect(fault).toMatchObject({ severity: 'error', line, marked, message: expect.stringContaining(message) });
    expect(parsePolicy(fault.fixed!).diagnostics).toEqual([]);
  });

  test.each([
    ['enable: true\nenable: false', 2, 'enable', 'Duplicate key "enable"'],
    ['\nnetwork:\n  enabled: true', 2, 'network', 'It belongs under rules.'],
    ['rules:\n  securityLevel: strict', 2, 'securityLevel', 'It belongs at the top level.'],
    ['audit:\n  colour: red', 2, 'colour', 'The keys here are keepAfterUnload'],
    ['securityLevel:', 1, 'securityLevel', 'must be loose or standard or strict'],
    ['enable: 0', 1, '0', 'must be true or false'],
    ['version: 2', 1, '2', 'version must be 1'],
    ['approval:\n  timeoutSeconds: 0', 2, '0', 'greater than 0'],
    ['approval:\n  timeoutSeconds: .inf', 2, '.inf', 'a number'],
    ['approval:\n  timeoutSeconds: 2m', 2, '2m', 'a number'],
    ['audit:\n  retentionDays: 1.5', 2, '1.5', 'a whole number'],
    ['rules:\n  network:\n    allowedHosts: a.com, b.com', 3, 'a.com, b.com', 'must be a list'],
    ['rules:\n  network: true', 2, 'true', 'must be a section'],
    ['tools:\n  deploy:', 2, 'deploy', 'must be a section'],
    ['customRules:\n  - command: make', 2, 'command: make', 'customRules.decision is missing'],
    ['customRules:\n  - { decision: allow }', 2, '{ decision: allow }', 'exactly one of'],
    ['customRules:\n  - { tool: a, operations: [read], decision: allow }', 2, '[read]', 'Only a path rule'],
    ['tests:\n  - { expect: allow }', 2, '{ expect: allow }', 'either command, or tool'],
    ['enable: true\n---\nenable: false', 2, '---\nenable: false', 'one YAML document'],
    ['rules:\n  dangerousCommands:\n    patterns: ["a\\d"]', 3, '\\d', 'single quotes'],
    ['```yaml\n# mine\nenable: true\n```', 1, '```yaml', 'Markdown fence'],
    ['customRules:\n  - tool: a\n    decision: allow\n    message:', 4, 'message', 'filled in or removed'],
    ['- a', 1, '- a', 'A policy must be a section'],
  ])('is marked where it is wrong: %j', (text, line, marked, message) => {
    expect(parsePolicy(text).patch).toBeUndefined();
    expect(firstFault(text)).toMatchObject({
      severity: 'error',
      line,
      marked,
      message: expect.stringContaining(message),
    });
  });

  const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`).join('\n');
  const tools = Array.from({ length: 400 }, (_, n) => `  t${n}: { read: *a }`).join('\n');

  test.each([
    ['over 1 MiB', `# ${'字'.repeat(350_000)}`, 'larger than 1 MiB'],
    ['an alias bomb', `a0: &a0 x\n${bomb}`, 'aliases expand'],
    ['a long list under many aliases', `tools:\n  t: { read: &a [${'x,'.repeat(1000)}] }\n${tools}`, 'expands to more'],
    ['a huge list', `tests: [${'1,'.repeat(60_000)}]`, 'holds too much'],
    ['full of bad escapes', `a: "${'\\q'.repeat(50_000)}"`, 'holds too much'],
    ['a comment, a lone CR and a huge list', `#\rtests: [${'1,'.repeat(60_000)}]`, 'holds too much'],
    ['a long text under many aliases', `tests: [&a ${'x'.repeat(2000)}, ${'*a,'.repeat(200)}]`, 'characters together'],
    ['a lecture to the model', `customRules: [{ tool: a, decision: reject, message: ${'x'.repeat(3000)} }]`, '2048'],
    ['an alias of itself', 'tests: &a [*a]', /aliases expand|expands to more/],
    ['nested without end', '['.repeat(10_000), /nested more than|Invalid YAML/],
    ['UTF-16', Buffer.from('\uFEFFenable: true', 'utf16le').toString(), 'Save it as UTF-8'],
    ['setting __proto__', 'tools:\n  __proto__: { irreversible: true }', '__proto__'],
    ['setting constructor', 'constructor: { prototype: { enable: false } }', 'Unknown key'],
  ])('is refused when it is %s', (_, text, message) => {
    expect(parsePolicy(text).patch).toBeUndefined();
    expect(firstFault(text).message).toMatch(message);
  });

  test.each([
    'TOKEN=hunter2',
    'enable: hunter2',
    'enable: |hunter2',
    '[default]\nkey = hunter2',
    'enable: !hunter2 x',
    'a: *hunter2',
  ])('does not have its values repeated, as it may be a link to a secret: %j', (text) => {
    const messages = parsePolicy(text).diagnostics.map(({ message }) => message.en + message.zh);
    expect(messages).not.toEqual([]);
    expect(messages.join()).not.toContain('hunter2');
  });
});

describe('a bad entry', () => {
  test.each([
    ['dangerousCommands', 'patterns', '(unclosed', '^npm publish', 'missing closing )'],
    ['dangerousCommands', 'patterns', 'rm(?! -i)', '^npm publish', 'no lookaround'],
    ['dangerousCommands', 'disable', 'dd-inptu', 'dd-input', 'Did you mean "dd-input"?'],
    ['sensitiveFiles', 'patterns', '**/[abc', '!**/*.{a,b}', 'not closed'],
    ['sensitiveFiles', 'patterns', '{1..100000000}', '**/*.db', 'alternatives'],
    ['sensitiveFiles', 'patterns', '*a*a*a*a*a*a*b', '**/*secret*.*', 'wildcards'],
    ['sensitiveFiles', 'patterns', '+(+(a))b', 'app/(auth)/key', 'extended glob'],
    ['writeProtection', 'disposable', '!build', 'build/', 'no meaning'],
    ['dangerousCommands', 'patterns', `(${'ab'.repeat(50)}){1000}`, '^(\\d{1,3}\\.){3}[a-f0-9]{40}', 'too large'],
    ['dangerousCommands', 'patterns', `(?i)${'[B-\\x{1e900}]'.repeat(9)}`, '(?i)删除[一-龥]', 'too large'],
    ['pathWhitelist', 'paths', '~/work/*/lib', 'C:\\work', 'not a glob'],
    ['network', 'allowedHosts', 'https://example.com/a', '*.example.com', 'Did you mean "example.com"?'],
    ['network', 'allowedHosts', 'example.com:8080', '[::1]', 'without scheme, port or path'],
  ])('of %s.%s is skipped and the rest apply: %s', (rule, key, bad, good, message) => {
    const text = JSON.stringify({ rules: { [rule]: { [key]: [bad, good] } } });
    expect(parsePolicy(text, IDS).patch).toEqual({ rules: { [rule]: { [key]: [good] } } });
    expect(firstFault(text)).toMatchObject({
      severity: 'skipped',
      marked: JSON.stringify(bad),
      message: expect.stringContaining(message),
    });
  });

  test.each(['*?*?*?*?*?*?x', '+(+(?))x'])('skips a rule for the tool %s, which is slow to match', (tool) => {
    const { diagnostics } = parsePolicy(JSON.stringify({ customRules: [{ tool, decision: 'reject' }] }));
    expect(diagnostics).toMatchObject([{ severity: 'skipped' }]);
  });

  test.each(['a | b', 'a && b', 'a > b', ' ', '# a', '${'])(
    'skips a rule for %j, which is no command prefix',
    (command) => {
      const { patch, diagnostics } = parsePolicy(JSON.stringify({ customRules: [{ command, decision: 'allow' }] }));
      expect(patch).toEqual({});
      expect(diagnostics).toMatchObject([{ severity: 'skipped' }]);
    },
  );
});

test("a mapping of an agent's own tool gets a warning on its line, and the rest applies", () => {
  const { diagnostics, patch } = parsePolicy('securityLevel: strict\ntools:\n  read: {}\n  other: {}\n', IDS);
  expect(diagnostics).toMatchObject([{ severity: 'warning', line: 3 }]);
  expect(diagnostics[0].message.en).toContain('ignored for An agent');
  expect(patch?.securityLevel).toBe('strict');
});
