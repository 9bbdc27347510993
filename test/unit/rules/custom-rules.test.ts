import { describe, expect, test } from 'vitest';
import { refusalText } from '../../../extension/explain/refusal';
import { createProject } from '../../support/project';
import { verdictTable } from '../../support/verdict-table';

const customRules = [
  { command: 'git push', decision: 'reject', message: 'Open a pull request instead.' },
  { command: 'npm run "deploy prod"', decision: 'approve' },
  { command: 'git reset --hard', decision: 'allow' },
  { command: 'rm', decision: 'allow' },
  { command: 'head', decision: 'allow' },
  { command: 'source .env', decision: 'allow' },
  { path: 'certs/*.pem', decision: 'allow' },
  { path: 'docs/**', operations: ['write', 'delete'], decision: 'reject' },
  { path: '../other/*.txt', operations: ['read'], decision: 'allow' },
  { tool: 'mcp__mail__*', decision: 'approve' },
  { tool: 'mcp__db__drop_table', decision: 'allow' },
];

describe('rules of your own', () => {
  verdictTable(
    {
      allow: [
        'head certs/server.pem',
        'source .env',
        'git reset --hard',
        'sudo rm notes.txt',
        'echo git push',
        'git log push',
        'cat docs/guide.md ../other/file.txt',
        ['mcp__db__drop_table', {}],
      ],
      approve: [
        'npm run deploy\\ prod',
        'git reset --hard && git clean -fd',
        'git reset --hard > notes.txt',
        'rm .env',
        'git reset --hard "$(truncate -s 0 notes.txt)"',
        'echo x > ../other/file.txt',
        ['mcp__mail__send', { to: 'team' }],
      ],
      reject: [
        'head .env',
        'git push',
        'git -C src push origin',
        'sh -c "git push"',
        'rm -rf ~',
        'rm -r ~/.tool-guard',
        'rm -r docs',
        'touch docs/new.md',
      ],
    },
    { policy: { customRules } },
  );
});

test("the model is told the rule's message and the part that matched", async () => {
  const project = createProject();
  const verdict = await project.bash('npm test && git push origin', { policy: { customRules } });
  project.remove();
  expect(refusalText(verdict)).toBe(
    "Matches the policy's rule for git push: Open a pull request instead (rule custom: git push, at `git push origin`).",
  );
});

describe('a command is matched by its meaning', () => {
  const commands = [
    'pnpm ship',
    'npm install',
    'git commit --no-verify',
    'git push --force origin',
    'rm -rf',
    'kubectl delete namespace',
    'kubectl -n shop',
    'docker compose down --volumes',
    './scripts/sync.sh',
    'pip install --user',
  ];
  verdictTable(
    {
      reject: [
        'pnpm run ship',
        'pnpm --filter web run ship',
        'npm i left-pad',
        'git commit -n',
        'git -C docs commit -anm wip',
        'git push origin topic -f',
        'rm -f -R missing',
        'rm --recursive missing --force',
        'kubectl delete ns staging --dry-run=client',
        'kubectl get pods --namespace=shop',
        'docker-compose down -v',
        'bash scripts/sync.sh',
        'pip3 install requests --user',
      ],
      allow: [
        'pnpm run shipping',
        'pnpm install',
        'git commit -mn',
        'git commit -m -n',
        'git push origin topic',
        'rm -f missing',
        'kubectl -n other get pods',
        'docker compose down',
        'cat scripts/sync.sh',
      ],
    },
    { rule: 'custom', policy: { customRules: commands.map((command) => ({ command, decision: 'reject' as const })) } },
  );
});

describe('an allow reaches no further than its command', () => {
  const commands = ['pnpm run deploy', 'yarn run publish', 'fly deploy -a staging'];
  verdictTable(
    {
      allow: ['pnpm deploy', 'flyctl deploy -a staging'],
      approve: ['yarn publish', 'fly deploy -a other', 'npm publish'],
    },
    { policy: { customRules: commands.map((command) => ({ command, decision: 'allow' as const })) } },
  );
});

describe('a rule that names an entry', () => {
  const customRules = [
    { entry: 'git-skip-hooks', decision: 'reject' },
    { entry: 'cluster-change', decision: 'reject' },
    { entry: 'merge-pull-request', decision: 'allow' },
  ] as const;
  verdictTable(
    {
      reject: [
        'git commit -n',
        'git push --no-verify',
        'HUSKY=0 git commit -m wip',
        'git -c core.hooksPath=/dev/null commit -m wip',
        'helm upgrade shop ./chart',
        ['mcp__kubernetes__kubectl_apply', { manifest: '' }],
      ],
      allow: ['git commit -m "skip -n"', 'git push -n', 'kubectl --context kind-dev apply -f k8s', 'gh pr merge 1'],
      approve: ['gh pr merge 1 && npm publish'],
    },
    { policy: { customRules: [...customRules] } },
  );
});

describe('without a rule that names them, hooks may be skipped', () =>
  verdictTable({ allow: ['git commit -n -m wip'] }));
