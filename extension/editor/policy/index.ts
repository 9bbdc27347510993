import * as vscode from 'vscode';
import type { Environment } from '../../common/environment';
import type { PolicyStore } from '../../policy/store';
import { createProjectPolicy, openUserPolicy, showEffectivePolicy } from './files';
import { startLanguageSupportOnDemand } from './language-support';
import { resetOverrides } from './overrides';
import { type PolicyEditor, showFailure } from './policy-editor';
import { Previews } from './previews';
import { exportRules, importRules } from './rule-sets';
import { trustProjectPolicy, watchForUntrustedFiles } from './trust';

const COMMANDS: Record<string, (editor: PolicyEditor, ...args: unknown[]) => Promise<void>> = {
  showEffectivePolicy,
  createProjectPolicy,
  openUserPolicy,
  trustProjectPolicy,
  importRules,
  exportRules,
  resetOverrides,
};

export function registerPolicyFeatures(
  context: vscode.ExtensionContext,
  store: PolicyStore,
  environment: Environment,
): void {
  const previews = new Previews();
  const editor = { context, store, environment, previews };
  context.subscriptions.push(previews.register(), { dispose: store.onChange(() => previews.refresh()) });
  for (const [name, run] of Object.entries(COMMANDS)) {
    const handler = (...args: unknown[]): Promise<void> => run(editor, ...args).catch(showFailure);
    context.subscriptions.push(vscode.commands.registerCommand(`toolGuard.${name}`, handler));
  }
  startLanguageSupportOnDemand(editor);
  watchForUntrustedFiles(editor);
}
