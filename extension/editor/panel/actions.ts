import path from 'node:path';
import * as vscode from 'vscode';
import { agentHome } from '../../agents/environment';
import { baseName, parentOf } from '../../common/paths';
import type { Prompts } from '../approvals/prompts';
import { addWhitelistFolder, pause } from '../commands/settings';
import { localize } from '../localize';
import type { Environment } from '../../common/environment';
import type { Documents } from '../documents';
import type { RemoteGuard } from '../guard-thread';
import { policyProblems } from '../../presentation/views';
import type { Intent } from '../../presentation/intent';

/** An intent that does more than change what the page shows. */
type Action = Exclude<Intent, { type: 'ready' | 'showTab' | 'queryLog' }>;

/** Does what the page asks for. */
export class PanelActions {
  constructor(
    private readonly guard: RemoteGuard,
    private readonly environment: Environment,
    private readonly prompts: Prompts,
    private readonly documents: Documents,
  ) {}

  async perform(action: Action): Promise<void> {
    const { guard, environment, prompts, documents } = this;
    switch (action.type) {
      case 'answer':
        return prompts.answer(action.cardId, action.answer);
      case 'showDiff':
        return prompts.showDiff(action.cardId);
      case 'showScript':
        return showScript(guard, action.cardId, action.chain);
      case 'change':
        return guard.controls.change(action.target, action.change);
      case 'addFolder':
        return addWhitelistFolder(guard, environment, action.target);
      case 'resetOverride':
        return guard.policies.dropOverrides(action.folder, action.key);
      case 'pause':
        return pause(guard, undefined, action.sessionKey);
      case 'resume':
        return guard.controls.resume(action.sessionKey);
      case 'revoke':
        return guard.controls.revoke(action.grantId);
      case 'applySuggestion':
        return guard.learning.apply(action.id);
      case 'dismissSuggestion':
        return guard.learning.dismiss(action.id);
      case 'showSuggestion':
        return showSuggestion(guard, documents, action.id);
      case 'reviewTrust':
        return void (await vscode.commands.executeCommand('toolGuard.trustProjectPolicy', parentOf(action.file)));
      case 'openProblem':
        return openProblem(guard, environment, action.file);
      case 'command':
        await vscode.commands.executeCommand(`toolGuard.${action.command}`);
    }
  }
}

async function showSuggestion(guard: RemoteGuard, documents: Documents, id: string): Promise<void> {
  const suggestion = (await guard.learning.suggestions()).find((candidate) => candidate.id === id);
  if (!suggestion) return;
  const name = baseName(suggestion.file);
  await documents.compare(
    name,
    localize({ en: `${name} (suggested change)`, zh: `${name}（建议的更改）` }),
    suggestion,
  );
}

async function openProblem(guard: RemoteGuard, environment: Environment, file: string): Promise<void> {
  const problem = policyProblems(await guard.views.snapshot()).find((candidate) => candidate.file === file);
  if (!problem) return;
  // The plugin's config is the one layer that is not a file of its own.
  const source = path.isAbsolute(file) ? file : path.join(agentHome(environment, 'harness'), 'cordis.patch.yml');
  await openAtLine(source, problem.line);
}

async function showScript(guard: RemoteGuard, cardId: string, index: number): Promise<void> {
  const chain = (await guard.views.snapshot()).cards.find(({ id }) => id === cardId)?.chains?.[index];
  if (chain) await openAtLine(chain.path, chain.line);
}

async function openAtLine(file: string, line = 1): Promise<void> {
  await vscode.window.showTextDocument(vscode.Uri.file(file), {
    selection: new vscode.Range(line - 1, 0, line - 1, 0),
  });
}
