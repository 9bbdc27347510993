import fs from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { until, writeFiles } from '../../sandbox/scratch';
import { bash, call } from '../../sandbox/scripted-model';
import { allText, choosing, DOCS, ownHarness, ownScratch, ownWindow, sharedHarness } from './support/fixtures';

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

const SMALL = { '.env': 'SETTING=canary\n', 'certs/server.pem': 'SETTING canary\n', 'app.js': 'use(SETTING);\n' };
/** Far more than the Harness keeps in memory, and with the canary all along each secret line. */
const LARGE = {
  '.env': lines(1500, () => `SETTING=${'canary'.repeat(20)}`),
  'app.js': lines(1500, (index) => `use(SETTING, ${index}); // ${'padding '.repeat(10)}`),
};
const NOTE = (count: number) => `[Tool Guard withheld ${count} line`;
const savedFile = (result: string) => /\/\S*dsh-(spill|subprocess)-[^\s\]]*\.(txt|log)/.exec(result)![0];
const jobOf = (result: string) => /job (\S+)/.exec(result)![1];
const readJob = (results: string[]) => call('job_output', { job_id: jobOf(results[0]), wait: true });

describe.each([
  ['a window', true],
  ['the embedded guard', false],
])('under %s, lines of sensitive files are withheld from', (_, window) => {
  const shared = sharedHarness({ window });
  const newSession = (files: Record<string, string>, preset?: string) => shared.harness.session({ files, preset });

  afterEach(() => {
    const { model, frames } = shared.harness;
    const leaks = (text: string) => text.match(/.{0,60}canary/)?.[0];
    expect(leaks(model.requests.splice(0).join())).toBeUndefined();
    expect(leaks(JSON.stringify(frames.splice(0)))).toBeUndefined();
  });

  test.each([
    ['the grep tool', call('grep', { pattern: 'SETTING', include: '*' }), undefined],
    ['a command', bash('grep -rn SETTING .'), undefined],
    ['a command in a subfolder', bash('cd certs && grep -r SETTING ..'), undefined],
    ['a command that prints to stderr', bash('grep -r SETTING . >&2'), undefined],
    ['a persistent shell', bash('grep -rn SETTING .'), 'minimal'],
  ])('%s', async (_, search, preset) => {
    const [result] = await (await newSession(SMALL, preset)).run(search);
    expect(result).toContain(NOTE(2));
    expect(result).toContain('use(');
  });

  test('what a Code Mode program receives', async () => {
    const code = `const found = await tools.grep({ pattern: 'SETTING', include: '*' });
      const ran = await tools.bash({ command: 'grep -r SETTING .', description: 'Search' });
      return (JSON.stringify(found) + ran.stdout.text).toUpperCase();`;
    const result = await (await newSession(SMALL, 'code')).call('run_code', { code, description: 'Search' });

    expect(result).toContain(NOTE(4));
    expect(result).toContain('USE(');
    expect(result).not.toContain('CANARY');
  });

  test('a background job', async () => {
    const search = bash('grep -r SETTING .', { run_in_background: true });
    const [, output] = await (await newSession(SMALL)).run(search, readJob);
    expect(output).toContain(NOTE(2));
    expect(output).toContain('use(');
  });

  test('a job that is read in the middle of a line', async () => {
    const session = await newSession({ '.env': SMALL['.env'] });
    const inTwo = '{ head -c 4; touch half; until test -e go; do sleep 0.05; done; cat; }';
    const results = await session.run(
      bash(`grep -r SETTING . | ${inTwo}`, { run_in_background: true }),
      async ([started]) => {
        await until(() => session.file('half') !== undefined);
        return call('job_output', { job_id: jobOf(started) });
      },
      (results) => (writeFiles(session.workspace, { go: '' }), readJob(results)),
    );
    expect(results[2]).toContain(NOTE(1));
  });

  test.each([
    ['the grep tool', [call('grep', { pattern: 'SETTING', include: '*' })]],
    ['a command', [bash('grep -r SETTING . | sort')]],
    ['a command whose output is cut inside a secret line', [bash('grep -r SETTING . | sort -r')]],
    ['a background job', [bash('grep -r SETTING . | sort -r', { run_in_background: true }), readJob]],
  ])('the saved copy of a long result of %s', async (_, steps) => {
    const session = await newSession(LARGE);
    const result = (await session.run(...steps)).at(-1)!;

    expect(result).toContain('Tool Guard withheld');
    expect(await session.call('read', { file_path: savedFile(result), limit: 20 })).toContain('use(SETTING');
    expect(allText(path.join(shared.scratch.root, 'tmp')).includes('canary')).toBe(false);
  });

  test('a search of what an unread job has saved', async () => {
    const session = await newSession(LARGE);
    const temp = path.join(shared.scratch.root, 'tmp');
    const spills = () =>
      fs.readdirSync(temp, { recursive: true, encoding: 'utf8' }).filter((it) => it.endsWith('.log'));
    const earlier = spills();
    const results = await session.run(bash('grep -r SETTING .; touch done', { run_in_background: true }), async () => {
      await until(() => session.file('done') !== undefined);
      const file = path.join(
        temp,
        spills().find((name) => !earlier.includes(name))!,
      );
      return [call('grep', { pattern: 'SETTING=', path: file }), bash(`grep -rn -m3 SETTING= ${path.dirname(file)}`)];
    });
    fs.rmSync(
      path.join(
        temp,
        spills().find((name) => !earlier.includes(name))!,
      ),
    );
    expect(results.slice(1)).toEqual([expect.stringContaining(NOTE(1500)), expect.stringContaining(NOTE(3))]);
  });

  test('nothing else', async () => {
    const session = await newSession({ 'app.js': SMALL['app.js'], '.env.example': 'SETTING=\n' });
    expect(await session.bash('grep -r SETTING . | sort')).toBe('./.env.example:SETTING=\n./app.js:use(SETTING);\n');
  });
});

test('withholding is recorded, and goes on if the window dies while the search runs', async () => {
  const scratch = ownScratch().mountPlugin();
  const window = await ownWindow(scratch);
  const session = await (await ownHarness(scratch)).session({ files: SMALL });
  await session.bash('grep -r SETTING .');
  expect((await window.records(session)).map(({ kind }) => kind)).toEqual(['call', 'withheld']);

  const result = session.bash('touch started; until test -e go; do sleep 0.05; done; cd certs; grep -r SETTING .');
  await until(() => session.file('started') !== undefined);
  await window.kill();
  writeFiles(session.workspace, { go: '' });
  expect(await result).toContain('withheld');
  expect(await result).not.toContain('canary');
});

test('secrets in arguments appear in no record, card, question, notice or log', async () => {
  const scratch = ownScratch().mountPlugin({ audit: { keepAfterUnload: true } });
  const window = await ownWindow(scratch);
  const harness = await ownHarness(scratch);
  const session = await harness.session({ files: DOCS });
  const withSecrets = (command: string) =>
    `API_KEY=canary1canary1 ${command}; echo 'Authorization: Bearer canary2canary2' postgres://me:canary3@db/app >/dev/null`;

  await session.run(bash(withSecrets('ls')), bash(withSecrets('dd if=notes.txt of=copy.txt')));
  await session.call('read', { file_path: '../outside.txt', password: 'canary4' });
  await window.answering(session, 'deny', session.bash(withSecrets('rm notes.txt')));
  const records = await window.records(session);
  await window.close();
  await choosing(session, 'Deny', session.bash(withSecrets('rm notes.txt')));
  const blocks = await session.call('guard_recent_blocks');

  const kept = allText(scratch.guardHome);
  const questions = session.frames('question/requested');
  for (const shown of [records, window.cardsOf(session), questions, blocks, kept]) {
    expect(JSON.stringify(shown)).toContain('[REDACTED]');
  }
  const everything = [records, window.messages, questions, blocks, kept, session.notices, harness.output];
  expect(JSON.stringify(everything)).not.toContain('canary');
});
