import { expect, test } from 'vitest';
import { harness as profile } from '../../extension/agents/harness/profile';
import { sharedHarness } from './support/fixtures';

const shared = sharedHarness();

/** The schemas of the tools that the real Harness offers the model under a preset. */
async function offeredUnder(preset: string): Promise<[string, any][]> {
  const { harness } = shared;
  harness.model.tools.clear();
  await (await harness.session({ preset })).run();
  return [...harness.model.tools].map(([name, tool]) => [name, tool.parameters]);
}

test.each([
  ['standard', 'edit'],
  ['minimal', 'str_replace_editor'],
  ['cordis', 'cordis_stop'],
  ['code', 'run_code'],
])('the profile fits the schemas of the real tools under the %s preset', async (preset, sample) => {
  const offered = await offeredUnder(preset);
  expect(offered.map(([name]) => name)).toContain(sample);
  const misfits = offered.flatMap(([name, { properties = {}, required = [] }]) => {
    const tool = profile.tools[name];
    if (!tool) return `${name} has no entry`;
    // The shell that stays open between calls takes no folder.
    const optional = preset === 'minimal' && name === 'bash' ? [] : (tool.optional ?? []);
    return [
      ...optional.filter((key) => !(key in properties)).map((key) => `${name} has no argument ${key}`),
      ...(tool.required ?? []).filter((key) => !required.includes(key)).map((key) => `${name} does not require ${key}`),
    ];
  });
  expect(misfits).toEqual([]);
});

test('the arguments that ask for wider sandbox rights are those of the real tools', async () => {
  const { bash, write } = Object.fromEntries(await offeredUnder('standard'));
  for (const { properties } of [bash, write]) {
    expect(Object.keys(properties)).toEqual(expect.arrayContaining(Object.values(profile.sandboxArguments!)));
  }
});
