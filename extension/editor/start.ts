import * as vscode from 'vscode';
import { AGENT_IDS, currentEnvironment } from '../agents/environment';
import { AGENTS, BUILT_INS } from '../agents/profiles';
import { startBridge } from '../bridge/server';
import { nodeFileSystem } from '../effects/disk/file-system';
import { systemClock } from '../guard/clock';
import { Guard, type GuardOptions } from '../guard/guard';
import { PolicyStore } from '../policy/store';
import { searchText } from '../presentation/record-view';
import { AgentSetups } from './agent-setups';
import { Prompts } from './approvals/prompts';
import { namerFor } from './chats';
import { connect, disconnect, pickAndConnect, pickAndDisconnect } from './commands/agents';
import { doctor } from './commands/doctor';
import { explainCommand } from './commands/explain';
import { clearLog, exportLog, forgetAnswers, openEarlierLog } from './commands/log';
import { registerCommands } from './commands/register';
import { reviewPending } from './commands/review';
import { addWhitelistFolder, allowForAWhile, pauseForAWhile, setLevel } from './commands/settings';
import { Documents } from './documents';
import { Feed, windowFolders } from './feed';
import { language } from './localize';
import { notifyOfBlocks } from './notifications/blocks';
import { DesktopNotifier } from './notifications/desktop';
import { errorText, reportingErrors } from './notifications/messages';
import { Toasts } from './notifications/toasts';
import { PanelActions } from './panel/actions';
import { Dashboard } from './panel/dashboard';
import { StateBuilder } from './panel/state-builder';
import { createProjectPolicy, openUserPolicy, showEffectivePolicy } from './policy/files';
import { startLanguageSupportOnDemand } from './policy/language-support';
import { resetOverrides } from './policy/overrides';
import { exportRules, importRules } from './policy/rule-sets';
import { TrustPrompts } from './policy/trust';
import { showStatus } from './status-bar';

/** Puts the extension together. Settles once agents can reach this window. */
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
  const version: string = context.extension.packageJSON.version;
  const setups = new AgentSetups({ environment, version, builtFolder: context.asAbsolutePath('dist') }, windowFolders);
  const feed = new Feed(guard, policies, setups);
  const documents = new Documents();
  const desktop = new DesktopNotifier(context.asAbsolutePath('media/icon.png'), log);
  const toasts = new Toasts();
  const prompts: Prompts = new Prompts(guard, toasts, desktop, documents, log);
  const actions = new PanelActions(guard, policies, environment, feed, prompts, documents);
  const state = new StateBuilder(guard, policies, environment);
  const dashboard = new Dashboard(feed, state, actions, context.extensionUri, log);
  const { controls } = guard;
  const trust = new TrustPrompts(policies, environment, controls, documents, context.workspaceState);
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
    connectAgent: () => pickAndConnect(setups, feed, environment),
    disconnectAgent: () => pickAndDisconnect(setups, feed),
    connectHarness: () => connect(setups, feed, 'harness'),
    disconnectHarness: () => disconnect(setups, feed, 'harness'),
    doctor: () => doctor(policies, environment, version, documents),
    showOutput: () => log.show(),
    showEffectivePolicy: () => showEffectivePolicy(policies, environment, documents),
    createProjectPolicy: () => createProjectPolicy(feed),
    openUserPolicy: () => openUserPolicy(policies, environment),
    trustProjectPolicy: (folder: unknown) => trust.reviewOnRequest(folder),
    importRules: () => importRules(policies, environment, controls, documents),
    exportRules: () => exportRules(policies, environment),
    resetOverrides: (...named: unknown[]) => resetOverrides(policies, environment, controls, named),
  };

  context.subscriptions.push(
    feed,
    documents,
    dashboard,
    showStatus(feed),
    notifyOfBlocks(guard, dashboard, toasts, desktop, log),
    trust.watch(log),
    ...registerCommands(commands, log),
  );
  startLanguageSupportOnDemand(context, policies.userFile);

  try {
    context.subscriptions.push(await openBridge(guard, feed, environment.guardHome, version, log));
  } catch (error) {
    log.error(`The bridge could not start: ${errorText(error)}`);
    dashboard.showBridgeProblem(errorText(error));
  }
  // After the bridge, so that a closing window hands its pending calls back instead of denying them.
  context.subscriptions.push(guard, policies);
  for (const id of AGENT_IDS) void reportingErrors(log, () => setups.upgrade(id));
  feed.requestUpdate();
}

function logTo(log: vscode.LogOutputChannel): GuardOptions['log'] {
  return (level, message) => log[level === 'warning' ? 'warn' : level](message);
}

async function openBridge(
  guard: Guard,
  feed: Feed,
  guardHome: string,
  version: string,
  log: vscode.LogOutputChannel,
): Promise<vscode.Disposable> {
  const bridge = await startBridge({ guard, guardHome, folders: feed.folders, version, log: logTo(log) });
  return vscode.Disposable.from(
    { dispose: () => bridge.close() },
    vscode.window.onDidChangeWindowState(({ focused }) => bridge.update({ focused })),
    vscode.workspace.onDidChangeWorkspaceFolders(() => bridge.update({ folders: feed.folders })),
  );
}
