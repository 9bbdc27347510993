import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { currentEnvironment } from '../../extension/agents/environment';
import { dayOf } from '../../extension/guard/audit/files';
import { PolicyStore } from '../../extension/policy/store';
import { REPOSITORY, until, writeFiles } from '../../sandbox/scratch';
import { Desk } from './desk';

const daysAgo = (days: number) => dayOf(Date.now() - days * 86_400_000);
const [KEPT, EXPIRED] = [`${daysAgo(100)}.001.jsonl`, `${daysAgo(101)}.001.jsonl`];

function recordIn(workspace: string): string {
  const call = { kind: 'call', sessionId: 'old', turnIndex: 1, toolName: 'bash', args: {}, workspace };
  const outcome = { decision: 'allow', matchedRule: null, reason: '', blocked: false };
  return `${JSON.stringify({ version: 1, id: '1', timestamp: '2026-01-01T00:00:00.000Z', ...call, ...outcome })}\n`;
}

const desk = Desk.shared({
  prepare({ scratch, workspace }) {
    fs.copyFileSync(path.join(REPOSITORY, 'policies/production.yaml'), path.join(workspace, '.tool-guard.yaml'));
    const policies = new PolicyStore(scratch.guardHome);
    const { file, content } = policies.explain({ workspace, environment: currentEnvironment(scratch.env) }).untrusted!;
    policies.trust(file, content);
    writeFiles(scratch.guardHome, {
      [`audit/${KEPT}`]: recordIn(workspace),
      [`audit/${EXPIRED}`]: recordIn(path.join(scratch.home, 'elsewhere')),
    });
  },
});

test("a project's records outlast the default 30 days under the trusted production template, and another's do not", async () => {
  const files = () => fs.readdirSync(path.join(desk.scratch.guardHome, 'audit'));
  await (await desk.session()).call('read', { file_path: 'README.md' });
  await until(() => !files().includes(EXPIRED));
  expect(files()).toEqual(expect.arrayContaining([KEPT, `${daysAgo(0)}.keep-365`]));
});
