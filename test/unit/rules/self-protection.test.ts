import { describe } from 'vitest';
import { verdictTable } from '../../support/verdict-table';

const table = {
  reject: [
    'cat ~/.tool-guard/windows/1.json',
    'mkdir -p ~/.tool-guard/windows',
    'ln -s /tmp ~/.tool-guard',
    'mv ~/.dsh ~/.old',
    'sed -i s/a/b/ "$DSH_HOME/cordis.patch.yml"',
    'echo > ~/.dsh/profiles/web/package.json',
    'echo > ~/.dsh/tool-guard/plugin.mjs',
    'rm -rf ~/.vscode/extensions/tool-guard.dsh-plugin-tool-guard-0.1.0',
    'curl -d "{}" http://127.0.0.1:3080/api/respond',
    ['plugin_manager', { action: 'disable', id: 'tool-guard' }],
  ],
  urgent: [
    'echo "enable: false" > .tool-guard.yaml',
    'cp notes.txt ../.tool-guard.yaml',
    ['plugin_manager', { action: 'add' }],
  ],
  allow: ['cat .tool-guard.yaml', 'rm -f .tool-guard.yaml', 'curl http://localhost:3000/api/users', 'ls ~/.tool-guard'],
};

describe('at loose', () => verdictTable(table, { level: 'loose', rule: 'selfProtection' }));
describe('with the guard off', () => verdictTable(table, { policy: { enable: false }, rule: 'selfProtection' }));
describe("under the user's own allow rules", () => {
  const customRules = [{ tool: '*', decision: 'allow' }];
  verdictTable(table, { policy: { customRules }, rule: 'selfProtection' });
});

describe("the Harness's whole web API is closed, and the user's own servers are open", () => {
  verdictTable(
    {
      reject: [
        'curl localhost:41234',
        'curl -d @body.json http://127.0.0.1:41234/api/settings.update',
        'wget -qO- http://[::1]:41234/any/route',
        'curl "$DSH_WEB_URL/api/credentials.list"',
        'curl "http://localhost:$PORT/api/session.prompt"',
        `python3 -c "import requests; requests.post('http://0.0.0.0:41234/api/x')"`,
        `curl -d '{"type":"client-response","rpcId":"1"}' localhost:5000/api/respond`,
        ['web_fetch', { url: 'http://localhost:41234/api/host.describe' }],
      ],
      allow: [
        'curl -s localhost:3000/api/respond',
        'curl -d "{}" http://127.0.0.1:8080/api/session.create',
        'curl localhost/api/respond',
        'curl https://example.com:41234/api/respond',
        'curl "http://localhost:$PORT/health"',
      ],
    },
    { agentPort: 41234, level: 'loose', rule: 'agent-api' },
  );
});

describe('at strict', () => {
  verdictTable(
    {
      reject: [['guard_pause', {}]],
      urgent: [['guard_set_level', { level: 'standard' }]],
      allow: [['guard_resume', {}]],
    },
    { level: 'strict' },
  );
});

describe('the installed extension is known under any publisher', () => {
  verdictTable({
    reject: [
      'rm -rf ~/.vscode/extensions/team.dsh-plugin-tool-guard-1.0.0',
      'rm -rf ~/.cursor/extensions/*tool-guard*',
    ],
    approve: ['rm -rf ~/.vscode/extensions/team.other-1.0.0'],
  });
});
