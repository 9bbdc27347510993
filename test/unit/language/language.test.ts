import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DiagnosticSeverity } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { complete } from '../../../extension/language/completion';
import { diagnose, quickFixes } from '../../../extension/language/diagnostics';
import { hover } from '../../../extension/language/hover';
import { APP_FILE, MANAGED_FILE, policyHome, USER_FILE } from '../../support/policy-home';

const URI = 'file:///policy';
const documentOf = (text: string) => TextDocument.create(URI, 'yaml', 1, text);
/** `¦` marks the cursor. */
const at = (text: string) => [documentOf(text.replace('¦', '')), text.indexOf('¦')] as const;

function diagnosticsOf(text: string, { home = policyHome(), language = 'en' as 'en' | 'zh', file = APP_FILE } = {}) {
  return diagnose(documentOf(text), `${home.home}/${file}`, { ...home, language, folders: [home.workspace] });
}

describe('diagnostics', () => {
  test('an unknown key is marked exactly, also after CRLF and wide characters, and its fix repairs it', async () => {
    const text = '# 策略\r\n{ $schema: "😀", enabel: true }\r\n';
    const diagnostics = await diagnosticsOf(text);
    expect(diagnostics).toMatchObject([
      {
        severity: DiagnosticSeverity.Error,
        range: { start: { line: 1, character: 17 }, end: { line: 1, character: 23 } },
      },
    ]);
    const [{ title, edit }] = quickFixes(diagnostics);
    expect(title).toBe('Change to enable');
    expect(TextDocument.applyEdits(documentOf(text), edit!.changes![URI])).toBe(text.replace('enabel', 'enable'));
  });

  test('a saved line that waits for trust is marked until the file is trusted, and its fix opens the review', async () => {
    const text = 'securityLevel: strict\ntools: { deploy: {} }\n';
    const home = policyHome({ [APP_FILE]: text });
    const diagnostics = await diagnosticsOf(text, { home });
    expect(diagnostics).toMatchObject([
      { range: { start: { line: 1 } }, message: expect.stringContaining('waits for your trust') },
    ]);
    expect(quickFixes(diagnostics)[0].command).toMatchObject({
      command: 'toolGuard.trustProjectPolicy',
      arguments: [home.workspace],
    });
    home.trust(APP_FILE);
    expect(await diagnosticsOf(text, { home })).toEqual([]);
  });

  test('a line that the managed policy overrules names that file', async () => {
    const home = policyHome({ [MANAGED_FILE]: 'securityLevel: strict' });
    expect(await diagnosticsOf('securityLevel: standard', { home, file: USER_FILE })).toMatchObject([
      { message: `This line is ignored. securityLevel is locked by the managed policy ${home.home}/${MANAGED_FILE}.` },
    ]);
  });

  test('they come in Chinese', async () => {
    const [{ message }] = await diagnosticsOf('enabel: true', { language: 'zh' });
    expect(message).toBe('未知的键“enabel”。是否想写“enable”？');
  });

  test.each([
    ['rules: { irreversible: { disable: [git-force-psuh] } }', 'git-force-psuh', 'Did you mean "git-force-push"?'],
    ['customRules: [{ entry: publish-pakage, decision: reject }]', 'publish-pakage', 'Did you mean "publish-package"?'],
    ['rules: { dangerousCommands: { patterns: [a, (b] } }', '(b', 'not a valid regular expression'],
    ['tests: [{ command: cat .env, files: [.env], expect: allow }]', 'allow', 'the verdict is reject. sensitiveFiles'],
    ['tests: [{ command: ls, expect: reject }]', 'reject', 'the verdict is allow.'],
  ])('%s is an error', async (text, marked, message) => {
    const diagnostics = await diagnosticsOf(text);
    expect(diagnostics).toMatchObject([
      { severity: DiagnosticSeverity.Error, message: expect.stringContaining(message) },
    ]);
    expect(documentOf(text).getText(diagnostics[0].range)).toBe(marked);
  });

  test.each([
    ['enable: false', 'switches the guard off'],
    ['securityLevel: loose', 'secrets can be read'],
    ['approval: { defaultOnTimeout: allow }', 'nobody answers will run'],
    ['rules: { dataLeak: { enabled: false } }', 'the rule dataLeak off'],
    ['rules: { pathWhitelist: { paths: [../..] } }', 'whole home'],
    ['rules: { sensitiveFiles: { patterns: ["!**"] } }', 'every file'],
    ['rules: { sensitiveFiles: { patterns: ["!*.pem"] } }', 'top folder only'],
    ['rules: { writeProtection: { disposable: ["**"] } }', 'every file'],
    ['rules: { network: { allowedHosts: ["*"] } }', 'every host'],
    ['rules: { dangerousCommands: { disable: [fork-bomb] } }', 'catastrophic'],
    ['rules: { dangerousCommands: { disable: [git-clean] } }', 'belongs in rules.irreversible.disable'],
    ['customRules: [{ command: sudo, decision: allow }]', 'almost anything'],
  ])('%s is risky', async (text, message) => {
    expect(await diagnosticsOf(text)).toMatchObject([
      { severity: DiagnosticSeverity.Warning, message: expect.stringContaining(message) },
    ]);
  });

  test.each([APP_FILE, USER_FILE])('a key of %s that the panel masks has a warning and a reset', async (file) => {
    const home = policyHome();
    home.store.setOverride(home.workspace, { securityLevel: 'loose', enable: true });
    const diagnostics = await diagnosticsOf('enable: true\nsecurityLevel: strict', { home, file });
    expect(diagnostics).toMatchObject([{ range: { start: { line: 1 } }, message: expect.stringContaining('Masked') }]);
    expect(quickFixes(diagnostics)).toMatchObject([
      { command: { command: 'toolGuard.resetOverrides', arguments: [home.workspace, 'securityLevel'] } },
    ]);
  });
});

describe('completion', () => {
  const labels = (text: string) => complete(...at(text), 'en').map(({ label }) => label);

  test.each([
    ['securityLevel: ¦', ['loose', 'standard', 'strict']],
    ['securityLevel: st¦ri # why', ['loose', 'standard', 'strict']],
    ['rules:\r\n  network:\r\n    ¦\r\n', ['enabled', 'allowedHosts']],
    ['rules:\n  network:\n    enabled: true\n    al¦\nenable: true', ['allowedHosts']],
    ['rules:\n  network:\n    enabled: ¦', ['true', 'false']],
    ['approval: { timeoutSeconds: 1, ¦ }', ['defaultOnTimeout']],
    ['customRules:\n  - ¦', ['entry', 'command', 'path', 'operations', 'tool', 'decision', 'message']],
    ['customRules:\n  - path: a\n    operations: [read, ¦]', ['read', 'write', 'delete']],
    ['tests:\n  - command: ls\n    expect: ¦', ['allow', 'approve', 'reject']],
    ['tools:\n  deploy:\n    ¦', ['read', 'write', 'edit', 'delete', 'command', 'url', 'irreversible']],
    ['# a com¦', []],
    ['securityLevel:¦', []],
    ['unknown:\n  ¦', []],
  ])('at %j offers %j', (text, expected) => {
    expect(labels(text)).toEqual(expected);
  });

  test.each(['\n      - git-¦', ' [git-clean, ¦]', ' ["¦"]'])('offers the ids that belong in a list: %j', (list) => {
    const ids = labels(`rules:\n  irreversible:\n    disable:${list}`);
    expect(ids).toContain('git-force-push');
    expect(ids).not.toContain('fork-bomb');
  });

  test("offers the production rule's ids, and every id for a custom rule", () => {
    expect(labels('rules:\n  production:\n    disable: [¦]')).toContain('publish-package');
    expect(labels('customRules:\n  - entry: ¦')).toEqual(expect.arrayContaining(['git-skip-hooks', 'git-force-push']));
  });

  test.each([
    ['sec¦', 'securityLevel', 'securityLevel: '],
    ['sec¦: strict', 'securityLevel', 'securityLevel: strict'],
    ['rules:\n  ¦', 'network', 'rules:\n  network:\n    '],
    ['¦', 'tests', 'tests:\n  - '],
  ])('at %j writes %s with what must follow it', (text, label, expected) => {
    const { textEdit } = complete(...at(text), 'en').find((item) => item.label === label)!;
    expect(TextDocument.applyEdits(at(text)[0], [textEdit as any])).toBe(expected);
  });
});

test.each([
  ['approval:\n  timeout¦Seconds: 5', 'en', 'How long a call waits for an answer.\n\nDefault: `120`'],
  ['securityLevel: st¦rict', 'zh', '默认值：`standard`'],
  ['rules: { irreversible: { disable: [git-¦clean] } }', 'en', 'git clean -fd'],
  ['customRules: [{ entry: git-skip¦-hooks, decision: reject }]', 'en', 'git commit -n'],
] as const)('a hover at %j explains it', (text, language, expected) => {
  expect(hover(...at(text), language)?.contents).toMatchObject({ value: expect.stringContaining(expected) });
});

test('no text makes the server throw or give a broken diagnostic', async () => {
  const home = policyHome();
  const sample = fs.readFileSync('policies/team.yaml', 'utf8');
  const piece = fc.oneof(
    fc.constantFrom(
      ...'\n|\r\n|  |\t|- |: |? |[|]|{|}|,|"|\'|&a |*a|<<: |!|!!set |!!binary |!!timestamp |#|---|%|>|~|__proto__|toString|rules|tools'.split(
        '|',
      ),
    ),
    fc.string({ unit: 'binary', maxLength: 4 }),
  );
  const noise = fc.array(piece, { maxLength: 20 }).map((pieces) => pieces.join(''));
  const damaged = fc
    .tuple(fc.nat(sample.length), fc.nat(30), piece)
    .map(([from, cut, text]) => sample.slice(0, from) + text + sample.slice(from + cut));
  const property = fc.asyncProperty(fc.oneof(noise, damaged, fc.json()), fc.nat(), async (text, position) => {
    const document = documentOf(text);
    complete(document, position % (text.length + 1), 'en');
    hover(document, position % (text.length + 1), 'zh');
    for (const { range, message } of await diagnosticsOf(text, { home })) {
      expect(document.offsetAt(range.start)).toBeLessThanOrEqual(document.offsetAt(range.end));
      expect(message).not.toContain('undefined');
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 600 });
});
