import * as vscode from 'vscode';
import { reportingErrors } from '../notifications/messages';
import type { Services } from '../services';
import { createProjectPolicy, openUserPolicy, showEffectivePolicy } from './files';
import { startLanguageSupportOnDemand } from './language-support';
import { resetOverrides } from './overrides';
import { exportRules, importRules } from './rule-sets';
import { trustProjectPolicy, watchForUntrustedFiles } from './trust';

const COMMANDS: Record<string, (services: Services, ...args: unknown[]) => Promise<void>> = {
  showEffectivePolicy,
  createProjectPolicy,
  openUserPolicy,
  trustProjectPolicy,
  importRules,
  exportRules,
  resetOverrides,
};

export function registerPolicyFeatures(services: Services): void {
  for (const [name, run] of Object.entries(COMMANDS)) {
    const handler = (...args: unknown[]): Promise<void> => reportingErrors(services.log, () => run(services, ...args));
    services.context.subscriptions.push(vscode.commands.registerCommand(`toolGuard.${name}`, handler));
  }
  startLanguageSupportOnDemand(services);
  watchForUntrustedFiles(services);
}
