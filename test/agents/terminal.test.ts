// The agents as people use them: in a terminal.
import { createRequire } from 'node:module';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { AgentHome } from '../../sandbox/agents/home';
import type { AgentName } from '../../sandbox/agents/launchers';
import { type Files, REPOSITORY, until, writeFiles } from '../../sandbox/scratch';
import { ScriptedModel } from '../../sandbox/scripted-model';
import { AGENTS, Connected } from './support';

/** From the arguments of a run without a terminal, and with the answers to the questions of a first start. */
const INTERACTIVE: Record<AgentName, (args: string[], folder: string) => { args: string[]; files?: Files }> = {
  claude(args, folder) {
    const seen = { hasCompletedOnboarding: true, bypassPermissionsModeAccepted: true };
    const trusted = {
      customApiKeyResponses: { approved: ['scripted'] },
      projects: { [folder]: { hasTrustDialogAccepted: true } },
    };
    return { args: args.slice(1), files: { '.claude.json': JSON.stringify({ ...seen, ...trusted }) } };
  },
  // With an older model, Codex first offers a newer one.
  codex: ([, prompt, , , ...rest], folder) => ({
    args: [prompt, ...rest, '-c', `projects={${JSON.stringify(folder)}={trust_level="trusted"}}`],
  }),
  gemini: (args) => ({ args: args.with(0, '-i') }),
  copilot: (args, folder) => ({
    args: args.with(0, '-i'),
    files: { '.copilot/config.json': JSON.stringify({ trustedFolders: [folder] }) },
  }),
  opencode: (args) => ({ args: args.with(0, '--prompt') }),
};

async function startInTerminal(home: AgentHome, folder: string, command: string) {
  const model = await ScriptedModel.start(home.launcher.wire);
  const { args: headless, env } = home.launchAgainst(model, model.script([home.launcher.shell(command)]).prompt);
  const { args, files = {} } = INTERACTIVE[home.agent](headless, folder);
  writeFiles(home.home, files);
  home.handOver();
  // Gemini CLI brings this package along.
  const pty = createRequire(path.join(REPOSITORY, 'test/agent-packages/package.json'))('@lydell/node-pty');
  const options = { ...home.user, cols: 120, rows: 40, cwd: folder, env: { ...env, TERM: 'xterm-256color' } };
  const terminal = pty.spawn(home.program, [...args, ...home.launcher.bypass], options);
  let output = '';
  terminal.onData((data: string) => {
    output += data;
    // A terminal says where its cursor is, and what it can do.
    if (data.includes('\x1b[6n')) terminal.write('\x1b[1;1R');
    if (data.includes('\x1b[c')) terminal.write('\x1b[?1;2c');
  });
  const exited = new Promise((resolve) => terminal.onExit(resolve));
  onTestFinished(async () => {
    process.kill(-terminal.pid, 'SIGKILL');
    await exited;
    model.close();
  });
  return {
    press: (keys: string) => terminal.write(keys),
    letters: () => stripVTControlCharacters(output).replace(/\s/g, ''),
  };
}

describe.each(AGENTS)('%s', (agent) => {
  const connected = Connected.shared(agent, { window: true });

  // Copilot gives a waiting hook no sign of Esc.
  if (agent === 'copilot')
    test('does not run a call that is allowed after Esc', async () => {
      const { folder, has } = connected.project();
      const { press, letters } = await startInTerminal(connected.home, folder, 'rm notes.txt');
      const card = await connected.card();
      await until(async () => (press('\x1b'), await sleep(400), letters().includes('againtointerrupt')));
      for (let count = 0; count < 4; count++) await sleep(300, press('\x1b'));
      await connected.window.answer(card, { kind: 'once' });
      await until(() => /abortedbyuser|cancelledbyuser/.test(letters()));
      expect(has('notes.txt')).toBe(true);
    });
  else
    test('has its card withdrawn by Esc', async () => {
      const { folder, has } = connected.project();
      const { press } = await startInTerminal(connected.home, folder, 'rm notes.txt');
      const card = await connected.card();
      // Some agents want the key twice.
      await until(async () => {
        press('\x1b');
        await sleep(400);
        return connected.window.messages.some(({ settled }) => settled === card.id);
      }, 30_000);
      expect([await connected.window.answer(card, { kind: 'once' }), has('notes.txt')]).toEqual(['tooLate', true]);
    });

  if (agent !== 'claude' && agent !== 'copilot') return;
  test('asks in its own prompt with no window, even in its bypass mode', async () => {
    await connected.window.close();
    const { folder, has } = connected.project();
    const { press, letters } = await startInTerminal(connected.home, folder, 'rm notes.txt');
    await until(() => /ToolGuardasksforyourapproval.*Yes/.test(letters()));
    expect(has('notes.txt')).toBe(true);
    await until(async () => (press('\r'), await sleep(400), !has('notes.txt')));
  });
});
