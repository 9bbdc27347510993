import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { currentEnvironment } from '../../extension/agents/environment';
import { AGENTS } from '../../extension/agents/profiles';
import { EMPTY_MEMORY } from '../../extension/effects/core/memory';
import { nodeFileSystem } from '../../extension/effects/disk/file-system';
import { PolicyStore, type StoreOptions } from '../../extension/policy/store';
import { judge } from '../../extension/rules/judge';
import { type Files, REPOSITORY, writeFiles } from '../../sandbox/scratch';

export const USER_FILE = '.tool-guard/policy.yaml';
export const MANAGED_FILE = 'managed/policy.yaml';
export const APP_FILE = 'work/app/.tool-guard.yaml';

/** A scratch home with the workspace work/app. It lasts for one test, and is not in the lenient temp folder. */
export function policyHome(files: Files = {}, options: StoreOptions = {}) {
  const parent = path.join(REPOSITORY, '.cache/scratch');
  fs.mkdirSync(parent, { recursive: true });
  const home = fs.realpathSync(fs.mkdtempSync(path.join(parent, 'policy-')));
  const workspace = `${home}/work/app`;
  const environment = currentEnvironment({ HOME: home });
  fs.mkdirSync(workspace, { recursive: true });
  writeFiles(home, files);
  onTestFinished(() => fs.rmSync(home, { recursive: true }));

  function newStore() {
    const store = new PolicyStore(environment.guardHome, { managedFolder: `${home}/managed`, ...options });
    onTestFinished(() => store.dispose());
    return store;
  }

  const store = newStore();
  const read = (name: string) => fs.readFileSync(`${home}/${name}`, 'utf8');
  const resolve = (more = {}) => store.resolve({ workspace, environment, ...more });
  const agent = AGENTS.find(({ id }) => id === 'harness')!;
  const situation = { agent, agents: AGENTS, environment, fileSystem: nodeFileSystem, memory: EMPTY_MEMORY };
  const call = async (tool: string, args: unknown, policy = resolve()) =>
    (await judge({ tool, args, workspace }, { ...situation, policy })).verdict;
  return {
    home,
    workspace,
    environment,
    store,
    newStore,
    read,
    write: (name: string, text: string) => writeFiles(home, { [name]: text }),
    trust: (name: string) => store.trust(`${home}/${name}`, read(name)),
    resolve,
    call,
    bash: (command: string, policy = resolve()) => call('bash', { command }, policy),
    explain: (more = {}) => store.explain({ workspace, environment, ...more }),
  };
}
