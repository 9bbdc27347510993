import * as vscode from 'vscode';
import { currentEnvironment } from '../agents/environment';
import { AGENTS, BUILT_INS } from '../agents/profiles';
import { startBridge } from '../bridge/server';
import { nodeFileSystem } from '../effects/disk/file-system';
import { systemClock } from '../guard/clock';
import { Guard, type GuardOptions } from '../guard/guard';
import { refreshMountedPlugin } from '../agents/harness/install/mount';
import { PolicyStore } from '../policy/store';
import { Prompts } from './approvals/prompts';
import { mountRequest } from './commands/harness';
import { registerCommands } from './commands/register';
import { Documents } from './documents';
import { Feed } from './feed';
import { language } from './localize';
import { notifyOfBlocks } from './notifications/blocks';
import { DesktopNotifier } from './notifications/desktop';
import { errorText, reportingErrors } from './notifications/messages';
import { Dashboard } from './panel/dashboard';
import { registerPolicyFeatures } from './policy';
import type { Services } from './services';
import { showStatus } from './status-bar';

/** Puts the extension together. Settles once Harness plugins can reach this window. */
export async function start(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<void> {
  const environment = currentEnvironment();
  const policies = new PolicyStore(environment.guardHome, { watch: true, builtIns: BUILT_INS });
  const guard = new Guard({
    agents: AGENTS,
    clock: systemClock,
    fileSystem: nodeFileSystem,
    policies,
    environment,
    language,
    log: logTo(log),
    prompter: { place: 'editor', ask: (card, signal) => prompts.ask(card, signal) },
  });
  const feed = new Feed(guard, policies);
  const documents = new Documents();
  const version: string = context.extension.packageJSON.version;
  const services: Services = { context, log, version, environment, policies, guard, feed, documents };
  const desktop = new DesktopNotifier(services);
  const prompts: Prompts = new Prompts(services, desktop);
  const dashboard = new Dashboard(services, prompts);

  context.subscriptions.push(
    feed,
    documents,
    dashboard,
    showStatus(feed),
    notifyOfBlocks(guard, dashboard, desktop),
    ...registerCommands(services, dashboard, prompts),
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
