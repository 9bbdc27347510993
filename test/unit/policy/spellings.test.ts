import { expect, test } from 'vitest';
import { AGENTS } from '../../../extension/agents/profiles';
import { nodeFileSystem } from '../../../extension/effects/disk/file-system';
import { EMPTY_MEMORY } from '../../../extension/effects/core/memory';
import { judge } from '../../../extension/rules/judge';
import { reviewPolicy } from '../../../extension/explain/policy-review';
import { policyHome, USER_FILE } from '../../support/policy-home';

const sensitive = (...patterns: string[]) => ({ rules: { sensitiveFiles: { patterns } } });
const whitelist = (path: string) => ({ rules: { pathWhitelist: { paths: [path] } } });
const disposable = (glob: string) => ({ rules: { writeProtection: { disposable: [glob] } } });
const hosts = (host: string) => ({ rules: { network: { allowedHosts: [host] } } });
const rule = (own: object) => ({ customRules: [{ decision: 'reject', ...own }] });
const rows = (table: [object, ...string[]][]) => table.map(([policy, ...rest]) => [JSON.stringify(policy), ...rest]);

test.each(
  rows([
    [sensitive('*.sqlite'), 'cat a.sqlite', 'reject'],
    [sensitive('*.sqlite'), 'cat data/a.sqlite', 'reject'],
    [sensitive('./*.sqlite'), 'cat data/a.sqlite', 'allow'],
    [sensitive('token.txt'), 'cat api/token.txt', 'reject'],
    [sensitive('secrets/'), 'cat api/secrets/a', 'reject'],
    [sensitive('secrets'), 'cat api/secrets/a', 'reject'],
    [sensitive('**/secrets'), 'cat api/secrets/a', 'reject'],
    [sensitive('secrets/'), 'cat api/secrets.md', 'allow'],
    [sensitive('config/prod.yaml'), 'cat config/prod.yaml', 'reject'],
    [sensitive('config/prod.yaml'), 'cat api/config/prod.yaml', 'allow'],
    [sensitive('config\\prod.yaml'), 'cat config/prod.yaml', 'reject'],
    [sensitive('$HOME/work/app/a.txt'), 'cat a.txt', 'reject'],
    [sensitive('!a.pem'), 'cat api/a.pem', 'reject'],
    [{}, 'cat .env/pyvenv.cfg', 'allow'],
    [whitelist('~/shared/'), 'cat ../../shared/a', 'allow'],
    [whitelist('$HOME/shared'), 'cat ../../shared/a', 'allow'],
    [whitelist('%USERPROFILE%\\shared\\'), 'cat ../../shared/a', 'allow'],
    [whitelist('~/shared/**/*'), 'cat ../../shared/a', 'allow'],
    [whitelist('~/shared/**/*'), 'cat ../../other/a', 'approve'],
    [disposable('**/.scratch'), 'rm api/.scratch/a', 'allow'],
    [rule({ path: '*.sqlite' }), 'cat data/a.sqlite', 'reject'],
    [rule({ command: 'git push', decision: 'deny' }), 'git push origin', 'reject'],
    [rule({ command: 'git push', decision: 'ask' }), 'git push origin', 'approve'],
  ]),
)('under %s, the verdict on `%s` is %s', async (text, command, decision) => {
  const file = `work/app/${command.split(' ').at(-1)}`;
  const { resolve, workspace, environment } = policyHome({ [USER_FILE]: text, [file]: '' });
  const situation = {
    agent: AGENTS[0],
    agents: AGENTS,
    environment,
    fileSystem: nodeFileSystem,
    memory: EMPTY_MEMORY,
    policy: resolve(),
  };
  const { verdict } = await judge({ tool: 'bash', args: { command }, workspace }, situation);
  expect([situation.policy.blocker, verdict.decision]).toEqual([undefined, decision]);
});

test.each(
  rows([
    [sensitive('.*\\.sqlite$'), 'not a regular expression'],
    [sensitive('/no-such-folder/prod.yaml'), 'root of the disk'],
    [sensitive('!*.pem'), 'top folder only'],
    [disposable('*.log'), 'top folder only'],
    [whitelist('~/{a,b}'), 'not a glob'],
    [whitelist('~/app?'), 'not a glob'],
    [whitelist('~other/lib'), 'Write ~/'],
    [whitelist('/data/$USER'), 'No variable'],
    [whitelist('${workspaceFolder}/lib'), 'No variable'],
    [{ rules: { pathWhitelist: { paths: [null] } } }, 'write ~/ for home'],
    [hosts('.example.com'), 'Did you mean "*.example.com"?'],
    [hosts('a.example,b.example'), 'must be a host name'],
    [hosts('192.0.2.0/24'), 'ranges are not supported'],
    [rule({ command: 'git push *' }), 'Did you mean "git push"?'],
    [rule({ command: 'npm run deploy:*' }), 'no wildcards'],
    [rule({ command: 'CI=1 make' }), 'start with a program'],
  ]),
)('%s would not do what it seems to, and gets a message', (text, message) => {
  const { home, environment } = policyHome();
  expect(reviewPolicy(text, `${home}/${USER_FILE}`, environment, AGENTS).diagnostics).toMatchObject([
    { message: { en: expect.stringContaining(message), zh: expect.stringMatching(/\p{Script=Han}/u) } },
  ]);
});
