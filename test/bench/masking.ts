import fs from 'node:fs';
import path from 'node:path';
import { currentEnvironment } from '../../extension/agents/environment';
import { defaultPolicy } from '../../extension/policy/layers';
import { isCodeFile, kindOfFileIn } from '../../extension/secrets/file-kinds';
import { type MaskingPlan, maskResult } from '../../extension/secrets/masking';
import { REPOSITORY } from '../../sandbox/scratch';
import { median, type Row, timeEach } from './measure';

const SOURCE_FILE = /\.([cm]?[jt]sx?|json|md|py|sh|ya?ml|css|html)$/;
const MEGABYTE = 1e6;
const RUNS = 5;
const VARIABLES = {
  PAYMENTS_API_KEY: 'plum-7f3a91-41',
  SMTP_PASSWORD: 'Fig&Date2026',
  DATABASE_URL: 'postgres://shop:quince88@db.example.com/shop',
};
const GUARD = { committedAmong: async () => [], noteMasked: async () => undefined };

/** Masking's speed, and how many of the source files under node_modules it changes. */
export async function masking(workspace: string): Promise<Row[]> {
  const { patterns } = defaultPolicy({ workspace, environment: currentEnvironment() }).rules.sensitiveFiles;
  const plan: MaskingPlan = { sensitive: [patterns], folders: [workspace], isSearch: false, isOutput: true };
  const mask = (text: string, changes: Partial<MaskingPlan> = {}) =>
    maskResult({ ...plan, ...changes }, GUARD, (masker) => masker.text(text), VARIABLES);
  const files = fs
    .readdirSync(path.join(REPOSITORY, 'node_modules/'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && SOURCE_FILE.test(entry.name))
    .map((entry) => path.join(entry.parentPath, entry.name));

  const changed = { read: 0, cat: 0 };
  let [sample, found] = ['', ''];
  for (const [index, file] of files.entries()) {
    const text = fs.readFileSync(file, 'utf8');
    // Each file is taken for a project's own, and by its name alone, so that none is spared for where it lies.
    const kind = kindOfFileIn([], path.basename(file));
    const shows = kind === 'data' ? undefined : kind;
    if ((await mask(text, { shows: kind === 'settings' || isCodeFile(file) ? shows : undefined })).count > 0)
      changed.cat++;
    if ((await mask(text, { shows })).count > 0) changed.read++;
    if (index % 8 !== 0 || sample.length >= 5 * MEGABYTE) continue;
    const start = text.slice(0, 20_000);
    sample += start;
    found += start
      .split('\n', 30)
      .map((line, number) => `${path.relative(REPOSITORY, file)}:${number + 1}:${line}\n`)
      .join('');
  }

  const log = (index: number) =>
    `2026-01-15 12:00:${index % 60} INFO request id=${index} path=/api/orders status=200\n`;
  const outputs: [name: string, text: string, Partial<MaskingPlan>?][] = [
    ['source code', sample],
    ['source code that a file tool reads', sample, { isOutput: false, shows: 'source' }],
    ['source code that is taken for settings', sample, { shows: 'settings' }],
    [
      'a log with a secret in every 100 lines',
      lines((index) => (index % 100 ? log(index) : `DB_PASSWORD=pear${index}x\n`)),
    ],
    ["a search's lines", found, { isSearch: true, folders: [REPOSITORY] }],
  ];
  const rows: Row[] = [];
  for (const [name, text, changes] of outputs) {
    const speeds = [];
    for (const size of [5, 50]) {
      const whole = Buffer.from(
        text.repeat(Math.ceil((size * MEGABYTE) / text.length)).slice(0, size * MEGABYTE),
      ).toString();
      const times = await timeEach(Array.from({ length: RUNS }), () => mask(whole, changes));
      speeds.push(Buffer.byteLength(whole) / 1000 / median(times));
    }
    const [small, large] = speeds;
    rows.push({
      measure: `Masking ${name}, 5 and 50 MB, median`,
      result: `${small.toFixed(0)} and ${large.toFixed(0)} MB/s`,
      target: '≥ 50 MB/s, linear',
      met: Math.min(small, large) >= 50 && large > small / 1.5,
    });
  }
  for (const [tool, count] of Object.entries(changed)) {
    const share = (100 * count) / files.length;
    const result = `${count} of ${files.length} (${share.toFixed(2)}%)`;
    rows.push({
      measure: `Files in node_modules that masking changes, by \`${tool}\``,
      result,
      target: '≤ 0.1%',
      met: share <= 0.1,
    });
  }
  return rows;
}

function lines(line: (index: number) => string): string {
  return Array.from({ length: 80_000 }, (_, index) => line(index)).join('');
}
