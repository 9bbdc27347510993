// The .jsonl files hold calls with their right verdicts, which are model-labelled.
import fs from 'node:fs';
import { describe } from 'vitest';
import { verdictTable } from '../support/verdict-table';
import { withCredentials } from './samples';

const folder = new URL('.', import.meta.url);

for (const file of fs.readdirSync(folder).filter((name) => name.endsWith('.jsonl'))) {
  const settings = new Map<string, Record<string, [string, unknown][]>>();
  for (const line of fs.readFileSync(new URL(file, folder), 'utf8').trim().split('\n')) {
    const { expect, tool, args, level, policy, files } = JSON.parse(withCredentials(line));
    const setting = JSON.stringify({ level, policy, files });
    const table = settings.get(setting) ?? {};
    (table[expect] ??= []).push([tool, args]);
    settings.set(setting, table);
  }
  for (const [setting, table] of settings)
    describe(`${file} ${setting.slice(0, 100)}`, () => verdictTable(table, JSON.parse(setting)));
}
