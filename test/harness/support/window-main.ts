// What a VS Code window is to the plugin: a process with a Guard and the bridge. Its parent plays the human.
import { currentEnvironment } from '../../../extension/agents/environment';
import { AGENTS } from '../../../extension/agents/profiles';
import { startBridge } from '../../../extension/bridge/server';
import { nodeFileSystem } from '../../../extension/effects/disk/file-system';
import { systemClock } from '../../../extension/guard/clock';
import { Guard } from '../../../extension/guard/guard';
import { PolicyStore } from '../../../extension/policy/store';
import type { Faults } from './window';

const tell = (message: object) => process.send!(message);
const log = (level: string, message: string) => tell({ log: `${level}: ${message}` });
const environment = currentEnvironment();
const faults: Faults = {};
const guard = new Guard({
  agents: AGENTS,
  clock: { ...systemClock, now: () => Date.now() + (faults.clockJump ?? 0) },
  fileSystem: {
    ...nodeFileSystem,
    lstat(path) {
      if (faults.diskError) throw new Error(faults.diskError);
      return nodeFileSystem.lstat(path);
    },
  },
  policies: new PolicyStore(environment.guardHome, { watch: true }),
  environment,
  language: 'en',
  timeLimitMs: 10_000,
  log,
  prompter: {
    place: 'editor',
    async ask(card, signal) {
      tell({ card });
      signal.addEventListener('abort', () => tell({ settled: card.id }));
      return 'dismissed';
    },
  },
});

const folders = process.argv.slice(2);
void startBridge({ guard, guardHome: environment.guardHome, folders, version: '0.0.0', log }).then((bridge) => {
  const actions: Record<string, (...args: any[]) => unknown> = {
    answer: (cardId, answer) => guard.answer(cardId, answer),
    setFaults: (changed) => Object.assign(faults, changed),
    snapshot: () => guard.snapshot(folders),
    records: async (sessionId) => (await guard.audit.query({ sessionId, limit: 1000 })).records,
  };
  process.on('message', async ({ id, action, args }: any) => tell({ id, result: await actions[action](...args) }));
  process.on('disconnect', () => {
    bridge.close();
    guard.dispose();
    process.exit();
  });
  tell({ ready: true });
});
