import fc from 'fast-check';
import { minimatch } from 'minimatch';
import { expect, test } from 'vitest';
import { globTest } from '../../../extension/common/globs';

test('the shortcut by literal text never changes what a glob matches', () => {
  const joined = (...names: string[]) =>
    fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 4 }).map((parts) => parts.join('/'));
  const glob = fc.tuple(
    fc.constantFrom('/', '**/'),
    joined('a', 'B.c', '*', '**', '*.c', 'a?', '[ab]', '{a,b.c}', '.', '', '\\[a\\]'),
  );
  const path = joined('a', 'b', 'b.c', 'ab', '.c', '[a]');
  let matches = 0;
  const property = fc.property(glob, path, (pieces, relative) => {
    const expected = minimatch(`/${relative}`, pieces.join(''), { dot: true, nocase: true });
    matches += Number(expected);
    return globTest([pieces.join('')], { nocase: true })(`/${relative}`) === expected;
  });
  fc.assert(property, { seed: 5, numRuns: 5000 });
  expect(matches).toBeGreaterThan(200);
});
