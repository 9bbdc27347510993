import * as vscode from 'vscode';
import { AGENT_IDS, currentEnvironment } from '../agents/environment';
import { join } from '../common/paths';
import { USER_FILE } from '../policy/locations';
import { Prompts } from './approvals/prompts';
import { connect, disconnect, pickAndConnect, pickAndDisconnect } from './commands/agents';
import { clearLog, exportLog, forgetAnswers, openEarlierLog } from './commands/log';
import { registerCommands } from './commands/register';
import { doctor, explainCommand } from './commands/reports';
import { reviewPending } from './commands/review';
import { addWhitelistFolder, allowForAWhile, pauseForAWhile, setLevel } from './commands/settings';
import { Documents } from './documents';
import { windowFolders } from './folders';
import { GuardThread, type RemoteGuard } from './guard-thread';
import { language, localize } from './localize';
import { notifyOfBlocks } from './notifications/blocks';
import { DesktopNotifier } from './notifications/desktop';
import { reportingErrors } from './notifications/messages';
import { notifyOfStops } from './notifications/stops';
import { Toasts } from './notifications/toasts';
import { PanelActions } from './panel/actions';
import { Dashboard } from './panel/dashboard';
import { createProjectPolicy, openUserPolicy, showEffectivePolicy } from './policy/files';
import { startLanguageSupportOnDemand } from './policy/language-support';
import { resetOverrides } from './policy/overrides';
import { exportRules, importRules } from './policy/rule-sets';
import { TrustPrompts } from './policy/trust';
import { showStatus } from './status-bar';

let thread: GuardThread | undefined;

/** Puts the extension together. Settles once agents can reach this window. */
export async function start(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<void> {
  const environment = currentEnvironment();
  const { home } = environment;
  const userFile = join(environment.guardHome, USER_FILE);
  const version: string = context.extension.packageJSON.version;
  const builtFolder = context.asAbsolutePath('dist');
  thread = new GuardThread(
    () => ({ environment, language, version, builtFolder, folders: windowFolders() }),
    (card) => prompts.ask(card),
    localize({ en: 'The guard has stopped in this window.', zh: '此窗口中的防护已停止。' }),
  );
  const { guard } = thread;
  const documents = new Documents();
  const desktop = new DesktopNotifier(context.asAbsolutePath('media/icon.png'), log);
  const toasts = new Toasts();
  const prompts: Prompts = new Prompts(thread, toasts, desktop, documents, log);
  const actions = new PanelActions(guard, environment, prompts, documents);
  const dashboard = new Dashboard(thread, actions, context.extensionUri, log);
  const trust = new TrustPrompts(thread, documents, context.workspaceState);
  const commands = {
    showDashboard: () => dashboard.show(),
    reviewPending: () => reviewPending(guard, prompts),
    setLevel: () => setLevel(guard),
    pause: () => pauseForAWhile(guard),
    resume: () => guard.controls.resume(),
    allowForAWhile: () => allowForAWhile(guard),
    addWhitelistFolder: () => addWhitelistFolder(guard, environment),
    explainCommand: () => explainCommand(guard, home, documents),
    exportLog: () => exportLog(guard, home, dashboard.logFilter),
    openEarlierLog: () => openEarlierLog(guard, dashboard),
    clearLog: () => clearLog(guard),
    forgetAnswers: () => forgetAnswers(guard),
    connectAgent: () => pickAndConnect(guard),
    disconnectAgent: () => pickAndDisconnect(guard),
    connectHarness: () => connect(guard, 'harness'),
    disconnectHarness: () => disconnect(guard, 'harness'),
    doctor: () => doctor(guard, documents),
    showOutput: () => log.show(),
    showEffectivePolicy: () => showEffectivePolicy(guard, home, documents),
    createProjectPolicy: () => createProjectPolicy(guard),
    openUserPolicy: () => openUserPolicy(userFile),
    trustProjectPolicy: (folder: unknown) => trust.reviewOnRequest(folder),
    importRules: () => importRules(guard, userFile, documents),
    exportRules: () => exportRules(guard, home),
    resetOverrides: (...named: unknown[]) => resetOverrides(guard, named),
  };

  context.subscriptions.push(
    thread.on('log', (level, message) => log[level === 'warning' ? 'warn' : level](message)),
    reportWindowChanges(guard, log),
    documents,
    prompts,
    dashboard,
    showStatus(thread),
    notifyOfBlocks(thread, dashboard, toasts, desktop, log),
    notifyOfStops(thread, log),
    trust.watch(log),
    ...registerCommands(commands, log),
  );
  const started = thread.start();
  startLanguageSupportOnDemand(context, userFile);
  await started;
  for (const id of AGENT_IDS) void reportingErrors(log, () => guard.setups.upgrade(id));
  void reportingErrors(log, () => guard.policies.upgradeTrust());
}

export async function stop(): Promise<void> {
  await thread?.close();
}

function reportWindowChanges(guard: RemoteGuard, log: vscode.LogOutputChannel): vscode.Disposable {
  const report = (change: Parameters<RemoteGuard['window']['update']>[0]): void =>
    void guard.window.update(change).catch((error: Error) => log.warn(error.message));
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeWorkspaceFolders(() => report({ folders: windowFolders() })),
    // The human may have changed an agent's settings, here or in another program.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && report({ focused })),
    vscode.workspace.onDidSaveTextDocument(() => report({})),
  );
}
