import path from 'node:path';
import * as vscode from 'vscode';
import { agentHome } from '../../agents/environment';
import { baseName } from '../../common/paths';
import type { Prompts } from '../approvals/prompts';
import { addWhitelistFolder, pause } from '../commands/settings';
import { localize } from '../localize';
import type { Services } from '../services';
import { policyProblems } from '../../presentation/status';
import type { Intent } from '../../presentation/intent';

/** An intent that does more than change what the page shows. */
type Action = Exclude<Intent, { type: 'ready' | 'showTab' | 'queryLog' }>;

export async function act(action: Action, services: Services, prompts: Prompts): Promise<void> {
  const { guard, policies } = services;
  switch (action.type) {
    case 'answer':
      return prompts.answerOnCard(action.cardId, action.answer);
    case 'showDiff':
      return prompts.showDiff(action.cardId);
    case 'change':
      return guard.controls.change(action.target, action.change);
    case 'addFolder':
      return addWhitelistFolder(services, action.target);
    case 'resetOverride':
      return policies.resetOverride(action.folder, action.key);
    case 'pause':
      return pause(services, undefined, action.sessionKey);
    case 'resume':
      return guard.controls.resume(action.sessionKey);
    case 'revoke':
      return guard.controls.revoke(action.grantId);
    case 'applySuggestion':
      return guard.learning.apply(action.id);
    case 'dismissSuggestion':
      return guard.learning.dismiss(action.id);
    case 'showSuggestion':
      return showSuggestion(services, action.id);
    case 'openProblem':
      return openProblem(services, action.file);
    case 'command':
      await vscode.commands.executeCommand(`toolGuard.${action.command}`);
  }
}

async function showSuggestion({ guard, documents }: Services, id: string): Promise<void> {
  const suggestion = (await guard.learning.suggestions()).find((candidate) => candidate.id === id);
  if (!suggestion) return;
  const name = baseName(suggestion.file);
  await documents.compare(
    name,
    localize({ en: `${name} (suggested change)`, zh: `${name}（建议的更改）` }),
    suggestion,
  );
}

async function openProblem({ feed, environment }: Services, file: string): Promise<void> {
  const problem = policyProblems(feed.snapshot()).find((candidate) => candidate.file === file);
  if (!problem) return;
  // The plugin's config is the one layer that is not a file of its own.
  const source = path.isAbsolute(file) ? file : path.join(agentHome(environment, 'harness'), 'cordis.patch.yml');
  const line = (problem.line ?? 1) - 1;
  await vscode.window.showTextDocument(vscode.Uri.file(source), { selection: new vscode.Range(line, 0, line, 0) });
}
