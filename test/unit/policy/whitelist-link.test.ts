import fs from 'node:fs';
import { expect, test } from 'vitest';
import { AGENTS } from '../../../extension/agents/profiles';
import { nodeFileSystem } from '../../../extension/effects/disk/file-system';
import { EMPTY_MEMORY } from '../../../extension/effects/core/memory';
import { judge } from '../../../extension/rules/judge';
import { APP_FILE, policyHome } from '../../support/policy-home';

test('a whitelisted folder that becomes a link opens nothing more', async () => {
  const files = { [APP_FILE]: 'rules: { pathWhitelist: { paths: [lib] } }', 'diary.txt': '' };
  const { trust, resolve, home, workspace, environment } = policyHome(files);
  trust(APP_FILE);
  const situation = {
    agent: AGENTS[0],
    agents: AGENTS,
    environment,
    fileSystem: nodeFileSystem,
    memory: EMPTY_MEMORY,
    policy: resolve(),
  };
  fs.symlinkSync(home, `${workspace}/lib`);
  const { verdict } = await judge({ tool: 'read', args: { file_path: `${home}/diary.txt` }, workspace }, situation);
  expect(verdict.decision).toBe('reject');
});
