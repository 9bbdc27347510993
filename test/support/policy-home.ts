import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { currentEnvironment } from '../../extension/agents/environment';
import { PolicyStore, type StoreOptions } from '../../extension/policy/store';
import { type Files, writeFiles } from './harness-scratch';

export const USER_FILE = '.tool-guard/policy.yaml';
export const APP_FILE = 'work/app/.tool-guard.yaml';

/** A scratch home with the workspace work/app. It lasts for one test. */
export function policyHome(files: Files = {}, options: StoreOptions = {}) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'policy-')));
  const workspace = `${home}/work/app`;
  const environment = currentEnvironment({ HOME: home });
  fs.mkdirSync(workspace, { recursive: true });
  writeFiles(home, files);
  onTestFinished(() => fs.rmSync(home, { recursive: true }));

  function newStore() {
    const store = new PolicyStore(environment.guardHome, options);
    onTestFinished(() => store.dispose());
    return store;
  }

  const store = newStore();
  const read = (name: string) => fs.readFileSync(`${home}/${name}`, 'utf8');
  return {
    home,
    workspace,
    environment,
    store,
    newStore,
    read,
    write: (name: string, text: string) => writeFiles(home, { [name]: text }),
    trust: (name: string) => store.trust(`${home}/${name}`, read(name)),
    resolve: (more = {}) => store.resolve({ workspace, environment, ...more }),
    explain: (more = {}) => store.explain({ workspace, environment, ...more }),
  };
}
