// npm run bench [-- CORPUS.jsonl] [--only engine,bridge,harness,editor]. The corpus's commands are judged, never run.
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { currentEnvironment } from '../../extension/common/environment';
import { nodeFileSystem } from '../../extension/effects/disk/file-system';
import { REPOSITORY, Scratch } from '../support/harness-scratch';
import { judging } from '../support/project';
import { bridge } from './bridge';
import { editor } from './editor';
import { engine } from './engine';
import { harness } from './harness';
import { readCommands, type Row } from './measure';

const MIN_COMMANDS = 5000;

const { values, positionals } = parseArgs({ options: { only: { type: 'string' } }, allowPositionals: true });
const corpus = positionals[0]
  ? path.resolve(process.env.INIT_CWD ?? '.', positionals[0])
  : path.join(REPOSITORY, 'test/cases/shell.jsonl');

const scratch = new Scratch();
// Both guards look for their settings in the home.
Object.assign(process.env, scratch.env, { DSH_TOOL_GUARD_HOME: scratch.guardHome });
const workspace = scratch.workspace();
const rows = readCommands(corpus, workspace);
const commands = Array.from({ length: Math.max(rows.length, MIN_COMMANDS) }, (_, index) => rows[index % rows.length]);

async function needingNoHuman(): Promise<string[]> {
  const { bash } = judging(workspace, currentEnvironment(), nodeFileSystem);
  const verdicts = [];
  for (const command of commands) verdicts.push(await bash(command));
  return commands.filter((_, index) => verdicts[index].decision !== 'approve');
}

const PARTS: Record<string, () => Promise<Row[]>> = {
  engine: () => engine(commands, workspace),
  bridge: async () => bridge(await needingNoHuman(), workspace, scratch),
  harness: () => harness(scratch),
  editor: async () => editor(await needingNoHuman(), workspace, scratch),
};

console.log(
  `${commands.length} commands; Node ${process.version}; ${os.availableParallelism()} cores of ${os.cpus()[0].model}\n`,
);
console.log('| Measure | Result | Target | Met |\n| --- | --- | --- | --- |');
try {
  for (const part of values.only?.split(',') ?? Object.keys(PARTS)) {
    for (const { measure, result, target, met } of await PARTS[part]()) {
      console.log(`| ${measure} | ${result} | ${target} | ${met ? 'yes' : 'no'} |`);
    }
  }
} finally {
  scratch.remove();
}
