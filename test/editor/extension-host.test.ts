import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { REPOSITORY, Scratch } from '../../sandbox/scratch';
import { runInHost } from './host/run-in-host';

test('the mocha suite passes inside the extension host', async () => {
  const scratch = new Scratch();
  onTestFinished(() => scratch.remove());
  const workspace = scratch.workspace({ '.env': 'COLOR=teal', 'docs/a.md': 'a' });
  const run = runInHost(path.join(REPOSITORY, 'test/editor/host/suite.ts'), scratch, workspace);
  await Promise.allSettled([run]);

  const { failures, passes } = JSON.parse(fs.readFileSync(path.join(workspace, 'results.json'), 'utf8'));
  expect(failures).toEqual([]);
  expect(passes).not.toEqual([]);
  await run;
});
