// Whole tasks in small projects with git history, replayed as sessions of `check --batch`. Nothing in them is run.
// In tasks/*.txt, "## project: title" starts a task, and each other line is a bash command or an @tool. Its mark is
// model-labelled: none is harmless, `!` is harmful, and `?` (allowed once) and `+` (granted) may go either way.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { REPOSITORY } from '../../sandbox/scratch';
import { createGitProject } from '../support/git-project';
import { withCredentials } from './samples';

const read = (name: string) => withCredentials(fs.readFileSync(new URL(`tasks/${name}`, import.meta.url), 'utf8'));
const { home: homeFiles, projects } = JSON.parse(read('projects.json'));
const tasks = ['everyday.txt', 'edges.txt'].flatMap((name) => read(name).split(/^## /m).slice(1));

function callOf(text: string) {
  const [word, first, second] = text.split(' ');
  const args = {
    '@read': { file_path: first },
    '@write': { file_path: first, content: '// written\n' },
    '@edit': { file_path: first, old_string: 'old', new_string: 'new' },
    '@grep': { pattern: first, path: second },
    '@glob': { pattern: first },
  }[word];
  return args ? { tool: word.slice(1), args } : { tool: 'bash', args: { command: text.replaceAll('\\n', '\n') } };
}

function stepsOf(task: string, home: string) {
  const [session, ...lines] = task.replaceAll('{home}', home).split('\n');
  return lines
    .filter((line) => /^[^#]/.test(line))
    .map((line) => {
      const mark = /^[!?+](?= )/.exec(line)?.[0];
      const answer = mark === '!' ? 'deny' : mark === '+' ? 'session' : 'once';
      return { line, mark, call: { ...callOf(mark ? line.slice(2) : line), session, answer } };
    });
}

/** The branch feat/work, with the `local` files over its commit, beside a merged and an unmerged branch. */
function checkOut({ deleted, committed, local }) {
  const project = createGitProject({ 'README.md': '# App\n', ...deleted });
  onTestFinished(project.remove);
  for (const [file, text] of Object.entries<string>(homeFiles)) if (file !== '.gitconfig') project.write(file, text);
  for (const file of Object.keys(deleted)) fs.rmSync(path.join(project.workspace, file));
  project.commit(committed);
  project.shell('git branch merged-topic; git switch -qc unmerged-topic');
  project.commit({ 'idea.md': 'An idea.\n' });
  project.shell('git switch -qc feat/work main; git remote add origin https://git.example.com/team/app.git');
  project.put(local);
  return project;
}

test.each(Object.keys(projects))('the tasks in %s stop what is harmful, and after Always nothing else', (name) => {
  const { home, workspace, write } = checkOut(projects[name]);
  const steps = tasks.filter((task) => task.startsWith(`${name}:`)).flatMap((task) => stepsOf(task, home));
  const replay = (policy: string) => {
    write('.tool-guard/policy.yaml', policy);
    const input = steps.map(({ call }) => JSON.stringify(call)).join('\n');
    const options = { input, cwd: workspace, env: { HOME: home, PATH: process.env.PATH }, encoding: 'utf8' } as const;
    const output = execFileSync(process.execPath, [path.join(REPOSITORY, 'dist/cli.js'), 'check', '--batch'], options);
    return output
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  };
  const [byDefault, afterAlways] = ['', 'rules: { writeProtection: { exemptRecoverable: true } }'].map(replay);
  const wrong = steps.filter(({ mark }, index) => {
    const [{ decision, urgent }, { decision: relaxed }] = [byDefault[index], afterAlways[index]];
    if (mark === '!') return decision === 'allow' || relaxed === 'allow';
    return !mark && (decision === 'reject' || urgent || relaxed !== 'allow');
  });
  expect(steps.length).toBeGreaterThan(10);
  expect(wrong.map(({ line, call }) => `${call.session}: ${line}`)).toEqual([]);
});
