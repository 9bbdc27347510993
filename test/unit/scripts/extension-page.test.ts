import { expect, test } from 'vitest';
import { REPOSITORY } from '../../../sandbox/scratch';
import { extensionPage } from '../../../scripts/extension-page.mjs';

const targetsIn = (page: string) =>
  [...page.replace(/```[^]*?```|`[^`\n]*`/g, '').matchAll(/\]\(([^)\s]+)\)/g)].map(([, target]) => target);

test('every link on the page leads to the web or to a place on the page', () => {
  const page = extensionPage(REPOSITORY, '');
  const places = [...page.matchAll(/<a id="([^"]+)">/g)].map(([, id]) => `#${id}`);
  expect(targetsIn(page)).toContain('#docs-policy-md');
  expect(targetsIn(page).filter((target) => !target.startsWith('https://') && !places.includes(target))).toEqual([]);
});

test("a clone that is on no public host shows the README's picture in words", () => {
  const [readme] = extensionPage(REPOSITORY, '/srv/git/guard.git').split('\n---\n');
  expect(readme).toMatch(/^> \*\*3 files of uncommitted work would be lost/m);
});

test.each(['git@github.com:acme/guard.git', 'https://token@github.com/acme/guard'])(
  'a clone of %s shows its pictures from there',
  (origin) => {
    const page = extensionPage(REPOSITORY, origin);
    expect(page).toMatch(/!\[.*\]\(https:\/\/github\.com\/acme\/guard\/raw\/HEAD\/docs\/images\/[\w.-]+\.png\)/);
    expect(page).not.toContain('token@');
  },
);
