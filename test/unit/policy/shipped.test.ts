import fs from 'node:fs';
import { expect, test } from 'vitest';
import { AGENTS } from '../../../extension/agents/profiles';
import { valueAt } from '../../../extension/common/values';
import { jsonSchemaText } from '../../../extension/policy/json-schema';
import type { KeyPath } from '../../../extension/policy/key-path';
import { defaultPolicy } from '../../../extension/policy/layers';
import { DESCRIPTIONS } from '../../../extension/policy/schema';
import { keysAt, schemaAt } from '../../../extension/policy/schema-lookup';
import { reviewPolicy } from '../../../extension/explain/policy-review';
import { APP_FILE, policyHome } from '../../support/policy-home';

const pathsUnder = (path: KeyPath): KeyPath[] =>
  keysAt(path).flatMap((key) => [[...path, key], ...pathsUnder([...path, key])]);
const ALL_PATHS = [[], ['customRules', 0], ['tests', 0], ['tools', 'name']].flatMap(pathsUnder);
const manual = fs.readFileSync('docs/policy.md', 'utf8');

/** A setting has a row in the table of keys. A field of a rule, mapping or example is named in its own section. */
function isInManual(path: KeyPath): boolean {
  const heading = { customRules: 'Rules of your own', tools: 'Tool mappings', tests: 'Tests' }[path[0]];
  if (heading && path.length > 1) return sectionOf(heading).includes(`\`${path.at(-1)}\``);
  const rows = [...sectionOf('Keys').matchAll(/^\|([^|]*)\|/gm)].flatMap(
    ([, cell]) => cell.match(/(?<=`)[\w.*$]+(?=`)/g) ?? [],
  );
  const key = path.join('.').replace(/^rules\.\w+\.enabled$/, 'rules.*.enabled');
  return keysAt(path).length > 0 || rows.includes(key);
}

function sectionOf(heading: string): string {
  return manual.split(/^## /m).find((section) => section.startsWith(`${heading}\n`))!;
}

async function review(text: string) {
  const { home, environment } = policyHome();
  const { diagnostics, test } = reviewPolicy(text, `${home}/${APP_FILE}`, environment, AGENTS);
  const results = await test();
  const failures = results.flatMap(({ failure }) => failure ?? []);
  return {
    faults: [...diagnostics, ...failures].map(({ line, message }) => `${line}: ${message.en}`),
    examples: results.length,
  };
}

test('the JSON Schema is up to date (run vitest with --update to write it)', async () => {
  await expect(jsonSchemaText()).toMatchFileSnapshot('../../../policies/tool-guard.schema.json');
});

test('the built-in policy is valid and has every setting', async () => {
  expect((await review(fs.readFileSync('policies/default.yaml', 'utf8'))).faults).toEqual([]);
  const policy = defaultPolicy(policyHome());
  expect(pathsUnder([]).filter((path) => valueAt(policy, path) === undefined)).toEqual([
    ['$schema'],
    ['version'],
    ['tests'],
  ]);
});

test('every key has a description in both languages and a place in the manual', () => {
  expect(ALL_PATHS.filter((path) => !/\p{Script=Han}/u.test(DESCRIPTIONS.get(schemaAt(path)!)?.zh ?? ''))).toEqual([]);
  expect(ALL_PATHS.filter((path) => !isInManual(path))).toEqual([]);
});

test.each(['personal', 'team', 'production'])(
  'the %s template has no warning and passes its examples',
  async (name) => {
    const { faults, examples } = await review(fs.readFileSync(`policies/${name}.yaml`, 'utf8'));
    expect(faults).toEqual([]);
    expect(examples).toBeGreaterThan(4);
  },
);

test('the team template needs no trust', () => {
  const { explain } = policyHome({ [APP_FILE]: fs.readFileSync('policies/team.yaml', 'utf8') });
  expect(explain().untrusted?.needTrust).toEqual([]);
});

test('each policy in the manual has examples and passes them', async () => {
  const policies = [...(manual + fs.readFileSync('docs/team.md', 'utf8')).matchAll(/```yaml\n(.*?)```/gs)].map(
    ([, text]) => text,
  );
  expect(policies.length).toBeGreaterThan(3);
  for (const text of policies) {
    const { faults, examples } = await review(text);
    expect(faults, text).toEqual([]);
    expect(examples, text).toBeGreaterThan(0);
  }
});
