import * as vscode from 'vscode';
import type { Prompts } from '../approvals/prompts';
import { reportingErrors } from '../notifications/messages';
import type { Dashboard } from '../panel/dashboard';
import type { Services } from '../services';
import { explainCommand } from './explain';
import { connectHarness, disconnectHarness, doctor } from './harness';
import { clearLog, exportLog, forgetAnswers, openEarlierLog } from './log';
import { reviewPending } from './review';
import { addWhitelistFolder, allowForAWhile, pauseForAWhile, setLevel } from './settings';

export function registerCommands(services: Services, dashboard: Dashboard, prompts: Prompts): vscode.Disposable[] {
  const commands: Record<string, () => unknown> = {
    showDashboard: () => dashboard.show(),
    reviewPending: () => reviewPending(services, prompts),
    setLevel: () => setLevel(services),
    pause: () => pauseForAWhile(services),
    resume: () => services.guard.controls.resume(),
    allowForAWhile: () => allowForAWhile(services),
    addWhitelistFolder: () => addWhitelistFolder(services),
    explainCommand: () => explainCommand(services),
    exportLog: () => exportLog(services, dashboard.logFilter),
    openEarlierLog: () => openEarlierLog(services, dashboard),
    clearLog: () => clearLog(services),
    forgetAnswers: () => forgetAnswers(services),
    connectHarness: () => connectHarness(services),
    disconnectHarness: () => disconnectHarness(services),
    doctor: () => doctor(services),
    showOutput: () => services.log.show(),
  };
  // Links and other extensions can run a command, so none is given arguments, and what loosens asks the human.
  return Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`toolGuard.${name}`, () => reportingErrors(services.log, run)),
  );
}
