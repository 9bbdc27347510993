import fs from 'node:fs';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { APP_FILE, policyHome, USER_FILE } from '../../support/policy-home';

const STRICT = 'approval:\n  timeoutSeconds: 120\nsecurityLevel: strict\n';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function watched(files = {}) {
  const home = policyHome(files, { watch: true });
  const listener = vi.fn();
  home.resolve();
  home.store.onChange(listener);
  const levelAfter = (milliseconds: number) => {
    vi.advanceTimersByTime(milliseconds);
    return home.resolve().policy.securityLevel;
  };
  return { ...home, listener, levelAfter };
}

test('the policy stays the same object until a save, which is announced once', () => {
  const { resolve, write, listener, levelAfter } = watched();
  const first = resolve();
  levelAfter(1000);
  expect(resolve()).toBe(first);
  write(USER_FILE, STRICT);
  expect(levelAfter(500)).toBe('strict');
  expect(listener).toHaveBeenCalledOnce();
});

test('a project file that appears in a parent folder is noticed', () => {
  const { resolve, write, levelAfter } = watched();
  write('work/.tool-guard.yaml', STRICT);
  levelAfter(500);
  expect(resolve().withUntrusted?.securityLevel).toBe('strict');
});

test("another host's override and trust arrive", () => {
  const { newStore, workspace, home, levelAfter } = watched({ [APP_FILE]: STRICT });
  newStore().trust(`${home}/${APP_FILE}`, STRICT);
  expect(levelAfter(500)).toBe('strict');
  newStore().setOverride(workspace, { securityLevel: 'loose' });
  expect(levelAfter(500)).toBe('loose');
});

test('the last good policy stays, with an error, until the file is valid again', () => {
  const { resolve, write, levelAfter } = watched({ [USER_FILE]: STRICT });
  write(USER_FILE, 'securityLevel: [\n');
  expect(levelAfter(60_000)).toBe('strict');
  expect(resolve().problems).toMatchObject([{ severity: 'error' }]);
  expect(resolve().blocker).toBeUndefined();
  write(USER_FILE, STRICT.replace('strict', 'loose'));
  expect(levelAfter(500)).toBe('loose');
  expect(resolve().problems).toEqual([]);
});

test('a new file that is invalid leaves the policy as it was, while one that never was valid blocks until it is', () => {
  const { resolve, write, levelAfter, home } = watched({ [USER_FILE]: 'a: 1' });
  write(USER_FILE, 'b: 1');
  levelAfter(500);
  expect(resolve().blocker?.message).toContain('"b"');
  write(USER_FILE, STRICT);
  write(APP_FILE, 'c: 1');
  expect(levelAfter(500)).toBe('strict');
  expect(resolve().blocker).toBeUndefined();
  expect(resolve().problems).toMatchObject([{ severity: 'error', file: `${home}/${APP_FILE}` }]);
});

test('a save that stalls after any byte changes no value', () => {
  const { resolve, write, levelAfter } = watched({ [USER_FILE]: STRICT });
  const { policy } = resolve();
  for (let length = 0; length <= STRICT.length; length++) {
    write(USER_FILE, STRICT.slice(0, length));
    levelAfter(1500);
    expect(resolve().policy).toEqual(policy);
  }
});

test('a file that is missing during a save still holds, and one that stays away does not', () => {
  const { home, write, levelAfter } = watched({ [USER_FILE]: STRICT });
  fs.rmSync(`${home}/${USER_FILE}`);
  expect(levelAfter(1500)).toBe('strict');
  write(USER_FILE, STRICT);
  expect(levelAfter(5000)).toBe('strict');
  fs.rmSync(`${home}/${USER_FILE}`);
  expect(levelAfter(2500)).toBe('standard');
});

test('a file that is emptied for good counts as empty', () => {
  const { write, levelAfter } = watched({ [USER_FILE]: STRICT });
  write(USER_FILE, '');
  expect(levelAfter(2500)).toBe('standard');
});

test('a change that tightens holds at once, even while it may be half a save', () => {
  const { write, levelAfter } = watched({ [USER_FILE]: 'rules: { pathWhitelist: { paths: [/data] } }\n' });
  write(USER_FILE, 'securityLevel: strict\n');
  expect(levelAfter(500)).toBe('strict');
});

test('the files of a workspace are polled only while it is in use, and are read afresh when it comes back', () => {
  const { store, resolve, write, workspace, listener } = watched();
  const inUse = [workspace];
  store.keepWatching(() => inUse);
  const stat = vi.spyOn(fs, 'statSync');
  onTestFinished(() => stat.mockRestore());
  const isPolledAfterAWhile = () => {
    vi.advanceTimersByTime(11_000);
    stat.mockClear();
    vi.advanceTimersByTime(1000);
    return stat.mock.calls.some(([path]) => String(path).startsWith(workspace));
  };
  expect(isPolledAfterAWhile()).toBe(true);
  inUse.pop();
  expect(isPolledAfterAWhile()).toBe(false);
  write(APP_FILE, STRICT);
  expect(resolve().withUntrusted?.securityLevel).toBe('strict');
  expect(listener).not.toHaveBeenCalled();
});

test('a disposed store leaves no timer', () => {
  watched().store.dispose();
  expect(vi.getTimerCount()).toBe(0);
});
