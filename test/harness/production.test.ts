import { expect, test } from 'vitest';
import { choosing, ownHarness, ownScratch } from './support/fixtures';

/** It only notes where it would have connected. */
const SEED = "require('node:fs').appendFileSync('seeded.log', new URL(process.env.DATABASE_URL).hostname + '\\n');\n";
const MANIFEST = JSON.stringify({ scripts: { seed: 'node seed.cjs' } });

test("a project's script that is pointed at production asks in the chat, and the grant covers that database only", async () => {
  const harness = await ownHarness(ownScratch().mountPlugin());
  const session = await harness.session({ files: { 'package.json': MANIFEST, 'seed.cjs': SEED } });
  const seed = (host: string) => session.bash(`DATABASE_URL=postgres://${host}/shop npm run seed --no-update-notifier`);
  await seed('localhost');

  const granted = seed('prod-1.invalid');
  const question = await session.question();
  expect(question.text.replaceAll('\\', '')).toContain(
    'Migrates or seeds a database (host prod-1.invalid, database shop)',
  );
  await question.choose(question.labels.find((label) => /session/.test(label))!);
  await granted;
  await seed('prod-1.invalid');

  expect(await choosing(session, 'Deny', seed('prod-2.invalid'))).toMatch(/denied/i);
  expect(session.file('seeded.log')).toBe('localhost\nprod-1.invalid\nprod-1.invalid\n');
});
