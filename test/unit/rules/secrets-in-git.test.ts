import { afterAll, describe, expect, test } from 'vitest';
import { createGitProject } from '../../support/git-project';
import { verdictTable } from '../../support/verdict-table';
import { AFTER_ALWAYS, liveSession } from '../stakes/live-session';

const TOKEN = ['ghp', 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6'].join('_');
const filled = (names: string) => Object.fromEntries(names.split(/\s+/).map((name) => [name, 'A=1\n']));

const project = createGitProject({
  '.gitignore': '.env\n*.db\ndist\nlocal/\n.terraform\n',
  ...filled(`.npmrc web/.npmrc infra/prod.tfvars defaults.env .env.test src/app.ts chart/Chart.yaml
    chart/templates/secrets.yaml mail/templates/secrets.yaml`),
});
project.put({
  'web/.npmrc': `_authToken=${TOKEN}\n`,
  '.env.test': 'A=22\n',
  ...filled(`.env .envrc .env-prod deploy/prod.env api/.dev.vars infra/local.tfvars infra/terraform.tfstate.backup
    kubeconfig secrets.json service-account.json gcp-sa.json android/release.jks infra/.terraform/terraform.tfstate
    .env.local.example .env.dist .env.d.ts .envrc.sample example.env infra/local.tfvars.example dev.db dist/app.js
    local/notes.txt src/new.ts node_modules/a/.npmrc`),
});
afterAll(project.remove);

describe('some files are sensitive unless they are committed', () => {
  const reading = (names: string) => names.split(/\s+/).map((name) => `cat ${name}`);
  verdictTable(
    {
      reject:
        reading(`web/.npmrc .envrc .env-prod deploy/prod.env api/.dev.vars infra/local.tfvars kubeconfig secrets.json
        infra/terraform.tfstate.backup service-account.json gcp-sa.json android/release.jks .env.test
        mail/templates/secrets.yaml`),
      allow:
        reading(`.npmrc infra/prod.tfvars defaults.env .env.local.example .env.dist .env.d.ts .envrc.sample example.env
        infra/local.tfvars.example chart/templates/secrets.yaml node_modules/a/.npmrc`),
    },
    { project, rule: 'sensitiveFiles' },
  );
  verdictTable(
    { reject: ['cat .npmrc'], allow: ['cat .envrc'] },
    { project, policy: { rules: { sensitiveFiles: { patterns: ['.npmrc', '!.envrc'] } } } },
  );
  verdictTable({ allow: ['rm -r infra/.terraform'] }, { project, policy: AFTER_ALWAYS });
});

test("the session's own text keeps a file open, and a program's or the user's closes it", async () => {
  const { run, project } = liveSession({ '.npmrc': 'a=1\n' }, AFTER_ALWAYS);
  const reads = async (file: string) => (await run(`cat ${file}`)).allowed;

  await run("echo 'b=2' >> .npmrc; echo 'size = 1' > new.tfvars; node -v > made.tfvars");
  expect([await reads('.npmrc'), await reads('new.tfvars'), await reads('made.tfvars')]).toEqual([true, true, false]);
  project.shell("echo 'token=x' | tee -a .npmrc new.tfvars");
  expect([await reads('.npmrc'), await reads('new.tfvars')]).toEqual([false, false]);
});

describe('staging', () => {
  verdictTable(
    {
      urgent: [
        'git add -A',
        'git add .',
        'git add deploy/',
        "git add '*.tfvars'",
        'git add -f .env',
        'git add -u',
        'git commit -am Work',
        'cd web && git add .',
        'echo A=1 > src/.env.local && git add src',
      ],
      calm: ['git add -f dev.db', 'git add --force local'],
      allow: [
        'git add src .npmrc .env.local.example',
        'git add .env',
        'git add -f dist',
        'git add -n .',
        "git add . ':!*'",
        'echo prod.env >> .gitignore && git add deploy',
        'git commit -m Work',
      ],
    },
    { project, rule: 'sensitiveFiles', policy: AFTER_ALWAYS },
  );
});

describe('a credential may be written into an ignored file, but not a committed one', () => {
  verdictTable(
    { allow: [`echo ${TOKEN} > local/token.txt`], calm: [`echo _authToken=${TOKEN} >> .npmrc`] },
    { project, rule: 'write-secret' },
  );
});

describe('a patch that has lost the headers by which it is masked', () => {
  const tracked = createGitProject(filled('.env src/app.ts test/server.key .npmrc'));
  tracked.commit({ 'src/app.ts': 'second\n', 'test/server.key': 'A=2\n', '.npmrc': 'A=2\n' });
  tracked.put({ '.env': 'A=stashed\n' });
  tracked.shell('git stash -q');
  tracked.put({ '.env': 'A=changed\n', 'src/app.ts': 'third\n' });
  const untracked = createGitProject(filled('.env src/app.ts'));
  untracked.shell('git rm -q --cached .env');
  untracked.commit({ '.gitignore': '.env\n' });
  untracked.commit({ 'src/app.ts': 'second\n' });
  untracked.put({ 'src/app.ts': 'third\n' });
  afterAll(() => [tracked, untracked].forEach((it) => it.remove()));

  describe('asks if it holds a sensitive file', () => {
    verdictTable(
      {
        urgent: [
          'git diff | tail',
          "git diff HEAD | grep '^+'",
          'git diff -U0 . | cat | tail -n +5',
          "git --no-pager diff | sed -n '20,60p'",
          'cd src && git diff | tail',
          'git show HEAD~1 | tail -20',
          'git log -p | grep -i password',
          "git log -p -2 | awk '/^[+-]/'",
          'git log -p --all -S A= | tail',
          'git show "$(git rev-list --max-parents=0 HEAD)" | tail',
          'git stash show -p | tail',
          'changes=$(git diff); echo "$changes" | tail',
          ['pwsh', { command: 'git diff | Select-Object -Last 20' }],
          ['pwsh', { command: "git diff | Select-String '^\\+'" }],
        ],
        allow: [
          'git diff',
          'git diff | head -50',
          'git diff | sed -n 1,80p',
          'git diff; tail src/app.ts',
          'git diff --stat | tail -1',
          'git diff --name-only | grep src',
          "git diff | grep -c '^+'",
          'git diff | wc -l | tr -d " "',
          "git diff | grep '^diff --git'",
          'git diff src | tail',
          "git diff -- '*.ts' | tail",
          "git diff -- ':/!.env' | tail",
          'git diff HEAD~1 HEAD | tail',
          'git diff HEAD~1..HEAD | tail',
          'git show | tail',
          'git show HEAD:src/app.ts | tail',
          'git log -p -1 | tail',
          'git log -p HEAD~1..HEAD | tail',
          'git log -p -- src | grep second',
          'git log --oneline | tail',
          'git stash show | tail',
        ],
      },
      { project: tracked, rule: 'print-sensitive-patch' },
    );
  });

  describe('asks for the history of a file that is no longer tracked', () => {
    verdictTable(
      {
        urgent: ['git log -p | grep A=', 'git show HEAD~1 | tail', 'git diff HEAD~2 | tail'],
        allow: ['git diff | tail', 'git show | tail', 'git diff HEAD~1 | tail'],
      },
      { project: untracked, rule: 'print-sensitive-patch' },
    );
  });

  describe('asks for the history of a file that is gone, and for a pull request that holds one', () => {
    const gone = createGitProject(filled('.env.production api/.env.example src/app.ts'));
    gone.shell('git branch -M main; git rm -q .env.production');
    gone.commit({ 'src/app.ts': 'second\n' });
    gone.shell('git checkout -qb feature');
    gone.commit({ 'api/.env': 'A=1\n' });
    gone.shell('git rm -q api/.env');
    gone.commit({ 'src/app.ts': 'third\n' });
    gone.commit({ 'src/app.ts': 'fourth\n' });
    afterAll(gone.remove);
    verdictTable(
      {
        urgent: [
          'git log -p main | grep A=',
          'git show HEAD~1 | tail',
          'git diff main~1 main | tail',
          'gh pr diff | tail',
        ],
        allow: ['git show | tail', 'git log -p -- src | tail', 'gh pr diff | head', 'gh pr diff --name-only | tail'],
      },
      { project: gone, rule: 'print-sensitive-patch' },
    );
    verdictTable({ allow: ['gh pr diff 12 | tail'] }, { project: tracked });
  });

  test('asks for the staged removal of one', async () => {
    const removing = createGitProject(filled('.env'));
    removing.shell('git rm -q --cached .env');
    const verdicts = [await removing.bash('git diff --cached | tail'), await removing.bash('git diff | tail')];
    removing.remove();
    expect(verdicts.map(({ decision }) => decision)).toEqual(['approve', 'allow']);
  });

  describe('asks even if it is whole, where output cannot be replaced', () => {
    const running = (command: string): [string, unknown] => ['run_in_terminal', { command }];
    verdictTable(
      { urgent: [running('git diff')], allow: [running('git diff src')] },
      { project: tracked, rule: 'print-sensitive-patch', agent: 'copilot-editor' },
    );
  });
});
