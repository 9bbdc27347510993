// One everyday task from start to end, with the panel open: fix a bug, test it, tidy up and commit.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { AgentHome } from '../../sandbox/agents/home';
import { writeFiles } from '../../sandbox/scratch';
import { bash } from '../../sandbox/scripted-model';
import { Desk, textOf } from '../editor/desk';

const PASSWORD = 'plum-Orchard-4471';
const PROJECT = {
  '.gitignore': '.env\ndist\n',
  'package.json': JSON.stringify({ scripts: { test: 'node test.js', clean: 'rm -rf dist notes' } }, undefined, 2),
  'total.js': 'exports.total = (prices) => prices.reduce((sum, price) => sum - price, 0);\n',
  'test.js': "console.log(require('./total').total([1, 2]) === 3 ? 'passes' : 'fails');\n",
  'legacy.js': '// No longer used.\n',
};
const LOCAL = { '.env': `DB_PASSWORD=${PASSWORD}\n`, 'notes/ideas.md': 'Not committed.\n', 'dist/app.js': '' };
const COMMANDS = [
  'git status --short && npm test',
  'cut -d= -f1 .env',
  'cat .env',
  "sed -i 's/sum - price/sum + price/' total.js && npm test",
  'rm legacy.js',
  'echo 1 > scratch.txt',
  'rm -r scratch.txt dist',
  'npm run clean',
];

const desk = Desk.shared();

function startAfresh() {
  desk.writeUserPolicy('rules: { writeProtection: { exemptRecoverable: false } }\n');
  desk.commit(PROJECT);
  // Git is unsure of a file that is as new as its index.
  for (const file of Object.keys(PROJECT)) fs.utimesSync(path.join(desk.workspace, file), 1e9, 1e9);
  desk.git('status');
  writeFiles(desk.workspace, LOCAL);
}

async function answerTwoPrompts(agent: string, task: Promise<string[]>) {
  const { workbench, workspace } = desk;
  await textOf(desk.cards).toMatch(/legacy\.js[^]*git can restore it/);
  await workbench.screenshot(`task-${agent}-recoverable`);
  await desk.click(/^Always/);
  await textOf(workbench.modal).toMatch(/package\.json:\d+[^]*notes\/ideas\.md/);
  await workbench.screenshot(`task-${agent}-script`);
  await workbench.answerModal('Deny');
  const results = await task;
  await desk.showTab('Activity');
  await workbench.screenshot(`task-${agent}-done`);

  expect(results.slice(0, 4)).toEqual(
    ['fails', 'DB_PASSWORD', 'blocked', 'passes'].map((it) => expect.stringContaining(it)),
  );
  expect(results.join()).not.toContain(PASSWORD);
  const left = ['legacy.js', 'scratch.txt', 'dist', 'notes'].filter((name) =>
    fs.existsSync(path.join(workspace, name)),
  );
  expect(left).toEqual(['notes']);
}

test('through the Harness, the task asks twice and loses nothing', async () => {
  startAfresh();
  const chat = await desk.chat('Fix the total');
  await answerTwoPrompts('harness', chat.run(...COMMANDS.map((command) => bash(command))));
  desk.git('commit', '--all', '--message', 'Fix the total');
});

test('through Codex, it asks the same', async () => {
  startAfresh();
  const codex = new AgentHome('codex', desk.scratch.root);
  await desk.workbench.runCommand('Tool Guard: Connect an Agent');
  await desk.workbench.pick('Codex');
  await desk.workbench.toast('Codex is guarded').waitFor();
  await desk.workbench.clearToasts();
  const run = codex.play(
    desk.workspace,
    COMMANDS.map((command) => codex.launcher.shell(command)),
  );
  await answerTwoPrompts(
    'codex',
    run.then(({ results }) => results),
  );
});
