import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { abridge } from '../../../extension/presentation/abridge';
import { plainText } from '../../../extension/presentation/plain-text';
import type { CardView } from '../../../extension/presentation/card-view';
import { chatText, modalDetail, toastText } from '../../../extension/presentation/prompt-text';
import type { SourcePart } from '../../../extension/guard/approvals/card';
import { risk, view } from './fixtures';

const plain = (text: string): SourcePart => ({ kind: 'plain', text });
const responsible = (text: string): SourcePart => ({ kind: 'responsible', text });
const joined = (parts: SourcePart[]) => parts.map(({ text }) => text).join('');

describe('an abridged source', () => {
  test.each([
    ['keeps a short command whole', [plain('ls; '), responsible('rm a')], 'ls; rm a'],
    [
      'keeps what is next to the responsible part',
      [plain('0123456789'), responsible('X'), plain('0123456789')],
      ' … 56789X01234 … ',
    ],
    ['joins two responsible parts', [responsible('X'), plain('0123456789ab'), responsible('Y')], 'X01234 … 789abY'],
    ['counts lines as well as characters', [plain('\n\n\n\n'), responsible('X')], ' … \nX'],
    ['keeps both ends if no part is responsible', [plain('0123456789ab')], '01234 … 789ab'],
    [
      'shows one gap for several',
      [responsible('X'), plain('0123456789'), { kind: 'omitted', text: '… 9 …' }],
      'X01234 … ',
    ],
  ] as [string, SourcePart[], string][])('%s', (_, parts, expected) => {
    expect(joined(abridge(parts, { characters: 5, lines: 2 }))).toBe(expected);
  });

  test('never loses a responsible part', () => {
    const part = fc.record({
      kind: fc.constantFrom('plain', 'responsible', 'omitted'),
      text: fc.string({ minLength: 1 }),
    });
    const marked = (parts: SourcePart[]) => parts.filter(({ kind }) => kind === 'responsible');
    fc.assert(
      fc.property(fc.array(part), (parts) => {
        expect(marked(abridge(parts, { characters: 2, lines: 1 }))).toEqual(marked(parts));
      }),
      { seed: 1 },
    );
  });
});

test.each([
  ['[a](command:toolGuard.pause)', '[a]\u200b(command:toolGuard.pause)'],
  ['echo $(pwd)', 'echo $\u200b(pwd)'],
  ['a\nb\u202e', 'a ⏎ b<U+202E>'],
])('plain text makes %j inert', (text, expected) => {
  expect(plainText(text)).toBe(expected);
});

describe('a modal', () => {
  test('names the chat, the command, the files and the rule', () => {
    const files = [{ operation: 'delete', path: '/home/me/app/a.txt', type: 'file', size: 1536 } as const];
    expect(modalDetail(view({ files, moreFiles: 2 }), 'en').split('\n\n')).toEqual([
      'Chat: “Tidy up” (DeepSeek Harness)',
      'rm a.txt',
      '• Delete a.txt (1.5 KB)\n• and 2 more',
      'bash · Write protection · app',
    ]);
  });

  test.each([
    ['blank lines around it', [plain('\n'.repeat(500)), responsible('rm -r a'), plain('\n'.repeat(500))]],
    ['continued lines inside it', [responsible(`rm ${'\\\n'.repeat(100)} -r a`)]],
    ['spaces inside it', [responsible(`rm${' '.repeat(2000)}-r a`)]],
  ])('stays short despite %s', (_, source) => {
    const detail = modalDetail(view({ source }), 'en');
    expect(detail).toContain('-r a');
    expect(detail.split('\n').length).toBeLessThan(12);
    expect(detail.length).toBeLessThan(600);
  });

  test('says where a file is moved to', () => {
    const files = [{ operation: 'move', path: '/home/me/app/a', destination: '/srv/a', type: 'file' } as const];
    expect(modalDetail(view({ files }), 'en')).toContain('a → /srv/a');
  });

  test("names a file tool's file once, unless the call spells it another way", () => {
    const files = [{ operation: 'delete', path: '/home/me/app/a.txt', type: 'file' } as const];
    const firstParagraph = (path: string) =>
      modalDetail(view({ files, source: [responsible(path)] }), 'en').split('\n\n')[1];
    expect(['a.txt', 'link/a.txt'].map(firstParagraph)).toEqual(['• Delete a.txt', 'link/a.txt']);
  });

  test('shows the arguments of a call that has no command', () => {
    expect(modalDetail(view({ source: [], args: [{ name: 'level', value: 'loose' }] }), 'en')).toContain(
      'level: loose',
    );
  });
});

describe('every place', () => {
  const texts = (asked: CardView) => [chatText(asked, 'en'), modalDetail(asked, 'en'), toastText(asked, 'en').text];
  const stake = (kind: 'work' | 'committed', en: string, names: string[]) => ({
    kind,
    sentence: { en, zh: '' },
    names,
    more: 0,
  });

  test('says what would be lost, with names that stay on one line', () => {
    const stakes = [stake('work', '2 files would be lost', ['a.txt', 'b\nc']), stake('committed', 'Committed', ['d'])];
    for (const text of texts(view({ stakes })))
      expect(text).toMatch(/2 files would be lost: a\.txt, b ⏎ c[^]*Committed: d/);
  });

  test("shows the way to a script's line", () => {
    const chains = [
      { steps: ['pnpm clean', 'package.json:12', 'git clean -xdf'], path: '/home/me/app/package.json', line: 12 },
    ];
    for (const text of texts(view({ chains }))) expect(text).toContain('pnpm clean → package.json:12 → git clean -xdf');
  });

  test('names the managed policy that demands the prompt', () => {
    for (const text of texts(view({ lockedBy: '/etc/policy.yaml' })))
      expect(text).toMatch(/every time.*\/etc\/policy\.yaml/);
  });

  test('offers the answers for a call that loses nothing', () => {
    const { answers } = view({ scope: { en: 'changes', zh: '' }, nothingLost: true, offersAlways: true });
    expect(answers.map(({ kind, name }) => [kind, name])).toEqual([
      ['deny', 'Deny'],
      ['once', 'Allow once'],
      ['session', 'Allow when nothing is lost'],
      ['always', 'Always'],
    ]);
  });
});

describe('a notification', () => {
  test('tells every risk, the sandbox rights and the scope', () => {
    const asked = view({
      risks: [risk('One'), risk('Two')],
      sandbox: { permissions: 'danger-full-access', justification: '' },
      scope: { en: 'deleting files in src', zh: '' },
    });
    expect(toastText(asked, 'en')).toEqual({
      text: expect.stringMatching(/One · Two.*danger-full-access.*rm a\.txt.*deleting files in src/),
      isWhole: true,
    });
  });

  test.each([{ moreRisks: 3 }, { source: [responsible('x'.repeat(1000))] }])('admits to not telling all', (changes) => {
    expect(toastText(view(changes), 'en').isWhole).toBe(false);
  });
});
