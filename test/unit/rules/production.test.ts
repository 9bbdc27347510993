import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { AGENTS } from '../../../extension/agents/profiles';
import { nodeFileSystem } from '../../../extension/effects/disk/file-system';
import { ReplayedSession } from '../../../extension/guard/replay/replayed-session';
import { PolicyStore } from '../../../extension/policy/store';
import { createProject } from '../../support/project';
import { verdictTable } from '../../support/verdict-table';

const project = createProject();
afterAll(project.remove);

const git = (...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
    cwd: project.workspace,
    env: { PATH: process.env.PATH, HOME: project.home },
    stdio: 'pipe',
  });
fs.rmSync(path.join(project.workspace, '.git'), { recursive: true });
git('init', '-b', 'develop');
git('commit', '--allow-empty', '-m', 'Start');
git('remote', 'add', 'origin', 'https://git.example.com/acme/shop.git');
git('remote', 'add', 'staging', 'https://git.heroku.com/shop-staging.git');
git('update-ref', 'refs/remotes/origin/develop', 'HEAD');
git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/develop');
git('branch', '--track', 'tracking', 'origin/develop');
git('config', 'push.default', 'upstream');
git('switch', '-c', 'topic');

/** The prompts of commands in one session, each of which is given a session grant if it asks. */
async function promptsOf(commands: string[], persistentShell?: string) {
  const { environment, workspace } = project;
  const policies = new PolicyStore(environment.guardHome);
  const session = new ReplayedSession({
    agents: AGENTS,
    environment,
    fileSystem: nodeFileSystem,
    policies,
    log: console.error,
    workspace,
  });
  const cards = [];
  for (const command of commands) {
    cards.push((await session.call({ tool: 'bash', args: { command }, workspace, persistentShell }, 'session')).card);
  }
  return cards;
}

describe("a push is judged by git's records", () => {
  verdictTable(
    {
      calm: [
        'git push origin HEAD:develop',
        'git push origin topic:main',
        'git push staging topic',
        'git switch tracking && git push',
      ],
      allow: [
        'git push',
        'git push origin develop',
        'git push origin HEAD:topic',
        'git switch develop && git push origin HEAD:develop',
        'git push origin HEAD:fix/prod-crash',
      ],
    },
    { project, rule: 'production' },
  );
});

test.each([
  ['kubectl --context eu-1 -n shop apply -f k8s', 'Changes a cluster (context eu-1, namespace shop)'],
  [
    'docker push ghcr.io/acme/shop:1.4',
    'Pushes an image or artifact to a registry (registry ghcr.io, image acme/shop)',
  ],
  ['git push origin HEAD:main', 'Puts commits straight onto a shared branch (remote origin, branch main)'],
  ['git push -f', 'Overwrites history on a remote (remote origin, branch topic)'],
  [
    'psql postgres://app:hunter2@db.example.com/shop -c "DELETE FROM a WHERE id = 1"',
    'Changes data in a database (host db.example.com, database shop)',
  ],
  ['psql "$DATABASE_URL" -c "DELETE FROM a WHERE id = 1"', 'Changes data in a database (host $DATABASE_URL)'],
  ['cd docs && terraform apply', 'Applies changes to infrastructure (folder docs)'],
  ['echo Hi | mail -s Hi ann@example.com', 'Sends a message to people (to ann@example.com)'],
])('the prompt for %s names its target', async (command, summary) => {
  expect((await project.bash(command)).findings.map((finding) => finding.summary.en)).toEqual([summary]);
});

test.each([
  [
    'kubectl --context a apply -f x',
    'kubectl --context a scale deploy web --replicas 2',
    'kubectl --context b apply -f x',
  ],
  ['kubectl apply -f x', 'kubectl apply -f y', 'kubectl apply -f k8s/production'],
  ['kubectl apply -f x', 'kubectl apply -f y', 'kubectl config use-context other && kubectl apply -f x'],
  ['helm upgrade --install a ./chart', 'helm upgrade a ./chart', 'helm upgrade --install b ./chart'],
  ['terraform apply', 'terraform apply -auto-approve', 'cd docs && terraform apply'],
  ['fly deploy -a a', 'fly deploy --app=a --remote-only', 'fly deploy -a b'],
  ['docker push acme/shop:1', 'docker push acme/shop:2', 'docker push acme/shop:prod'],
  ['git push -f', 'git push --force-with-lease origin topic', 'git switch develop && git push -f'],
  ['git push -f origin topic', 'git push origin +topic', 'git push -f origin topic develop'],
  ['gh pr merge 1', 'gh pr merge --squash 1', 'gh pr merge --squash 2'],
  ['dropdb a', 'dropdb --if-exists a', 'dropdb b'],
  ['psql -c "DROP DATABASE a"', 'psql -d postgres -c "drop database if exists a"', 'psql -c "DROP DATABASE b"'],
  ['aws s3 rm s3://a/x', 'aws s3 rm s3://a/y', 'aws s3 rm s3://b/x'],
  ['echo | mail a@example.com', 'echo | mail -s Hi a@example.com', 'echo | mail -c b@example.com a@example.com'],
])('a grant for %s covers %s, and not %s', async (...commands) => {
  expect((await promptsOf(commands)).map(Boolean)).toEqual([true, false, true]);
});

test.each([
  'gh pr merge',
  'kubectl --context "$(pick)" apply -f x',
  "curl -d '{}' https://hooks.slack.com/services/a/b",
])('no grant is offered for %s, whose target cannot be named', async (command) => {
  expect((await promptsOf([command, command])).map(Boolean)).toEqual([true, true]);
});

describe('what an earlier call chose', () => {
  test('ends the grant for the context before it, and makes the prompt urgent', async () => {
    const apply = 'kubectl apply -f x';
    const cards = await promptsOf([apply, 'kubectl config use-context eu-prod', apply]);
    expect(cards.map((card) => card?.urgent)).toEqual([false, undefined, true]);
  });

  test('does not make a cluster local, because that call may have failed', async () => {
    const [use, apply] = ['kubectl config use-context kind-dev', 'kubectl apply -f x'];
    expect((await promptsOf([use, apply])).map(Boolean)).toEqual([false, true]);
    expect(await promptsOf([`${use} && ${apply}`])).toEqual([undefined]);
  });

  test('holds in a persistent shell until it is unset', async () => {
    const commands = ['export DATABASE_URL=postgres://prod-db/shop', 'pytest', 'unset DATABASE_URL', 'go test ./...'];
    expect((await promptsOf(commands, 'main')).map(Boolean)).toEqual([false, true, false, false]);
    expect((await promptsOf(commands)).map(Boolean)).toEqual([false, false, false, false]);
  });
});

test.each(['set -a; source .env.production; set +a; pytest', 'export $(xargs < .env.production) && pytest'])(
  'the env file that a shell loads aims what follows: %s',
  async (command) => {
    const { findings } = await project.bash(command, { policy: { rules: { sensitiveFiles: { enabled: false } } } });
    expect(findings.map(({ summary }) => summary.en)).toEqual([
      'Runs tests against production (settings in .env.production)',
    ]);
  },
);

describe('at loose', () => verdictTable({ allow: ['npm publish', 'vercel --prod'] }, { project, level: 'loose' }));

describe('switched off', () => {
  const policy = { rules: { production: { enabled: false } } };
  verdictTable({ allow: ['npm publish', 'vercel --prod'], urgent: ['terraform destroy'] }, { project, policy });
});

describe('with an entry disabled and more names', () => {
  verdictTable(
    {
      allow: [
        'docker push acme/shop',
        'ssh blue-green "systemctl restart shop"',
        'ssh eu-blueberry "systemctl restart shop"',
      ],
      urgent: [
        'npm publish',
        'ssh shop-prd01 "systemctl restart shop"',
        'kubectl --context eu_blue apply -f x',
        'fly deploy -a live',
      ],
    },
    { project, policy: { rules: { production: { disable: ['publish-image'], names: ['prd', 'eu-blue'] } } } },
  );
});

describe('with the irreversible rule off, a deletion in production still asks', () => {
  verdictTable(
    { urgent: ['kubectl --context prod delete pod web'], allow: ['kubectl --context staging delete pod web'] },
    { project, rule: 'production-change', policy: { rules: { irreversible: { enabled: false } } } },
  );
});
