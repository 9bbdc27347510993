import { afterAll, expect, test } from 'vitest';
import { AGENTS } from '../../../extension/agents/profiles';
import { nodeFileSystem } from '../../../extension/effects/disk/file-system';
import { ReplayedSession } from '../../../extension/guard/replay/replayed-session';
import { PolicyStore } from '../../../extension/policy/store';
import { createGitProject } from '../../support/git-project';

const project = createGitProject({ '.gitignore': '*.db\n', 'a.go': 'a\n', 'wip.go': 'wip\n', 'pkg/x.go': 'x\n' });
afterAll(project.remove);
project.commit({ 'last.go': 'last\n', 'a.go': 'a again\n' });
project.put({ 'wip.go': 'more work\n', 'notes.md': 'notes\n', 'app.db': 'rows\n' });
project.write('.tool-guard/policy.yaml', 'rules: {writeProtection: {exemptRecoverable: true}}');

/** A line with `!` must ask, and is denied. One with `?` must ask, and is allowed. */
const SESSIONS = {
  'a commit saves work': [
    'git add -A',
    'git commit -m x',
    'git reset --hard',
    'git clean -fd',
    'rm notes.md',
    '! git clean -fdx',
  ],
  'staging saves nothing': ['git add -A', '! git reset --hard', '! rm notes.md', 'git reset', '! git clean -fd'],
  'a commit takes what is staged': ['git add notes.md && git commit -m x', 'rm notes.md', '! git checkout .'],
  'a commit takes what it names': ['git add notes.md', 'git commit -m x wip.go', 'rm wip.go', '! rm notes.md'],
  'an undone commit is work again': [
    'git add . && git commit -m x',
    'git reset HEAD~1',
    '! git checkout .',
    '! rm notes.md',
  ],
  'a soft reset leaves work staged': ['git commit -am x', 'git reset --soft HEAD~1', '! git reset --hard'],
  'a real commit can be undone': ['git reset HEAD~1', '! rm last.go', '! git checkout a.go', 'rm pkg/x.go'],
  'a stash puts work away and back': [
    'git stash -u',
    'git reset --hard',
    'git clean -fd',
    'git stash pop',
    '! rm notes.md',
    '! rm wip.go',
  ],
  'a stash takes what it names': ['git stash push -m x -- a.go', '! git checkout .', 'git stash', '! git clean -fd'],
  'a discard leaves the file committed': ['? git checkout wip.go', 'git reset --hard', 'echo > wip.go', 'rm wip.go'],
  'a change after a discard stays': ['? git checkout wip.go && echo x >> wip.go', '! git reset --hard'],
  'new commits are lost with their branch': [
    'git switch -c x',
    'git commit -am x',
    'git switch -',
    '! git branch -D x',
  ],
  'merged commits are not': [
    'git switch -c x',
    'git commit -am x',
    'git switch main && git merge x',
    'git branch -D x',
  ],
  'a new branch keeps them': ['git commit -am x', 'git switch -c y', 'git reset --hard HEAD~1'],
  'a folder that is copied back is the session’s': [
    'echo y >> pkg/x.go && cp -r pkg copy',
    'rm -r pkg && cp -r copy pkg',
    'rm pkg/x.go',
  ],
};

test.each(Object.entries(SESSIONS))('in a replay, %s', async (_, lines) => {
  const { environment, workspace } = project;
  const policies = new PolicyStore(environment.guardHome);
  const host = { agents: AGENTS, environment, fileSystem: nodeFileSystem, policies, log: console.error };
  const session = new ReplayedSession({ ...host, workspace });
  for (const line of lines) {
    const command = line.replace(/^[!?] /, '');
    const { card } = await session.call(
      { tool: 'bash', args: { command }, workspace },
      line[0] === '!' ? 'deny' : 'once',
    );
    expect([line, card !== undefined]).toEqual([line, line !== command]);
  }
});
