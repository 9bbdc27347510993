// Replays recorded agent runs through a Guard, and counts the prompts. Nothing in them is run.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { currentEnvironment } from '../../extension/agents/environment';
import { AGENTS } from '../../extension/agents/profiles';
import { isWithin, resolveText } from '../../extension/common/paths';
import { analyze } from '../../extension/effects/analyze';
import type { Analysis } from '../../extension/effects/core/call';
import { EMPTY_MEMORY } from '../../extension/effects/core/memory';
import type { Card } from '../../extension/guard/approvals/card';
import { ReplayedSession } from '../../extension/guard/replay/replayed-session';
import { PolicyStore } from '../../extension/policy/store';
import personalTemplate from '../../policies/personal.yaml';
import { memoryFileSystem } from '../support/memory-file-system';
import type { CorpusRow, Row } from './measure';

const PATH_LIKE = /^[\w./-]*(\w\/[\w.-]+|\w\.[a-z]\w{0,4})\/?$/;

const SCENARIOS = [
  { name: 'defaults, each call allowed once', policy: '', takesGrants: false },
  { name: 'defaults, session grants taken', policy: '', takesGrants: true, target: 2 },
  { name: 'personal template, each call allowed once', policy: personalTemplate, takesGrants: false },
  { name: 'personal template, session grants taken', policy: personalTemplate, takesGrants: true, target: 0.7 },
];

/** A run is known only from its commands, so what they name before they create it was there from the start. */
function namedFiles({ effects, call }: Analysis): string[] {
  const created = effects.flatMap((it) => (it.kind === 'file' && it.operation === 'create' ? it.path : []));
  const paths = effects.flatMap((effect) => {
    if (effect.kind === 'file') return effect.type === 'missing' && effect.operation !== 'mention' ? effect.path : [];
    if (effect.kind !== 'run' || effect.cwd === undefined) return [];
    const { cwd, words } = effect;
    return [cwd, ...words.filter((word) => PATH_LIKE.test(word)).map((word) => resolveText(cwd, word))];
  });
  return paths
    .filter((it) => isWithin(it, call.workspace, 'linux') && !created.some((made) => isWithin(it, made, 'linux')))
    .map((it) => (/\w\.\w+$/.test(it) && it !== call.workspace ? it : `${it}/`));
}

async function replayRun(rows: Required<CorpusRow>[], home: string, policies: PolicyStore, takesGrants: boolean) {
  const environment = currentEnvironment({ HOME: home });
  const workspace = rows[0].cwd;
  const names = new Set([`${workspace}/.git/`, '/tmp/']);
  const firstDisk = { ...memoryFileSystem('linux', [...names]), read: () => undefined };
  const host = { agents: AGENTS, environment, policies, log: console.error };
  const session = new ReplayedSession({ ...host, fileSystem: firstDisk, workspace });
  const surroundings = { ...host, agent: AGENTS[0], fileSystem: session.fileSystem, memory: EMPTY_MEMORY };
  const cards: Card[] = [];
  let rejections = 0;
  for (const { command } of rows) {
    const call = { tool: 'bash', args: { command }, workspace };
    for (let known = 0; known < names.size;) {
      known = names.size;
      for (const name of namedFiles(await analyze(call, surroundings))) names.add(name);
      if (names.size > known) Object.assign(firstDisk, memoryFileSystem('linux', [...names]));
    }
    const { outcome, card } = await session.call(call, takesGrants ? 'session' : 'once');
    if (card) cards.push(card);
    if (outcome.kind === 'rejected') rejections++;
  }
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
