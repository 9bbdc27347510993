import { afterAll, expect, test } from 'vitest';
import { BUILT_INS } from '../../../extension/agents/profiles';
import type { Hazard } from '../../../extension/effects/core/hazard';
import { createProject } from '../../support/project';

const project = createProject();
afterAll(project.remove);

const callOf = ({ example }: Hazard) =>
  typeof example === 'string' ? { tool: 'bash', args: { command: example } } : example;

test('ids are unique and plain', () => {
  const ids = BUILT_INS.entries.map(({ id }) => id);
  expect(ids.filter((id, index) => ids.indexOf(id) !== index || !/^[a-z\d]+(-[a-z\d]+)*$/.test(id))).toEqual([]);
});

test.each(BUILT_INS.entries)('the example of $id is stopped under that id', async (entry) => {
  const { tool, args } = callOf(entry);
  const policy =
    entry.class === 'optional' ? { customRules: [{ entry: entry.id, decision: 'approve' as const }] } : undefined;
  expect((await project.call(tool, args, { policy })).findings.map(({ id }) => id)).toContain(entry.id);
});

test.each(BUILT_INS.entries)('a policy can disable $id unless it protects the guard', async (entry) => {
  const { tool, args } = callOf(entry);
  const disabled = { disable: [entry.id] };
  const { findings } = await project.call(tool, args, {
    policy: { rules: { dangerousCommands: disabled, irreversible: disabled, production: disabled } },
  });
  expect(findings.some(({ id }) => id === entry.id)).toBe(['tampering', 'agentCode'].includes(entry.class));
});

test.each(BUILT_INS.entries)('a custom rule can name $id', async (entry) => {
  const { tool, args } = callOf(entry);
  const { findings } = await project.call(tool, args, {
    policy: { customRules: [{ entry: entry.id, decision: 'reject' }] },
  });
  expect(findings.map(({ rule }) => rule)).toContain('custom');
});

const SECTIONS = [
  ['catastrophic', 'Catastrophic', 'Rejected at every level. Remove one with `rules.dangerousCommands.disable`.'],
  [
    'blacklisted',
    'Blacklisted',
    'Rejected at `standard` and `strict`. Remove one with `rules.dangerousCommands.disable`.',
  ],
  [
    'irreversible',
    'Irreversible',
    'An urgent approval at `standard` and `strict`. Remove one with `rules.irreversible.disable`.',
  ],
  [
    'production',
    'Production',
    'An approval at `standard` and `strict`, for the targets that [Production](production.md) describes. Remove one with `rules.production.disable`.',
  ],
  [
    'optional',
    'For rules of your own',
    'Allowed, unless a [custom rule](policy.md#rules-of-your-own) names the id as its `entry`.',
  ],
  ['tampering', 'Tampering with the guard', 'Rejected at every level by `selfProtection`. No policy removes these.'],
  [
    'agentCode',
    'Loading code into an agent',
    'An urgent approval at every level by `selfProtection`. No policy removes these.',
  ],
];

function row(entry: Hazard) {
  const { tool, args } = callOf(entry);
  const example = typeof args.command === 'string' ? args.command : JSON.stringify(args);
  const code = `\`${example.replaceAll('|', '\\|').replaceAll('\n', ' ')}\``;
  return `| \`${entry.id}\` | ${entry.summary.en} | ${tool === 'bash' ? code : `${tool}: ${code}`} |`;
}

test('docs/rules.md lists the built-in entries (`npx vitest run catalogue -u` rewrites it)', async () => {
  const sections = SECTIONS.map(([kind, title, verdict]) => {
    const rows = BUILT_INS.entries.filter((entry) => entry.class === kind).map(row);
    return [`## ${title}`, '', verdict, '', '| Id | What it does | Example |', '| --- | --- | --- |', ...rows].join(
      '\n',
    );
  });
  const introduction = `# Built-in entries

This page is generated from the entries in the code. Each stands for a kind of harm, whichever program or spelling causes
it, and its id is stable. [Verdicts](verdicts.md) describes the rules, including those about files and hosts.`;
  await expect(`${[introduction, ...sections].join('\n\n')}\n`).toMatchFileSnapshot('../../../docs/rules.md');
});
