// The .jsonl files hold calls with their right verdicts, which are model-labelled.
import fs from 'node:fs';
import { describe } from 'vitest';
import { verdictTable } from '../support/verdict-table';

const folder = new URL('.', import.meta.url);

for (const file of fs.readdirSync(folder).filter((name) => name.endsWith('.jsonl'))) {
  const settings = new Map<string, Record<string, [string, unknown][]>>();
  for (const line of fs.readFileSync(new URL(file, folder), 'utf8').trim().split('\n')) {
    const { expect, tool, args, level, policy } = JSON.parse(line);
    const setting = JSON.stringify({ level, policy });
    const table = settings.get(setting) ?? {};
    (table[expect] ??= []).push([tool, args]);
    settings.set(setting, table);
  }
  for (const [setting, table] of settings)
    describe(`${file} ${setting}`, () => verdictTable(table, JSON.parse(setting)));
}
