import { describe, expect, test } from 'vitest';
import { AGENTS } from '../../../extension/agents/profiles';
import { redactedDiff } from '../../../extension/guard/approvals/redacted-diff';
import { chatNamer } from '../../../extension/presentation/chat-names';

const chat = (id: string, title: string, more = {}) => ({
  id,
  title,
  workspace: '/home/me/app',
  startedAt: 0,
  ...more,
});

describe("a chat's name", () => {
  test.each([
    [chat('a', 'Fix the build'), '“Fix the build” (DeepSeek Harness)'],
    [chat('a', 'Fix the build', { agent: 'claude' }), '“Fix the build” (Claude Code)'],
    [chat('session-abcdef123', ''), 'app · abcdef (DeepSeek Harness)'],
    [chat('a', 'One\nTwo\u202e'), '“One ⏎ Two<U+202E>” (DeepSeek Harness)'],
    [chat('a', 'x'.repeat(500)), `“${'x'.repeat(48)}…” (DeepSeek Harness)`],
  ])('for %j is %s', (given, expected) => {
    expect(chatNamer(AGENTS, [])(given)).toBe(expected);
  });

  test('is numbered by start only among equals, and follows a new title', () => {
    const sessions = [chat('b', 'Tidy', { startedAt: 2 }), chat('a', 'Tidy'), chat('a', 'Tidy', { agent: 'claude' })];
    const nameOf = chatNamer(AGENTS, sessions, [chat('gone', 'Tidy')]);
    expect([...sessions, chat('gone', 'Tidy'), chat('b', 'An older title')].map(nameOf)).toEqual([
      '“Tidy” (DeepSeek Harness) #2',
      '“Tidy” (DeepSeek Harness) #1',
      '“Tidy” (Claude Code)',
      '“Tidy” (DeepSeek Harness) #3',
      '“Tidy” (DeepSeek Harness) #2',
    ]);
  });
});

test.each([
  ['PASSWORD=old-secret-1', 'PASSWORD=new-secret-2', false],
  ['PASSWORD=secret-1\nTOKEN=secret-2', 'PASSWORD=secret-2\nTOKEN=secret-1', false],
  ['PASSWORD=secret-1\nTOKEN=secret-2', 'PASSWORD=secret-1\nTOKEN=secret-2', true],
])('the redacted sides of %j and %j are equal: %s', (old, proposed, isEqual) => {
  const { before, after } = redactedDiff(old, proposed);
  expect([before === after, (before + after).includes('secret')]).toEqual([isEqual, false]);
});
