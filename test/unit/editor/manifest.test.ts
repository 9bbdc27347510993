import fs from 'node:fs';
import { expect, test } from 'vitest';

const read = (name: string) => fs.readFileSync(new URL(`../../../${name}`, import.meta.url), 'utf8');
const manifest = read('package.json');

test.each(['package.nls.json', 'package.nls.zh-cn.json'])(
  '%s has exactly the texts that the manifest names',
  (file) => {
    const texts: Record<string, string> = JSON.parse(read(file));
    const named = [...manifest.matchAll(/"%([\w.]+)%"/g)].map(([, key]) => key);
    expect(Object.keys(texts).sort()).toEqual(named.sort());
    for (const page of Object.values(texts).filter((text) => text.endsWith('.md'))) expect(read(page)).toMatch(/^# /);
  },
);

test("a project's own settings cannot change any of the extension's", () => {
  const settings = Object.values<any>(JSON.parse(manifest).contributes.configuration.properties);
  expect(new Set(settings.map(({ scope }) => scope))).toEqual(new Set(['machine']));
});
