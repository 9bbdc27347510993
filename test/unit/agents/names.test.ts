import fs from 'node:fs';
import path from 'node:path';
import { escapeRegExp } from 'es-toolkit';
import { expect, test } from 'vitest';
import { AGENT_HOMES } from '../../../extension/agents/environment';
import { AGENTS } from '../../../extension/agents/profiles';
import { GUARD_TOOLS } from '../../../extension/guard/guard-tools';
import { REPOSITORY } from '../../../sandbox/scratch';

const OWN_NAMES = ['sessionId', ...Object.keys(GUARD_TOOLS)];
/** A name of one plain word, such as `read` or `command`, belongs to no agent. */
const isParticular = (name: string) => /_|[a-z][A-Z]/.test(name) && !OWN_NAMES.includes(name);

const toolsAndArguments = AGENTS.flatMap(({ tools }) =>
  Object.entries(tools).flatMap(([name, { subject, required = [] }]) => [name, subject ?? '', ...required]),
).filter(isParticular);
const agentsAndFolders = Object.entries(AGENT_HOMES).flatMap(([id, { usual }]) => [
  id,
  AGENTS.find((agent) => agent.id === id)!.name.replace(/^DeepSeek | (CLI|Code)$/, ''),
  path.basename(usual),
]);
const NAMED = new RegExp(
  `(?<!\\w)(${[...toolsAndArguments, ...agentsAndFolders].map(escapeRegExp).join('|')})\\b`,
  'g',
);

function namesIn(folder: string): string[] {
  const root = path.join(REPOSITORY, 'extension', folder);
  return fs
    .readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => {
      // The guard's own package has the Harness in its name.
      const text = fs.readFileSync(path.join(root, file), 'utf8').replaceAll('dsh-plugin-tool-guard', '');
      return (text.match(NAMED) ?? []).map((name) => `${file}: ${name}`);
    });
}

test.each(['presentation', 'bridge', 'guard', 'explain', 'rules', 'stakes', 'policy', 'common'])(
  '%s/ names no agent, and none of their tools, arguments or folders',
  (folder) => expect(namesIn(folder)).toEqual([]),
);

test('the same search finds them in agents/', () => {
  expect(namesIn('agents/harness')).toEqual(expect.arrayContaining(['tools.ts: file_path', 'plugin.ts: Harness']));
});
