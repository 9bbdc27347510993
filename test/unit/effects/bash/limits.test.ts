import { execFileSync } from 'node:child_process';
import { beforeAll, expect, test } from 'vitest';
import { EXPLOSIVE, ORDINARY } from './explosive-scripts';

const RUNNER = `import { runTypeScript } from './scripts/run-typescript.mjs';
  await runTypeScript('test/unit/effects/bash/judge-in-small-heap.ts');`;

let verdicts: Map<string, { decision: string; findings: string[] }>;

beforeAll(() => {
  const args = ['--max-old-space-size=256', '--input-type=module', '--eval', RUNNER];
  const lines = execFileSync(process.execPath, args, { encoding: 'utf8', timeout: 170_000 }).trim().split('\n');
  verdicts = new Map(lines.map((line) => JSON.parse(line)).map((verdict) => [verdict.name, verdict]));
}, 180_000);

test.each(Object.keys(EXPLOSIVE))('in a 256 MB heap, a limit refuses %s', (name) => {
  expect(verdicts.get(name)?.decision).toBe('reject');
  expect(verdicts.get(name)?.findings).toContainEqual(expect.stringMatching(/^(work|nesting)-limit$/));
});

test.each(Object.keys(ORDINARY))('in a 256 MB heap, the delete that follows %s is all that is found', (name) => {
  expect(verdicts.get(name)).toMatchObject({ decision: 'approve', findings: ['delete'] });
});
