// npm run bench [-- CORPUS.jsonl] [--only PART,PART]. The corpus's commands are judged, never run.
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { REPOSITORY, Scratch } from '../../sandbox/scratch';
import { bridge } from './bridge';
import { editor } from './editor';
import { engine, needingNoHuman, stops } from './engine';
import { harness } from './harness';
import { masking } from './masking';
import { hook } from './hook';
import { readCorpus, type Row } from './measure';
import { reload } from './reload';
import { replay } from './replay';
import { scripts } from './scripts';
import { stakes } from './stakes';
import { start } from './start';

const MIN_COMMANDS = 5000;
const OWN_CASES = path.join(REPOSITORY, 'test/cases/shell.jsonl');

const { values, positionals } = parseArgs({ options: { only: { type: 'string' } }, allowPositionals: true });
const corpus = readCorpus(path.resolve(process.env.INIT_CWD ?? '.', positionals[0] ?? OWN_CASES));

const scratch = new Scratch();
// Both guards look for their settings in the home.
Object.assign(process.env, scratch.env, { DSH_TOOL_GUARD_HOME: scratch.guardHome });
const workspace = scratch.workspace();
const texts = corpus.map(({ command, cwd }) => (cwd ? command.replaceAll(cwd, workspace) : command));
const commands = Array.from(
  { length: Math.max(texts.length, MIN_COMMANDS) },
  (_, index) => texts[index % texts.length],
);

const PARTS: Record<string, () => Promise<Row[]>> = {
  engine: () => engine(commands, workspace),
  start: () => start(workspace, scratch),
  bridge: async () => bridge(await needingNoHuman(commands, workspace), workspace, scratch),
  hook: async () => hook(await needingNoHuman(commands, workspace), workspace, scratch),
  reload: () => reload(workspace, scratch),
  masking: () => masking(workspace),
  stakes,
  scripts,
  harness: () => harness(scratch),
  editor: async () => editor(await needingNoHuman(commands, workspace), workspace, scratch),
  // The project's own cases are chosen to be stopped, so their share says nothing.
  quiet: async () => (positionals[0] ? [await stops(texts, workspace), ...(await replay(corpus, scratch))] : []),
};

const parts = values.only?.split(',') ?? Object.keys(PARTS);
try {
  if (!parts.every((part) => part in PARTS)) throw new Error(`The parts are: ${Object.keys(PARTS).join(', ')}.`);
  console.log(
    `${commands.length} commands; Node ${process.version}; ${os.availableParallelism()} cores of ${os.cpus()[0].model}\n`,
  );
  console.log('| Measure | Result | Target | Met |\n| --- | --- | --- | --- |');
  for (const part of parts) {
    for (const { measure, result, target = '', met } of await PARTS[part]()) {
      console.log(`| ${measure} | ${result} | ${target} | ${target && (met ? 'yes' : 'no')} |`);
    }
  }
} finally {
  scratch.remove();
}
