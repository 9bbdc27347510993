import { afterAll, describe, expect, test } from 'vitest';
import { createProject } from '../../support/project';
import { verdictTable } from '../../support/verdict-table';

const patchOf = (...lines: string[]) => ['*** Begin Patch', ...lines, '*** End Patch', ''].join('\n');
const patch = (...lines: string[]): [string, unknown] => ['apply_patch', { input: patchOf(...lines) }];

describe('a patch is judged by what it does to each file', () => {
  verdictTable({
    allow: [
      patch('*** Add File: src/new.ts', '+export {};'),
      patch('*** Update File: src/app.ts', '@@', '-old', '+new'),
      patch('*** Update File: src/app.ts', '*** Move to: src/main.ts', '@@', '+new'),
      patch('*** Add File: docs/patches.md', '+*** Delete File: notes.txt'),
    ],
    approve: [
      patch('*** Delete File: notes.txt'),
      patch('*** Add File: notes.txt', '+gone'),
      patch('*** Add File: a.txt', '+a', '  *** Delete File: notes.txt  '),
      patch('*** Update File: src/app.ts', '*** Move to: notes.txt', '@@', '+new'),
      ['apply_patch', { input: patchOf('*** Delete File: notes.txt').replaceAll('\n', '\r\n') }],
      ['apply_patch', { input: `<<'EOF'\n${patchOf('*** Delete File: notes.txt')}EOF\n` }],
      ['apply_patch', { input: '--- a/notes.txt\n+++ /dev/null\n' }],
      ['apply_patch', { patch: patchOf('*** Add File: a.txt', '+a') }],
      `apply_patch <<'EOF'\n${patchOf('*** Update File: src/app.ts', '*** Move to: notes.txt', '@@', '+x')}EOF`,
    ],
    reject: [
      patch('*** Update File: .env', '@@', '+B=1'),
      patch('*** Update File: link-env', '*** Move to: plain.txt', '@@', '+#'),
      patch('*** Add File: ok.txt', '+ok', '*** Add File: ../other/new.txt', '+outside'),
      patch('*** Update File: src/app.ts', '*** Move to: {home}/app.ts', '@@', '+x'),
      patch('*** Delete File: {home}/.dsh/cordis.patch.yml'),
    ],
  });
});

describe('the text that a patch leaves', () => {
  const project = createProject();
  afterAll(project.remove);

  async function changed(current: string, ...lines: string[]) {
    const { analysis } = await project.judgement(...patch('*** Update File: notes.txt', ...lines));
    return (analysis!.effects.find(({ kind }) => kind === 'file') as any).textChange(current);
  }

  test.each([
    ['context places a hunk', 'a\nb\nc\n', ['@@', ' a', '-b', '+B'], 'a\nB\nc\n'],
    ['the first hunk needs no marker', 'a\nb\n', ['-a', '+A'], 'A\nb\n'],
    ['an anchor picks among equal lines', 'f\nx\ng\nx\n', ['@@ g', '-x', '+y'], 'f\nx\ng\ny\n'],
    ['hunks apply in order', 'x\nx\n', ['@@', '-x', '+1', '@@', '-x', '+2'], '1\n2\n'],
    ['the end of the file is an anchor', 'x\nx\n', ['@@', '-x', '+y', '*** End of File'], 'x\ny\n'],
    ['lines without context go to the end', 'a\n', ['@@', '+b'], 'a\nb\n'],
    ['an exact match goes before a loose one', '  x\nx\n', ['@@', '-x', '+y'], '  x\ny\n'],
    ['indentation may differ', 'a\n  x\n', ['@@', '-x', '+y'], 'a\ny\n'],
    ['an empty line is context', 'a\n\nb\n', ['@@', ' a', '', '-b', '+c'], 'a\n\nc\n'],
    ['a CRLF file keeps its line ends', 'a\r\nb\r\n', ['@@', ' a', '-b', '+c'], 'a\r\nc\r\n'],
    ['what fits nowhere is not lost', 'a\n', ['@@', '-z', '+rm x'], 'a\nrm x\n'],
  ])('%s', async (_, current, lines, expected) => {
    expect(await changed(current, ...lines)).toBe(expected);
  });
});
