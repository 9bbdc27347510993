import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { SearchJob } from '../../../../extension/agents/harness/results/search-job';
import { Sieve } from '../../../../extension/agents/harness/results/sieve';

const judge = async (lines: string[]) => lines.flatMap((line, index) => (line.startsWith('.env:') ? index : []));
const OUTPUT = 'a.js:one\n.env:SECRET\nb.js:two\n.env:SECRET\n';

async function sifted(value: unknown, job?: SearchJob): Promise<any> {
  const sieve = new Sieve();
  const rebuild = job ? job.addOutput(sieve, value) : sieve.add(value);
  await sieve.sift(judge);
  return rebuild();
}

function savedOutput(name = `dsh-subprocess-${process.pid}-1-stdout.log`): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sieve-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(path.join(folder, name), OUTPUT);
  return path.join(folder, name);
}

const newJob = () => new SearchJob({} as any);
const dropped = (file: string) => `RET\nb.js:two\n[some output was dropped from memory; full output: ${file}]`;

test('a value with nothing to withhold stays as it is, whatever its shape', async () => {
  await fc.assert(
    fc.asyncProperty(fc.jsonValue(), async (value) => {
      expect(JSON.stringify(await sifted(value))).toBe(JSON.stringify(value));
    }),
    { seed: 1 },
  );
});

test("the text of an unknown tool's result is sifted wherever it lies", async () => {
  expect(await sifted({ content: [{ type: 'text', text: OUTPUT }] })).toEqual({
    content: [{ type: 'text', text: 'a.js:one\nb.js:two\n' }],
  });
});

test.each([true, false])('no piece of a secret line is shown wherever output is cut; saved: %s', async (saved) => {
  for (let cut = 1; cut < OUTPUT.length; cut++) {
    const stream = { text: OUTPUT.slice(cut), truncated: true, spillPath: saved ? savedOutput() : undefined };
    expect((await sifted(stream)).text).toBe(cut < OUTPUT.indexOf('b.js') ? 'b.js:two\n' : '');
  }
});

test('a persistent shell that has lost the start of its output does not show the broken line', async () => {
  const lost = '<response clipped><NOTE>The beginning of this command output was dropped.</NOTE>';
  expect(await sifted(`${lost}\nnv:SECRET\nb.js:two`)).toBe(`${lost}\nb.js:two`);
});

test("no piece of a secret is shown however a job's output is divided", async () => {
  const cuts = fc.array(fc.nat(OUTPUT.length), { maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(cuts, async (unsorted) => {
      const job = newJob();
      const edges = [0, ...unsorted.sort((a, b) => a - b), OUTPUT.length];
      let shown = '';
      for (const [index, end] of edges.slice(1).entries()) {
        shown += (await sifted({ text: OUTPUT.slice(edges[index], end) }, job)).text;
      }
      expect(shown).not.toMatch(/[A-Z]/);
      expect(shown).toMatch(/a\.js:one.*b\.js:two/s);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('what a running job goes on to print does not reach its saved output', async () => {
  const file = savedOutput();
  const descriptor = fs.openSync(file, 'a');
  await sifted({ text: dropped(file), job: { status: 'running' } }, newJob());
  fs.writeSync(descriptor, '.env:LATER\n');
  fs.closeSync(descriptor);

  expect(fs.readFileSync(file, 'utf8')).toMatch(/^a\.js:one\nb\.js:two\n\n\[Tool Guard: [^\n]*$/);
});

test('a file that a job merely names, or links to, is neither read nor changed', async () => {
  const other = savedOutput('notes.txt');
  const link = savedOutput();
  fs.rmSync(link);
  fs.symlinkSync(other, link);
  await sifted({ text: dropped(`${other}, ${link}`) }, newJob());

  expect(fs.readFileSync(other, 'utf8')).toBe(OUTPUT);
  expect(fs.lstatSync(link).isSymbolicLink()).toBe(true);
});

test('saved output is removed when it cannot be judged', async () => {
  const sieve = new Sieve();
  const spillPath = savedOutput();
  sieve.add({ text: 'RET\n', truncated: true, spillPath });

  await expect(sieve.sift(() => Promise.reject(new Error('no guard')))).rejects.toThrow('no guard');
  expect(fs.existsSync(spillPath)).toBe(false);
});
