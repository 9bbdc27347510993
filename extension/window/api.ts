import { omit } from 'es-toolkit';
import { AGENTS, BUILT_INS } from '../agents/profiles';
import { type Bridge, startBridge } from '../bridge/server';
import { nodeFileSystem } from '../effects/disk/file-system';
import type { Card } from '../guard/approvals/card';
import { systemClock } from '../guard/clock';
import { Guard, type GuardOptions } from '../guard/guard';
import { describeError } from '../policy/layer-file';
import { PolicyStore } from '../policy/store';
import { searchText } from '../presentation/record-view';
import { AgentSetups } from './agent-setups';
import type { EditorApi, WindowSetup } from './channel';
import { namerFor } from './chats';
import { Panel } from './panel';
import { PolicyActions } from './policy-actions';
import { Reports } from './reports';
import { throttle } from './throttle';
import { Views } from './views';

/** How long the judging of one call may take. The largest calls within the limits need a few seconds. */
const TIME_LIMIT_MS = 10_000;
const FASTEST_UPDATE_MS = 200;
/** The chart and "today" move on without any call. */
const SLOWEST_UPDATE_MS = 30_000;

/** All that the editor can call. Arguments and results are plain data. */
export interface WindowApi extends Pick<Guard, 'controls' | 'learning'> {
  approvals: Pick<Guard, 'answer'>;
  audit: Pick<Guard['audit'], 'keptDays'>;
  policies: PolicyActions;
  setups: AgentSetups;
  views: Views;
  panel: Panel;
  reports: Reports;
  window: {
    /** Lets agents in. It gives the file by which they find the window, unless the bridge could not start. */
    open(): Promise<string | undefined>;
    /** The window's folders or its focus have changed, or an agent's settings may have. */
    update(change: Parameters<Bridge['update']>[0]): void;
    ping(): void;
    close(): void;
  };
}

/** Puts a window's Guard together. */
export function createWindow(setup: WindowSetup, editor: EditorApi): WindowApi {
  const { environment, language, version } = setup;
  const { guardHome } = environment;
  const log: GuardOptions['log'] = (level, message) => editor.emit('log', level, message);
  const policies = new PolicyStore(guardHome, { watch: true, builtIns: BUILT_INS });
  const nameOf = namerFor({ sessions: [] });
  const options: GuardOptions = {
    agents: AGENTS,
    clock: systemClock,
    fileSystem: nodeFileSystem,
    policies,
    environment,
    language,
    log,
    timeLimitMs: TIME_LIMIT_MS,
    searchText: (record) => searchText(record, nameOf, language),
    prompter: { place: 'editor', ask },
  };
  const guard = new Guard(options);
  const updater = throttle(FASTEST_UPDATE_MS, () => editor.emit('changed', views.summary()));
  const setups = new AgentSetups(setup, updater.request);
  const views = new Views(guard, setups, setup);
  const panel = new Panel(guard, policies, views, setup);
  let bridge: Bridge | undefined;

  /** The answer comes through `approvals`, as the panel's does. */
  async function ask(card: Card, signal: AbortSignal): Promise<'dismissed'> {
    signal.addEventListener('abort', () => editor.emit('settled', card.id));
    await editor.ask(views.viewOf(card));
    return 'dismissed';
  }

  setInterval(updater.request, SLOWEST_UPDATE_MS);
  guard.onChange(updater.request);
  guard.onBlock((record) => editor.emit('blocked', omit(record, ['args'])));
  policies.onChange(() => editor.emit('policiesChanged'));

  return {
    controls: guard.controls,
    learning: guard.learning,
    approvals: guard,
    audit: guard.audit,
    policies: new PolicyActions(policies, guard.controls, setup),
    setups,
    views,
    panel,
    reports: new Reports(guard, options, views, setup),
    window: {
      async open() {
        try {
          bridge = await startBridge({ guard, guardHome, folders: setup.folders, version, log });
        } catch (error) {
          panel.bridgeProblem = describeError(error)[language];
          log('error', `The bridge could not start: ${panel.bridgeProblem}`);
        }
        updater.request();
        editor.emit('policiesChanged');
        return bridge?.file;
      },
      update(change) {
        if (change.folders) setup.folders = [...change.folders];
        bridge?.update(change);
        setups.lookAgain();
      },
      ping() {},
      close() {
        // The bridge goes first, so that pending calls are handed back instead of denied.
        bridge?.close();
        guard.dispose();
      },
    },
  };
}
