import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { promisify } from 'node:util';
import esbuild from 'esbuild';
import { expect, test } from 'vitest';
import { assetsForEsbuild } from '../../../scripts/loaders.mjs';
import { policyHome } from '../../support/policy-home';

const WRITER = `
import { PolicyStore } from './extension/policy/store';
const [home, host] = process.argv.slice(2);
const store = new PolicyStore(home + '/.tool-guard');
for (let index = 0; index < 15; index++) {
  const name = home + '/' + host + index;
  store.setOverride(home, ({ rules }) => ({ rules: { pathWhitelist: { paths: [...(rules?.pathWhitelist?.paths ?? []), name] } } }));
  store.trust(name + '/.tool-guard.yaml', 'enable: false');
  store.editUserPolicy({ rules: { pathWhitelist: { readOnly: [name] } } });
}`;

test('hosts that write at the same time lose none of their overrides, trust records or policy edits', async () => {
  const { home, read, resolve } = policyHome();
  const outfile = `${home}/writer.cjs`;
  const stdin = { contents: WRITER, resolveDir: process.cwd() };
  await esbuild.build({ stdin, outfile, bundle: true, platform: 'node', plugins: [assetsForEsbuild] });
  await Promise.all(['a', 'b', 'c'].map((host) => promisify(execFile)(process.execPath, [outfile, home, host])));
  const { paths, readOnly } = resolve().policy.rules.pathWhitelist;
  const trusted = Object.keys(JSON.parse(read('.tool-guard/trust.json')).entries);
  expect([paths.length, readOnly.length, trusted.length]).toEqual([45, 45, 45]);
});

test('the lock of a host that died is taken over', () => {
  const { home, store, workspace } = policyHome();
  fs.mkdirSync(`${home}/.tool-guard/overrides.json.lock`, { recursive: true });
  store.setOverride(workspace, { securityLevel: 'strict' });
  expect(store.overrideOf(workspace)).toEqual({ securityLevel: 'strict' });
  expect(fs.readdirSync(`${home}/.tool-guard`)).toEqual(['overrides.json']);
});
