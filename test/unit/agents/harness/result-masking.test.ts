import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { ResultMasking } from '../../../../extension/agents/harness/results/result-masking';

const PLAN = { sensitive: [['**/.env']], folders: ['/nowhere'], isSearch: true, isOutput: true };
const OUTPUT = './a.js:one\n./.env:a=XYZXYZ\n./b.js:two\n./.env:b=XYZXYZ\n';
const EMPTY = { text: '', truncated: false };

/** Takes a tool's value through the plugin's masking. */
function newMasking(noteMasked = async () => undefined) {
  const calls = { of: (execution: any) => execution.call };
  const masking = new ResultMasking({} as any, calls as any, { request: noteMasked } as any);
  const execution = (tool: string): any => ({
    call: {
      request: { sessionId: 'one', tool, args: { job_id: 'bash-1' } },
      decision: { allowed: true, masking: PLAN },
    },
  });
  const masked = async (value: unknown, tool = 'bash'): Promise<any> =>
    ((await masking.wrap(execution(tool), async () => ({ isError: false, value, content: [] }))) as any).value;
  return { masking, execution, masked };
}

function savedOutput(text = OUTPUT, name = `dsh-subprocess-${process.pid}-1-stdout.log`): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'masking-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

const dropped = (file: string) => `YZ\n./b.js:two\n[some output was dropped from memory; full output: ${file}]`;

test.each([true, false])('no piece of a secret is shown wherever the start is cut off; saved: %s', async (saved) => {
  for (let cut = 1; cut < OUTPUT.length; cut++) {
    const stdout = { text: OUTPUT.slice(cut), truncated: true, spillPath: saved ? savedOutput() : undefined };
    expect((await newMasking().masked({ stdout, stderr: EMPTY })).stdout.text).not.toMatch(/[XYZ]/);
  }
});

test('a long output without secrets stays as it is, and so does its saved copy', async () => {
  const spillPath = savedOutput('first line\nsecond line\n');
  const { ino } = fs.statSync(spillPath);
  const value = { stdout: { text: 'st line\nsecond line\n', truncated: true, spillPath }, stderr: EMPTY };
  expect(await newMasking().masked(value)).toBe(value);
  expect(fs.statSync(spillPath).ino).toBe(ino);
});

test('a persistent shell that has lost the start or the end of its output shows no part of a secret', async () => {
  const lost = '<response clipped><NOTE>The beginning of this command output was dropped.</NOTE>';
  const clipped = '<response clipped><NOTE>To save on context only part of this file has been shown.</NOTE>';
  expect(await newMasking().masked(`${lost}\nnv:a=XYZ\n./b.js:two\nsent ghp_Zk3V${clipped}`)).toBe(
    `${lost}\n./b.js:two\nsent [REDACTED:GITHUB_TOKEN]${clipped}`,
  );
});

test("no piece of a secret is shown however a job's output is divided", async () => {
  const cuts = fc.array(fc.nat(OUTPUT.length), { maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(cuts, async (unsorted) => {
      const { masked } = newMasking();
      const edges = [0, ...unsorted.sort((a, b) => a - b), OUTPUT.length];
      let shown = '';
      for (const [index, end] of edges.slice(1).entries()) {
        shown += (await masked({ text: OUTPUT.slice(edges[index], end), job: {} }, 'job_output')).text;
      }
      expect(shown).not.toMatch(/[XYZ]/);
      expect(shown).toMatch(/a\.js:one.*b\.js:two/s);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a command that times out and becomes a job is masked across that cut', async () => {
  const { masked } = newMasking();
  const { output } = await masked({ kind: 'promoted', jobId: 'bash-1', output: 'sent ghp_Zk3V' });
  const { text } = await masked({ text: 'b8Qw1Xn6Rt4Ym9Lc2Hd7 done', job: { finishedAt: 1 } }, 'job_output');
  expect([output, text]).toEqual(['sent [REDACTED:GITHUB_TOKEN]', '[REDACTED:GITHUB_TOKEN] done']);
});

test('what a running job goes on to print does not reach its saved output', async () => {
  const file = savedOutput();
  const descriptor = fs.openSync(file, 'a');
  const { text } = await newMasking().masked({ text: dropped(file), job: { status: 'running' } }, 'job_output');
  fs.writeSync(descriptor, './.env:c=XYZ\n');
  fs.closeSync(descriptor);

  expect(text).toBe(dropped(file).slice('YZ\n'.length));
  expect(fs.readFileSync(file, 'utf8')).toMatch(/^[^XYZ]*b\.js:two[^XYZ]*\[Tool Guard: [^\n]*$/);
});

test('a file that a job merely names, or links to, is neither read nor changed', async () => {
  const other = savedOutput(OUTPUT, 'notes.txt');
  const link = savedOutput();
  fs.rmSync(link);
  fs.symlinkSync(other, link);
  await newMasking().masked({ text: dropped(`${other}, ${link}`), job: {} }, 'job_output');

  expect(fs.readFileSync(other, 'utf8')).toBe(OUTPUT);
  expect(fs.lstatSync(link).isSymbolicLink()).toBe(true);
});

test('if masking fails, the result is withheld and its saved copy is removed', async () => {
  const spillPath = savedOutput();
  const { masked } = newMasking(() => Promise.reject(new Error('no guard')));

  await expect(masked({ stdout: { text: 'YZ\n', truncated: true, spillPath }, stderr: EMPTY })).rejects.toThrow(
    /^Tool Guard withheld this result.*no guard/,
  );
  expect(fs.existsSync(spillPath)).toBe(false);
});

test("a result that another plugin gave in the tool's place is masked too", async () => {
  const { masking, execution } = newMasking();
  const accept = async () => ({ kind: 'accept' }) as const;
  const content = [{ type: 'text', text: 'DB_PASSWORD=hunter2' }];

  expect(await masking.report(execution('bash'), { isError: false, value: content[0].text, content }, accept)).toEqual({
    kind: 'accept',
    value: 'DB_PASSWORD=[REDACTED:DB_PASSWORD]',
  });
  expect(await masking.report(execution('bash'), { isError: true, error: { message: '' }, content }, accept)).toEqual({
    kind: 'block',
    feedback: [{ type: 'text', text: 'DB_PASSWORD=[REDACTED:DB_PASSWORD]' }],
  });
});
