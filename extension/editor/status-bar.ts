import * as vscode from 'vscode';
import type { GuardThread } from './guard-thread';
import { localize } from './localize';
import type { Status } from '../presentation/status';
import { rulesOffSentence, statusLine } from '../presentation/status-line';

const ICONS: Record<Status['mode'], string> = {
  guarding: 'shield',
  paused: 'debug-pause',
  off: 'workspace-untrusted',
  locked: 'lock',
  disconnected: 'debug-disconnect',
};

const RESTARTING = { en: 'Guard: restarting', zh: '防护：正在重启' };
const STOPPED = { en: 'Guard: stopped', zh: '防护：已停止' };

export function showStatus(thread: GuardThread): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right, 100);
  item.name = 'Tool Guard';
  item.command = 'toolGuard.showDashboard';
  let wasConnected = false;
  const changes = thread.on('changed', ({ status, pending, hasPolicyError }) => {
    const text = localize(statusLine(status, pending, Date.now()));
    const isWarning =
      pending > 0 || hasPolicyError || status.pausedUntil || status.mode === 'off' || status.unguarded.length > 0;
    const color = status.mode === 'locked' ? 'errorBackground' : isWarning && 'warningBackground';
    item.text = `$(${hasPolicyError ? 'warning' : ICONS[status.mode]}) ${text}`;
    item.accessibilityInformation = { label: text, role: 'button' };
    item.backgroundColor = color ? new vscode.ThemeColor(`statusBarItem.${color}`) : undefined;
    item.tooltip = [
      ...(hasPolicyError ? [{ en: 'A policy file is invalid.', zh: '策略文件无效。' }] : []),
      ...(status.rulesOff.length > 0 ? [rulesOffSentence(status.rulesOff)] : []),
      { en: 'Show the Tool Guard dashboard', zh: '显示 Tool Guard 面板' },
    ]
      .map(localize)
      .join('\n');
    item.show();

    // It ticks off the walkthrough's first step.
    if (!wasConnected && status.isConnected) {
      wasConnected = true;
      void vscode.commands.executeCommand('setContext', 'toolGuard.connected', true);
    }
  });
  const stops = thread.on('stopped', (_, isFinal) => {
    const text = localize(isFinal ? STOPPED : RESTARTING);
    item.text = `$(error) ${text}`;
    item.accessibilityInformation = { label: text, role: 'button' };
    item.backgroundColor = new vscode.ThemeColor('statusBarItem.errorBackground');
    item.tooltip = undefined;
    item.show();
  });
  return vscode.Disposable.from(item, changes, stops);
}
