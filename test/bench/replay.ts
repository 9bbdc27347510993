// Replays recorded agent runs through a Guard, and counts the prompts. Nothing in them is run.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { currentEnvironment } from '../../extension/agents/environment';
import { AGENTS } from '../../extension/agents/profiles';
import { isWithin, resolveText } from '../../extension/common/paths';
import { analyze } from '../../extension/effects/analyze';
import type { Analysis } from '../../extension/effects/core/call';
import { withGrammars } from '../../extension/effects/core/grammar-needed';
import { EMPTY_MEMORY } from '../../extension/effects/core/memory';
import { nodeFileSystem } from '../../extension/effects/disk/file-system';
import { OverlayFileSystem } from '../../extension/guard/replay/overlay';
import { ReplayedSession } from '../../extension/guard/replay/replayed-session';
import { PolicyStore } from '../../extension/policy/store';
import personalTemplate from '../../policies/personal.yaml';
import { type Scratch, writeFiles } from '../../sandbox/scratch';
import { memoryFileSystem } from '../support/memory-file-system';
import type { CorpusRow, Row } from './measure';

const PATH_LIKE = /^[\w./-]*(\w\/[\w.-]+|\w\.[a-z]\w{0,4})\/?$/;

const SCENARIOS = [
  { name: 'defaults, each call allowed once', policy: '', answer: 'once' },
  { name: 'defaults, session grants taken', policy: '', answer: 'session', target: 2 },
  {
    name: 'after Always',
    policy: 'rules: { writeProtection: { exemptRecoverable: true } }',
    answer: 'once',
    target: 0.3,
  },
  { name: 'personal template, session grants taken', policy: personalTemplate, answer: 'session', target: 0.7 },
] as const;

function createdBy({ effects }: Analysis): string[] {
  return effects.flatMap((it) => (it.kind === 'file' && it.operation === 'create' ? it.path : []));
}

/** A run is known only from its commands, so what they name before they create it was there from the start. */
function namedFiles(analysis: Analysis, createdEarlier: string[]): string[] {
  const { effects, call } = analysis;
  const created = [...createdEarlier, ...createdBy(analysis)];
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

/** A repository in which all that the run found is committed, and the run's calls aimed at it. */
async function projectFor(rows: Required<CorpusRow>[], scratch: Scratch) {
  const workspace = scratch.workspace({ 'README.md': '# App\n' });
  const calls = rows.map(({ command, cwd }) => ({
    tool: 'bash',
    args: { command: command.replaceAll(cwd, workspace) },
    workspace,
  }));
  const names = new Set([`${workspace}/.git/`, '/tmp/']);
  const found = { ...memoryFileSystem('linux', [...names]), read: () => undefined };
  const fileSystem = new OverlayFileSystem(found, 'linux');
  const environment = currentEnvironment(scratch.env);
  const created: string[] = [];
  for (const call of calls) {
    for (;;) {
      const analysis = await withGrammars(() =>
        analyze(call, {
          agent: AGENTS[0],
          agents: AGENTS,
          environment,
          fileSystem,
          memory: EMPTY_MEMORY,
          access: { isSensitive: () => false, mayRead: () => true },
        }),
      );
      const added = namedFiles(analysis, created).filter((name) => !names.has(name));
      for (const name of added) names.add(name);
      if (added.length === 0) {
        fileSystem.apply(analysis, Date.now());
        created.push(...createdBy(analysis));
        break;
      }
      Object.assign(found, memoryFileSystem('linux', [...names]));
    }
  }
  const files = [...names]
    .filter((name) => name.startsWith(`${workspace}/`) && !name.includes('/.git/'))
    .map((name) => (found.lstat(name.replace(/\/$/, ''))?.type === 'directory' ? `${name}/.keep` : name));
  writeFiles(workspace, Object.fromEntries(files.map((file) => [path.relative(workspace, file), '# text\n'])));
  // Git itself is unsure of a file that is as new as its index.
  const earlier = Date.now() / 1000 - 3600;
  for (const file of [...files, `${workspace}/README.md`]) fs.utimesSync(file, earlier, earlier);
  const git = (...args: string[]) => execFileSync('git', args, { cwd: workspace, env: scratch.env });
  git('add', '-A');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Start');
  return { workspace, calls };
}

/** Gives nothing for a corpus that does not say which run each command is from. */
export async function replay(corpus: CorpusRow[], scratch: Scratch): Promise<Row[]> {
  const runs = new Map<string, Required<CorpusRow>[]>();
  for (const { run, cwd, command } of corpus) {
    if (run && cwd && !runs.get(run)?.push({ run, cwd, command })) runs.set(run, [{ run, cwd, command }]);
  }
  const projects = [];
  for (const calls of runs.values()) projects.push(await projectFor(calls, scratch));

  const rows: Row[] = [];
  for (const { name, policy, answer, ...goal } of runs.size > 0 ? SCENARIOS : []) {
    const guardHome = path.join(scratch.root, `guard-${rows.length}`);
    writeFiles(guardHome, { 'policy.yaml': policy });
    const environment = { ...currentEnvironment(scratch.env), guardHome };
    const host = {
      agents: AGENTS,
      environment,
      fileSystem: nodeFileSystem,
      policies: new PolicyStore(guardHome),
      log: console.error,
    };
    let [prompts, rejections] = [0, 0];
    for (const { workspace, calls } of projects) {
      const session = new ReplayedSession({ ...host, workspace });
      for (const call of calls) {
        const { outcome, card } = await session.call(call, answer);
        if (card) prompts++;
        if (outcome.kind === 'rejected') rejections++;
      }
    }
    const mean = prompts / runs.size;
    rows.push({
      measure: `Prompts a run of ${(corpus.length / runs.size).toFixed(0)} calls: ${name}`,
      result: `${mean.toFixed(2)}; ${rejections} calls rejected in ${runs.size} runs`,
      ...('target' in goal && { target: `at most ${goal.target}`, met: mean <= goal.target }),
    });
  }
  return rows;
}
