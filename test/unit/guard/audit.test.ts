import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import esbuild from 'esbuild';
import { describe, expect, it } from 'vitest';
import { exportRecords, withDroppedNote } from '../../../extension/guard/audit/export';
import { AuditFiles } from '../../../extension/guard/audit/files';
import type { AuditRecord } from '../../../extension/guard/audit/record';
import { contentsOf, MINUTE, scratchProject, startGuard } from './fixture';

const DAY = 24 * 60 * MINUTE;
const TODAY = '2026-01-15';
const keeping = { audit: { keepAfterUnload: true } };
const RECORD: AuditRecord = {
  id: '1',
  timestamp: '2026-01-15T12:00:00.000Z',
  kind: 'call',
  sessionId: 'one',
  workspace: '/app',
  turnIndex: 1,
  toolName: 'bash',
  args: { command: 'ls' },
  decision: 'allow',
  matchedRule: null,
  reason: '',
  blocked: false,
};

describe('the log in memory', () => {
  it("keeps each session's newest records, and its blocks before any allowed call", async () => {
    const g = startGuard({ policy: { audit: { maxRecordsPerSession: 3 } } });
    await g.bash('cat .env');
    await g.bash('pwd', 'deny', { sessionId: 'two' });
    for (let index = 0; index < 5; index++) await g.bash(`echo ${index}`);
    expect((await g.records()).map(({ args }: any) => args.command)).toEqual(['cat .env', 'pwd', 'echo 3', 'echo 4']);
    expect(g.snapshot()).toMatchObject({
      counters: { totalChecked: 7 },
      recentBlocks: [{ matchedRule: 'sensitiveFiles' }],
    });
  });

  it.each([
    [{ limit: 2 }, 'ed', 5],
    [{ offset: 1, limit: 1 }, 'd', 5],
    [{ limit: 0 }, '', 5],
    [{ decisions: ['reject', 'approve_deny'] }, 'cb', 2],
    [{ blocked: false, tool: 'bash' }, 'ea', 2],
    [{ sessionId: 'e' }, 'e', 1],
    [{ text: 'NOTES' }, 'dc', 2],
    [{ text: 'bash cat ' }, 'b', 1],
  ])('answers the query %j, newest first', async (query, sessions, total) => {
    const g = startGuard();
    await g.bash('ls', 'deny', { sessionId: 'a' });
    await g.bash('cat .env', 'deny', { sessionId: 'b' });
    await g.bash('rm notes.txt', 'deny', { sessionId: 'c' });
    await g.call('read', { file_path: 'notes.txt' }, 'deny', { sessionId: 'd' });
    await g.bash('pwd', 'deny', { sessionId: 'e' });
    const page = await g.guard.audit.query(query as never);
    expect([page.records.map(({ sessionId }) => sessionId).join(''), page.total]).toEqual([sessions, total]);
  });

  it('says how many records are gone, in a page and in its export', async () => {
    const g = startGuard({ policy: { audit: { maxRecordsPerSession: 2 } } });
    for (const command of ['cat .env', 'ls', 'cat .env.production', 'pwd', 'id']) await g.bash(command);
    await g.bash('ls', 'deny', { sessionId: 'two' });
    const page = await g.guard.audit.query({ sessionId: 'one' });
    expect(withDroppedNote(page, 'en')).toMatchObject([
      { args: { command: 'id' } },
      { args: { command: 'cat .env.production' } },
      { kind: 'dropped', args: { droppedRecords: 3 }, reason: expect.stringContaining('3 older records') },
    ]);
    expect((await g.guard.audit.query({ sessionId: 'two' })).dropped).toBe(0);
  });

  it('tells a cancelled call from one that nobody answered', async () => {
    const g = startGuard();
    const [cancelled, unanswered] = [
      await g.start('bash', { command: 'rm notes.txt' }),
      await g.start('bash', { command: 'rm README.md' }),
    ];
    cancelled.cancel();
    g.clock.advance(2 * MINUTE);
    await Promise.all([cancelled.decision, unanswered.decision]);
    const commands = async (query) => (await g.guard.audit.query(query)).records.map(({ args }: any) => args.command);
    expect(await commands({ cancelled: true })).toEqual(['rm notes.txt']);
    expect(await commands({ decisions: ['timeout'], cancelled: false })).toEqual(['rm README.md']);
  });

  it('counts decisions by the minute', async () => {
    const g = startGuard();
    await g.bash('pwd');
    g.clock.advance(29 * MINUTE);
    await g.bash('cat .env');
    g.clock.advance(MINUTE);
    await g.bash('rm notes.txt', 'once');
    expect(g.snapshot().timeline.slice(-2)).toMatchObject([{ blocked: 1 }, { allowed: 0, approved: 1, blocked: 0 }]);
  });

  it('is emptied by clearing, which is recorded and leaves the files', async () => {
    const g = startGuard({ config: keeping });
    await g.bash('cat .env');
    g.guard.controls.clearLog();
    expect((await g.guard.audit.query({})).records).toMatchObject([{ reason: 'Cleared the log' }]);
    expect([g.snapshot().todayBlockCount, g.states.one.counters.totalChecked]).toEqual([0, 0]);
    expect((await g.guard.audit.query({ day: TODAY })).total).toBe(2);
  });
});

describe('kept records', () => {
  it('are not written unless the policy says so', async () => {
    const g = startGuard();
    await g.bash('cat .env');
    await g.call('bash', { command: 'echo private words; rm notes.txt', description: 'private words' }, 'once');
    g.guard.dispose();
    expect(contentsOf(g.project.environment.guardHome)).not.toMatch(/private words|\.env|approve_allow/);
  });

  it('are versioned lines in files that only their owner can read', async () => {
    const g = startGuard({ policy: keeping });
    await g.bash('ls');
    const file = `${g.project.environment.guardHome}/audit/${TODAY}.001.jsonl`;
    expect(JSON.parse(fs.readFileSync(file, 'utf8'))).toEqual({ version: 1, ...(await g.records())[0] });
    expect([file, path.dirname(file)].map((it) => fs.statSync(it).mode & 0o777)).toEqual([0o600, 0o700]);
  });

  it("are deleted after the user's retention time, whatever a project's policy says", async () => {
    const g = startGuard({ policy: { audit: { keepAfterUnload: true, retentionDays: 2 } } });
    g.policies.setOverride(g.workspace, { audit: { retentionDays: 1 } });
    for (let day = 0; day < 4; day++, g.clock.jump(DAY)) await g.bash(`echo ${day}`);
    expect(await g.guard.audit.keptDays()).toEqual(['2026-01-18', '2026-01-17', '2026-01-16']);
    expect((await g.guard.audit.query({ day: '2026-01-16' })).records).toMatchObject([{ args: { command: 'echo 1' } }]);
  });

  it("stay for the retention that they were written under, whatever the user's is later", async () => {
    const g = startGuard({ policy: { audit: { keepAfterUnload: true, retentionDays: 2 } } });
    g.policies.setOverride(g.workspace, { audit: { retentionDays: 365 } });
    await g.bash('ls');
    g.policies.setOverride(g.workspace, { audit: { retentionDays: 1 } });
    const daysAfter = async (days: number) => (g.clock.jump(days * DAY), await g.bash('ls'), g.guard.audit.keptDays());
    await daysAfter(1);
    expect(await daysAfter(364)).toEqual(['2027-01-15', TODAY]);
    expect(await daysAfter(1)).toEqual(['2027-01-16', '2027-01-15']);
  });

  it('from release 0.1, which noted no retention, stay for that of their projects', async () => {
    const g = startGuard({ policy: keeping });
    g.policies.setOverride(g.workspace, { audit: { retentionDays: 365 } });
    const files = new AuditFiles(g.project.environment.guardHome);
    files.append({ ...RECORD, workspace: g.workspace }, '2025-06-01');
    files.append({ ...RECORD, workspace: `${g.project.home}/work/other` }, '2025-06-02');
    await g.bash('ls');
    expect(await g.guard.audit.keptDays()).toEqual([TODAY, '2025-06-01']);
  });

  it('lose nothing but the torn line, also after being saved with a BOM and CRLF', async () => {
    const files = new AuditFiles(scratchProject().environment.guardHome);
    const file = `${files.folder}/${TODAY}.001.jsonl`;
    files.append(RECORD, TODAY);
    fs.writeFileSync(file, `\uFEFF${fs.readFileSync(file, 'utf8').trim()}\r\n{"version":1,"id":"to`);
    files.append({ ...RECORD, id: '2' }, TODAY);
    const skipped: string[] = [];
    const { records } = await files.query([TODAY], {}, { onUnreadable: (place) => skipped.push(place) });
    expect([records.map(({ id }) => id), skipped]).toEqual([['2', '1'], [`${TODAY}.001.jsonl:2`]]);
  });

  it('stay whole while several processes write and rotate', async () => {
    const { home, environment } = scratchProject();
    const contents = `import { AuditFiles } from './extension/guard/audit/files';
      const files = new AuditFiles(process.argv[2], 100_000);
      for (let n = 0; n < 500; n++) files.append({ ...${JSON.stringify(RECORD)}, id: process.pid + ':' + n }, '${TODAY}');`;
    const outfile = `${home}/writer.cjs`;
    await esbuild.build({ stdin: { contents, resolveDir: process.cwd() }, bundle: true, platform: 'node', outfile });
    await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, [outfile, environment.guardHome])));
    const files = new AuditFiles(environment.guardHome);
    const { records } = await files.query([TODAY], {});
    expect([new Set(records.map(({ id }) => id)).size, fs.readdirSync(files.folder).length]).toEqual([1500, 4]);
  });
});

describe('an export', () => {
  it('as CSV has a BOM, a header, and Chinese as it is', () => {
    expect(exportRecords([{ ...RECORD, reason: '删除 "笔记"' }], 'csv').split('\r\n')).toEqual([
      expect.stringMatching(/^\uFEFF"id","timestamp","sessionId"/),
      '"1","2026-01-15T12:00:00.000Z","one","1","bash","{""command"":""ls""}","allow",,"删除 ""笔记""","call","false","/app",,',
      '',
    ]);
  });

  it.each(['=1+1', '+1', '-1', '@SUM(A1)', '＝1'])('as CSV does not make %j a formula', (toolName) => {
    expect(exportRecords([{ ...RECORD, toolName }], 'csv')).toContain(`"'${toolName}"`);
  });

  it.each([
    ['\t=1', `"'\t'=1"`],
    ['\r=1', '"<U+000D>=1"'],
  ])('as CSV does not make a formula of %j either', (toolName, cell) => {
    expect(exportRecords([{ ...RECORD, toolName }], 'csv')).toContain(cell);
  });

  it('as CSV starts no formula where a spreadsheet splits at semicolons, and its arguments still parse', () => {
    const args = { command: 'echo x;=1+1 \u202e' };
    const [, row] = exportRecords([{ ...RECORD, args, reason: 'Deletes a;=2\u001b' }], 'csv').split('\r\n');
    expect(row).not.toMatch(/;=|\p{Cc}|\p{Cf}/u);
    expect(JSON.parse(/\{.*\}/.exec(row)![0].replaceAll('""', '"'))).toEqual(args);
  });

  it('as JSON gives the records back', () => {
    expect(JSON.parse(exportRecords([RECORD], 'json'))).toEqual([RECORD]);
  });
});

it('a text search through many records lets other work run meanwhile', async () => {
  const g = startGuard({ policy: { audit: { maxRecordsPerSession: 2000 } } });
  const request = { sessionId: 'one', turnIndex: 1, tool: 'todo_write', args: {}, workspace: g.workspace };
  for (let n = 0; n < 1200; n++) await g.connection.check({ ...request, callId: `${n}` }, new AbortController().signal);
  const order: unknown[] = [];
  setImmediate(() => order.push('other work'));
  order.push((await g.guard.audit.query({ text: 'TODO', limit: 1 })).total);
  expect(order).toEqual(['other work', 1200]);
});
