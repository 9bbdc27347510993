import * as vscode from 'vscode';
import { currentEnvironment } from '../agents/environment';
import { AGENTS, BUILT_INS } from '../agents/profiles';
import { startBridge } from '../bridge/server';
import { nodeFileSystem } from '../effects/disk/file-system';
import { systemClock } from '../guard/clock';
import { Guard, type GuardOptions } from '../guard/guard';
import { refreshMountedPlugin } from '../agents/harness/install/mount';
import { PolicyStore } from '../policy/store';
import { searchText } from '../presentation/record-view';
import { Prompts } from './approvals/prompts';
import { namerFor } from './chats';
import { explainCommand } from './commands/explain';
import { connectHarness, disconnectHarness, doctor, mountRequest } from './commands/harness';
import { clearLog, exportLog, forgetAnswers, openEarlierLog } from './commands/log';
import { registerCommands } from './commands/register';
import { reviewPending } from './commands/review';
import { addWhitelistFolder, allowForAWhile, pauseForAWhile, setLevel } from './commands/settings';
import { Documents } from './documents';
import { Feed } from './feed';
import { language } from './localize';
import { notifyOfBlocks } from './notifications/blocks';
import { DesktopNotifier } from './notifications/desktop';
import { errorText, reportingErrors } from './notifications/messages';
import { Toasts } from './notifications/toasts';
import { PanelActions } from './panel/actions';
import { Dashboard } from './panel/dashboard';
import { StateBuilder } from './panel/state-builder';
import { registerPolicyFeatures } from './policy';
import type { Services } from './services';
import { showStatus } from './status-bar';

/** Puts the extension together. Settles once Harness plugins can reach this window. */
export async function start(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<void> {
  const environment = currentEnvironment();
  const policies = new PolicyStore(environment.guardHome, { watch: true, builtIns: BUILT_INS });
  const nameOf = namerFor({ sessions: [] });
  const guard = new Guard({
    agents: AGENTS,
    clock: systemClock,
    fileSystem: nodeFileSystem,
    policies,
    environment,
    language,
    log: logTo(log),
    searchText: (record) => searchText(record, nameOf, language),
    prompter: { place: 'editor', ask: (card, signal) => prompts.ask(card, signal) },
  });
  const feed = new Feed(guard, policies);
  const documents = new Documents();
  const version: string = context.extension.packageJSON.version;
  const services: Services = { context, log, version, environment, policies, guard, feed, documents };
  const desktop = new DesktopNotifier(context.asAbsolutePath('media/icon.png'), log);
  const toasts = new Toasts();
  const prompts: Prompts = new Prompts(guard, toasts, desktop, documents, log);
  const actions = new PanelActions(guard, policies, environment, feed, prompts, documents);
  const state = new StateBuilder(guard, policies, environment);
  const dashboard = new Dashboard(feed, state, actions, context.extensionUri, log);
  const { controls } = guard;
  const commands = {
    showDashboard: () => dashboard.show(),
    reviewPending: () => reviewPending(feed, prompts),
    setLevel: () => setLevel(controls, feed),
    pause: () => pauseForAWhile(controls, feed),
    resume: () => controls.resume(),
    allowForAWhile: () => allowForAWhile(controls, feed),
    addWhitelistFolder: () => addWhitelistFolder(controls, feed, environment),
    explainCommand: () => explainCommand(guard, feed, policies, environment, documents),
    exportLog: () => exportLog(guard, environment.home, dashboard.logFilter),
    openEarlierLog: () => openEarlierLog(guard, dashboard),
    clearLog: () => clearLog(guard),
    forgetAnswers: () => forgetAnswers(guard),
    connectHarness: () => connectHarness(services),
    disconnectHarness: () => disconnectHarness(services),
    doctor: () => doctor(services),
    showOutput: () => log.show(),
  };

  context.subscriptions.push(
    feed,
    documents,
    dashboard,
    showStatus(feed),
    notifyOfBlocks(guard, dashboard, toasts, desktop, log),
    ...registerCommands(commands, log),
  );
  registerPolicyFeatures(services);

  await openBridge(services).catch((error: unknown) => {
    log.error(`The bridge could not start: ${errorText(error)}`);
    dashboard.showBridgeProblem(errorText(error));
  });
  // After the bridge, so that a closing window hands its pending calls back instead of denying them.
  context.subscriptions.push(guard, policies);
  void reportingErrors(log, () => refreshMountedPlugin(mountRequest(services)));
}

function logTo(log: vscode.LogOutputChannel): GuardOptions['log'] {
  return (level, message) => log[level === 'warning' ? 'warn' : level](message);
}

async function openBridge({ context, log, version, environment, guard, feed }: Services): Promise<void> {
  const { guardHome } = environment;
  const bridge = await startBridge({ guard, guardHome, folders: feed.folders, version, log: logTo(log) });
  context.subscriptions.push(
    { dispose: () => bridge.close() },
    vscode.window.onDidChangeWindowState(({ focused }) => bridge.update({ focused })),
    vscode.workspace.onDidChangeWorkspaceFolders(() => bridge.update({ folders: feed.folders })),
  );
}
