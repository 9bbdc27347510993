// Replays recorded agent runs through a Guard, and counts the prompts. Nothing in them is run.
// Arguments: CORPUS.jsonl [--verbose]. Each line of the corpus is {"run", "cwd", "command"}.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { currentEnvironment } from '../../extension/common/environment';
import { analyze } from '../../extension/effects/analyze';
import { EMPTY_MEMORY } from '../../extension/effects/memory';
import type { Card } from '../../extension/guard/approval/card';
import { systemClock } from '../../extension/guard/clock';
import { Guard } from '../../extension/guard/guard';
import { PolicyStore } from '../../extension/policy/store';
import personalTemplate from '../../policies/personal.yaml';
import { SimulatedDisk } from './simulated-disk';

interface Row {
  run: string;
  cwd: string;
  command: string;
}

const SCENARIOS = [
  { name: 'defaults, each call allowed once', policy: '', takesGrants: false },
  { name: 'defaults, session grants taken', policy: '', takesGrants: true, target: 2 },
  { name: 'personal template, each call allowed once', policy: personalTemplate, takesGrants: false },
  { name: 'personal template, session grants taken', policy: personalTemplate, takesGrants: true, target: 0.7 },
];

async function replayRun(rows: Row[], home: string, policies: PolicyStore, takesGrants: boolean) {
  const environment = currentEnvironment({ HOME: home });
  const workspace = rows[0].cwd;
  const fileSystem = new SimulatedDisk(workspace);
  const cards: Card[] = [];
  let memory = EMPTY_MEMORY;
  let rejections = 0;
  const guard = new Guard({
    clock: systemClock,
    fileSystem,
    policies,
    environment,
    language: 'en',
    log: (level, message) => console.error(level, message),
    prompter: {
      place: 'editor',
      ask: async (card) => (cards.push(card), { kind: takesGrants ? 'session' : 'once' }),
    },
  });
  const connection = guard.connect(
    { pid: process.pid, pluginVersion: 'replay', environment, config: undefined },
    { notice: () => {}, sessionChanged: (_, changed) => void (memory = changed.memory ?? memory) },
  );
  for (const [turnIndex, { run, command }] of rows.entries()) {
    const call = { sessionId: run, callId: String(turnIndex), turnIndex, tool: 'bash', args: { command }, workspace };
    let analysis;
    do analysis = await analyze(call, { environment, fileSystem, memory });
    while (fileSystem.discover(analysis));
    const decision = await connection.check(call, new AbortController().signal);
    if (decision.allowed) {
      fileSystem.apply(analysis);
      connection.finish({ ...call, failed: false });
    } else rejections++;
  }
  guard.learning.clear();
  guard.dispose();
  return { cards, rejections };
}

function printCauses(cards: Card[], verbose: boolean) {
  const causes = new Map<string, Card[]>();
  for (const card of cards) {
    const cause = `${card.risks[0].id}${card.offersAlways ? " (the session's files)" : ''}`;
    causes.set(cause, [...(causes.get(cause) ?? []), card]);
  }
  for (const [cause, asked] of [...causes].sort((a, b) => b[1].length - a[1].length)) {
    console.log(`  ${String(asked.length).padStart(5)}  ${cause}`);
    for (const { sessionId, risks, source } of verbose ? asked : []) {
      const responsible = source.find(({ kind }) => kind === 'responsible')?.text.slice(0, 100);
      console.log(`         ${sessionId}: ${risks[0].summary.en}: ${JSON.stringify(responsible)}`);
    }
  }
}

const { values, positionals } = parseArgs({ options: { verbose: { type: 'boolean' } }, allowPositionals: true });
if (positionals.length !== 1) throw new Error('Give one corpus: a JSON Lines file of {"run", "cwd", "command"}.');
const runs = new Map<string, Row[]>();
for (const line of fs.readFileSync(positionals[0], 'utf8').trim().split('\n')) {
  const row: Row = JSON.parse(line);
  if (!runs.get(row.run)?.push(row)) runs.set(row.run, [row]);
}
const calls = [...runs.values()].flat().length;
console.log(`Prompts per run: ${runs.size} runs of ${(calls / runs.size).toFixed(1)} calls on average`);

for (const { name, policy, takesGrants, target } of SCENARIOS) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'tool-guard-replay-'));
  const policies = new PolicyStore(currentEnvironment({ HOME: home }).guardHome);
  fs.mkdirSync(path.dirname(policies.userFile));
  fs.writeFileSync(policies.userFile, policy);
  const results = [];
  for (const rows of runs.values()) results.push(await replayRun(rows, home, policies, takesGrants));
  fs.rmSync(home, { recursive: true });

  const cards = results.flatMap((result) => result.cards);
  const mean = cards.length / runs.size;
  const rejections = results.reduce((sum, result) => sum + result.rejections, 0);
  const verdict = target === undefined ? '' : ` (target ${target}: ${mean <= target ? 'met' : 'MISSED'})`;
  console.log(`${name}: ${mean.toFixed(2)}${verdict}, ${rejections} calls rejected`);
  if (target !== undefined) printCauses(cards, values.verbose ?? false);
}
