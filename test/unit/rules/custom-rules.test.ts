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
