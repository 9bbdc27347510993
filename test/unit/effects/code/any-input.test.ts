import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { windowsProject } from '../../../support/memory-file-system';

const project = windowsProject();
const heredoc = (program: string) => (script: string) => project.bash(`${program} <<'END'\n${script}\nEND`);
const JUDGES = {
  python: (script: string) => heredoc('python -')(`open\n${script}`),
  javascript: (code: string) => project.call('run_code', { code }),
  perl: heredoc('perl -'),
  powershell: (command: string) => project.call('pwsh', { command }),
  cmd: heredoc('cmd'),
};

const TOKENS = [
  ...`( ) [ ] { } , ; : . = + * / % \\ ' " \` $ @ | & > < ! ? # - ^ 0 1 x $x $_ .env src ~ => ... \uFFFF \uFFFE __proto__
    constructor toString def class lambda import from as for in if else return with function const new await os open
    exec eval require fs process.env foreach param switch gc gci ri iex -Recurse del set do`.split(/\s+/),
  ' ',
  '\n',
];
const soup = fc.array(fc.tuple(fc.constantFrom(...TOKENS), fc.constantFrom('', ' ')), { maxLength: 30 });

describe.each(Object.entries(JUDGES))('%s', (_, judge) => {
  test('any run of tokens gets a verdict, and one that stops the call says why', () =>
    fc.assert(
      fc.asyncProperty(soup, async (tokens) => {
        // A fault in an interpreter is thrown, and fails the property.
        const { decision, findings } = await judge(tokens.flat().join(''));
        expect(findings.length > 0).toBe(decision !== 'allow');
        for (const { summary } of findings) expect(summary.en).not.toMatch(/undefined|\[object|[\uFFFE\uFFFF]/);
      }),
      { seed: 7, numRuns: 400 },
    ));
});

const chain = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');

test.each<[keyof typeof JUDGES, string, string]>([
  ['python', 'deep brackets', '('.repeat(5000) + '1' + ')'.repeat(5000)],
  ['python', 'a doubling text', `a = 'xx'\n${'a = a + a\n'.repeat(60)}`],
  ['python', 'a doubling list', `a = [1]\n${'a.extend(a)\n'.repeat(60)}`],
  ['python', 'doubling calls', `${chain(40, (i) => `def f${i}(): f${i + 1}(); f${i + 1}()`)}\nf0()`],
  ['python', 'code that runs itself', `s = 'exec(s)'\nexec(s)`],
  ['javascript', 'a doubling template', `let a = 'xx';${'a = `${a}${a}`;'.repeat(60)}`],
  ['javascript', 'nested loops', `const a = [1, 2, 3, 4];${'for (const x of a) '.repeat(30)}x`],
  ['powershell', 'deep brackets', '('.repeat(5000)],
  ['powershell', 'a doubling text', `$a = 'xx';${'$a = "$a$a";'.repeat(60)}`],
  ['powershell', 'a doubling list', `$a = 1, 2;${'$a += $a;'.repeat(60)}`],
  ['powershell', 'code that runs itself', `$s = 'iex $s'; iex $s`],
  ['cmd', 'nested loops', `${'for %a in (1 2 3 4) do '.repeat(30)}echo x`],
  ['cmd', 'a doubling variable', `set a=xx\n${'set a=%a%%a%\n'.repeat(60)}`],
])('%s with %s is stopped at a limit', async (language, _, script) => {
  const { decision, findings } = await JUDGES[language](script);
  expect(decision).not.toBe('allow');
  expect(findings.map(({ id }) => id).join()).toMatch(/limit/);
});

test.each<[keyof typeof JUDGES, (index: number) => string]>([
  ['python', (i) => `value${i} = compute(${i}, name='a', items=[1, 2]) + 1`],
  ['javascript', (i) => `const value${i} = compute(${i}, { name: 'a' }) + 1;`],
  ['powershell', (i) => `$value${i} = Write-Output "line ${i}" | Out-String`],
])('a %s script of 5,000 lines is ordinary', async (language, line) => {
  expect((await JUDGES[language](chain(5000, line))).findings).toEqual([]);
});
