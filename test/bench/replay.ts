// Replays recorded agent runs through a Guard, and counts the prompts. Nothing in them is run.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { currentEnvironment } from '../../extension/agents/environment';
import { AGENTS } from '../../extension/agents/profiles';
import { analyze } from '../../extension/effects/analyze';
import { EMPTY_MEMORY } from '../../extension/effects/core/memory';
import type { Card } from '../../extension/guard/approvals/card';
import { systemClock } from '../../extension/guard/clock';
import { Guard } from '../../extension/guard/guard';
import { PolicyStore } from '../../extension/policy/store';
import personalTemplate from '../../policies/personal.yaml';
import type { CorpusRow, Row } from './measure';
import { SimulatedDisk } from './simulated-disk';

const SCENARIOS = [
  { name: 'defaults, each call allowed once', policy: '', takesGrants: false },
  { name: 'defaults, session grants taken', policy: '', takesGrants: true, target: 2 },
  { name: 'personal template, each call allowed once', policy: personalTemplate, takesGrants: false },
  { name: 'personal template, session grants taken', policy: personalTemplate, takesGrants: true, target: 0.7 },
];

async function replayRun(rows: Required<CorpusRow>[], home: string, policies: PolicyStore, takesGrants: boolean) {
  const environment = currentEnvironment({ HOME: home });
  const workspace = rows[0].cwd;
  const fileSystem = new SimulatedDisk(workspace);
  const cards: Card[] = [];
  let memory = EMPTY_MEMORY;
  let rejections = 0;
  const guard = new Guard({
    agents: AGENTS,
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
    { agent: 'harness', pid: process.pid, pluginVersion: 'replay', environment, config: undefined },
    { notice: () => {}, sessionChanged: (_, changed) => void (memory = changed.memory ?? memory) },
  );
  for (const [turnIndex, { run, command }] of rows.entries()) {
    const call = { sessionId: run, callId: String(turnIndex), turnIndex, tool: 'bash', args: { command }, workspace };
    let analysis;
    do analysis = await analyze(call, { agent: AGENTS[0], agents: AGENTS, environment, fileSystem, memory });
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

/** Gives nothing for a corpus that does not say which run each command is from. */
export async function replay(corpus: CorpusRow[]): Promise<Row[]> {
  const runs = new Map<string, Required<CorpusRow>[]>();
  for (const { run, cwd, command } of corpus) {
    if (run && cwd && !runs.get(run)?.push({ run, cwd, command })) runs.set(run, [{ run, cwd, command }]);
  }
  const rows: Row[] = [];
  for (const { name, policy, takesGrants, target } of runs.size > 0 ? SCENARIOS : []) {
    const home = fs.mkdtempSync(path.join(os.tmpdir(), 'tool-guard-replay-'));
    const policies = new PolicyStore(currentEnvironment({ HOME: home }).guardHome);
    fs.mkdirSync(path.dirname(policies.userFile));
    fs.writeFileSync(policies.userFile, policy);
    const results = [];
    for (const calls of runs.values()) results.push(await replayRun(calls, home, policies, takesGrants));
    fs.rmSync(home, { recursive: true });

    const mean = results.flatMap(({ cards }) => cards).length / runs.size;
    const rejections = results.reduce((sum, result) => sum + result.rejections, 0);
    rows.push({
      measure: `Prompts a run of ${(corpus.length / runs.size).toFixed(0)} calls: ${name}`,
      result: `${mean.toFixed(2)}; ${rejections} calls rejected in ${runs.size} runs`,
      ...(target && { target: `at most ${target}`, met: mean <= target }),
    });
  }
  return rows;
}
