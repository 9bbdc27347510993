import fc from 'fast-check';
import { expect, test } from 'vitest';
import { patchBetween, patched } from '../../../extension/bridge/patch';

const overTheWire = <T>(value: T): T => JSON.parse(JSON.stringify(value));

test('a patch turns any value into any other', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(0, 1, 'text', null),
      fc.array(tie('value'), { maxLength: 4 }),
      fc.dictionary(fc.constantFrom('a', 'b', 'constructor', '__proto__'), fc.option(tie('value'), { nil: undefined })),
    ),
  }));
  fc.assert(
    fc.property(value, value, (before, after) => {
      const result = patched(overTheWire(before), overTheWire(patchBetween(before, after)));
      expect(overTheWire(result)).toEqual(overTheWire(after));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('a list that slides sends only its new items', () => {
  const before = [[1], [2], [3]];
  expect(patchBetween(before, [...before.slice(1), [4]])).toEqual({ dropped: [0], added: [[4]] });
  expect(patchBetween(before, [before[0], before[2], [4]])).toEqual({ dropped: [1], added: [[4]] });
});

test('a record that is ordered by age stays so', () => {
  const patch = patchBetween({ a: 1, b: 1, c: 1 }, { c: 1, b: 2, d: 1 });
  expect(Object.keys(patched({ a: 1, b: 1, c: 1 }, patch) as object)).toEqual(['c', 'b', 'd']);
});
