import { afterEach, expect, test, vi } from 'vitest';
import { intentSchema } from '../../../extension/presentation/intent';
import { suggestionView } from '../../../extension/window/suggestion-view';
import { throttle } from '../../../extension/window/throttle';
import { countdownText, extentText, subjectOf } from '../../../extension/presentation/format';

afterEach(() => void vi.useRealTimers());

test.each([
  { type: 'command', command: 'workbench.action.terminal.new' },
  { type: 'answer', cardId: 'a', answer: { kind: 'timed', minutes: 100_000 } },
  { type: 'change', target: { folder: '/app' }, change: { setting: 'rule', rule: 'selfProtection', enabled: false } },
  { type: 'change', target: { folder: '/app' }, change: { setting: 'whitelist', path: '/', listed: true } },
  { type: 'queryLog', query: { day: '../../secrets' } },
  null,
])('the panel may not ask for %j', (intent) => {
  expect(intentSchema.safeParse(intent).success).toBe(false);
});

test('a flood of requests gives one update an interval, and one after the last', () => {
  vi.useFakeTimers();
  const action = vi.fn();
  const updater = throttle(200, action);
  for (let elapsed = 0; elapsed < 900; elapsed++) {
    updater.request();
    vi.advanceTimersByTime(1);
  }
  expect(action).toHaveBeenCalledTimes(5);
  vi.runAllTimers();
  expect(action).toHaveBeenCalledTimes(6);
});

test('a suggestion shows its changed lines with one line around them', () => {
  const suggestion: any = { before: 'a: 1\r\nb: 2\r\n', after: 'a: 1\r\nb: 2\r\nc: 3\r\n' };
  expect(suggestionView(suggestion).diff).toEqual([' b: 2', '+c: 3']);
});

test.each([
  [{ size: 0 }, '0 B'],
  [{ size: 5 * 1024 * 1024 }, '5 MB'],
  [{ contents: { files: 1, exact: true } }, '1 file'],
  [{ contents: { files: 2000, exact: false } }, 'at least 2,000 files'],
  [{}, undefined],
])('the extent of %j reads %s', (file, expected) => {
  expect(extentText({ operation: 'delete', path: '/a', type: 'file', ...file })?.en).toBe(expected);
});

test('a countdown rounds up and stops at zero', () => {
  expect([119_001, 5000, -1].map(countdownText)).toEqual(['2:00', '0:05', '0:00']);
});

test.each([
  [{ description: 'List', command: 'ls' }, 'ls'],
  [{ command: 'view', path: '/a' }, '/a'],
  [{ content: 'text', filePath: '/a' }, '/a'],
  [{ dir_path: 'src', command: 'ls' }, 'ls'],
  [{ pattern: 'TODO', path: 5 }, 'TODO'],
  [{ level: 'loose', ids: [1] }, 'level: loose, ids: [1]'],
  ['{not json', '{not json'],
  [null, ''],
])('a record with the arguments %j is listed as %j', (args, expected) => {
  expect(subjectOf({ args })).toBe(expected);
});
