// What the real agents send their hooks. The unit tests of the adapters replay these files, and
// `npx vitest run --project agents -u recording` rewrites them.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { AGENTS as PROFILES } from '../../extension/agents/profiles';
import { LAUNCHERS } from '../../sandbox/agents/launchers';
import { call, type ScriptedModel } from '../../sandbox/scripted-model';
import { AGENTS, CALLS, Connected, SECRET } from './support';

/** Stands in for the hook, and has no opinion. */
const RECORDER = `const fs = require('node:fs');
const variables = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.endsWith('_PROJECT_DIR')).sort());
const input = JSON.parse(fs.readFileSync(0, 'utf8'));
fs.appendFileSync(__dirname + '/recorded', JSON.stringify({ event: process.argv[3], cwd: process.cwd(), variables, input }) + '\\n');`;

const CHANGING = /^(timestamp|duration_ms|pid|title|transcript_?path|returnDisplay)$/i;
const ID = /\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b|\bses_\w{26}\b|\ba[\da-f]{16}\b/g;

/** With nothing that differs from run to run, or that belongs to this machine. */
function steady(lines: string, workspace: string): string {
  const ids: string[] = [];
  const text = lines
    .replaceAll(workspace, '{workspace}')
    .replace(/PGID: \d+/g, 'PGID: 1')
    .replace(ID, (id) => `id-${ids.includes(id) ? ids.indexOf(id) : ids.push(id) - 1}`);
  return text.replace(/.+/g, (line) =>
    JSON.stringify(JSON.parse(line), (key, value) => (CHANGING.test(key) ? undefined : value)),
  );
}

/** Tools that the hook sees under another name, or not at all. */
const UNSEEN = /^(exec_command|write_stdin|DeferredToolPlaceholder|undefined)$/;

describe.each(AGENTS)('%s', (agent) => {
  const connected = Connected.shared(agent);
  const { shell } = LAUNCHERS[agent];
  const { read, create, search, subagent } = CALLS[agent];
  const { tools } = PROFILES.find(({ id }) => id === agent)!;

  test('sends its hook what was recorded, and offers the tools that its profile describes', async () => {
    const { folder } = connected.project({ 'config/secrets.yml': `COLOR: ${SECRET}\n` });
    fs.writeFileSync(path.join(connected.hookFolder, 'hook.cjs'), RECORDER);
    const isCodex = agent === 'codex';
    const steps = (model: ScriptedModel) => [
      shell('echo harmless'),
      read(path.join(folder, 'config/secrets.yml')),
      shell('rm notes.txt'),
      create(path.join(folder, 'new.txt'), 'new'),
      search('COLOR:'),
      shell(`echo postgres://app:${SECRET}@db/app`),
      // A subagent of Codex runs beside its parent, so the order of their hooks is not fixed.
      ...(isCodex ? [] : [subagent(model.script([shell('rm todo.txt')]).prompt)]),
      isCodex ? call('exec_command', { cmd: 'cat ../.env', workdir: 'src' }) : shell('cd src'),
      shell('exit 3'),
    ];
    const offered = (await connected.home.play(folder, steps)).tools;
    const recorded = fs.readFileSync(path.join(connected.hookFolder, 'recorded'), 'utf8').trim().split('\n');
    // A subagent's result is a report of times and counts.
    const kept = recorded.filter((line) => !(/^\{"event":"after"/.test(line) && line.includes('[script 0]')));
    await expect(`${steady(kept.join('\n'), folder)}\n`).toMatchFileSnapshot(`../unit/agents/recorded/${agent}.jsonl`);

    const misfits = [...offered.values()].flatMap(({ name, parameters }) => {
      if (UNSEEN.test(String(name))) return [];
      if (!tools[name]) return `${name} has no entry`;
      const keys = parameters ? (tools[name].required ?? []) : [];
      return keys.filter((key) => !parameters!.required?.includes(key)).map((key) => `${name} does not require ${key}`);
    });
    expect(offered.size).toBeGreaterThan(4);
    expect(misfits).toEqual([]);
  });
});
