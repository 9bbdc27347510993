import { expect, test } from 'vitest';
import { statusOf } from '../../../extension/presentation/status';
import { folderViews, policyProblems } from '../../../extension/presentation/views';
import { statusLine } from '../../../extension/presentation/status-line';

const view = (changes = {}) => ({
  workspace: '/app',
  enabled: true,
  level: 'standard',
  rules: { sensitiveFiles: true, network: false },
  allowsPause: true,
  problems: [],
  blocker: null,
  ...changes,
});
const session = (changes = {}) => view({ endedAt: null, pausedUntil: null, ...changes });
const snapshot = (changes = {}): any => ({
  connections: [{}],
  folders: [view()],
  sessions: [],
  pausedUntil: null,
  ...changes,
});
const problem = { severity: 'error', file: '/app/.tool-guard.yaml', line: 2, message: 'Unknown key' };

test.each([
  ['standard', {}],
  ['on', { folders: [] }],
  ['not connected', { connections: [] }],
  ['not connected · paused 10 min', { connections: [], pausedUntil: 599_000 }],
  ['standard · 1 rule off', { sessions: [session({ rules: { sensitiveFiles: false } })] }],
  ['standard · 2 rules off', { folders: [view({ rules: { sensitiveFiles: false, dataLeak: false } })] }],
  ['standard', { connections: [], sessions: [session()] }],
  ['standard', { pausedUntil: 599_000, folders: [view({ allowsPause: false })] }],
  ['off', { folders: [view({ enabled: false })] }],
  ['safe-locked', { safeLock: { cause: 'A rule threw' } }],
  ['safe-locked', { folders: [view({ blocker: problem })] }],
  ['paused 10 min', { pausedUntil: 599_000 }],
  ['paused 1 min', { sessions: [session(), session({ pausedUntil: 5000 })] }],
  ['strict', { pausedUntil: 599_000, sessions: [session({ level: 'strict' })] }],
  ['loose', { sessions: [session({ level: 'strict' }), session({ level: 'loose' })] }],
  ['standard', { sessions: [session({ level: 'loose', pausedUntil: 5000, endedAt: 1 })] }],
])('the status bar says "%s" for %j', (expected, changes) => {
  expect(statusLine(statusOf(snapshot(changes)), 0, 0).en).toBe(`Guard: ${expected}`);
});

test('the status bar counts what is pending, in both languages', () => {
  expect(statusLine(statusOf(snapshot()), 2, 0)).toEqual({
    en: 'Guard: standard · 2 pending',
    zh: '防护：标准 · 2 项待审批',
  });
});

test('a session that works elsewhere adds its folder, while it lives', () => {
  const sessions = [session(), session({ workspace: '/other' }), session({ workspace: '/gone', endedAt: 1 })];
  expect(folderViews(snapshot({ sessions })).map(({ workspace }) => workspace)).toEqual(['/app', '/other']);
});

test('a problem that several sessions share is shown once, with whether it blocks calls', () => {
  const sessions = [session({ problems: [problem] }), session({ problems: [problem], blocker: problem })];
  expect(policyProblems(snapshot({ sessions }))).toEqual([{ ...problem, blocksCalls: true }]);
});

test.each([
  ['not connected', { name: 'DeepSeek Harness', state: 'guarded', isPlugin: true }],
  ['standard', { name: 'Codex', state: 'guarded', isPlugin: false }],
  ['not connected · Codex unguarded', { name: 'Codex', state: 'unguarded', isPlugin: false }],
])('with nothing running, the status bar says "%s" for %j', (expected, agent: any) => {
  expect(statusLine(statusOf(snapshot({ connections: [] }), [agent]), 0, 0).en).toBe(`Guard: ${expected}`);
});
