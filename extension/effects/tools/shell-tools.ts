import { continueBash } from '../bash';
import { runCodeMode } from '../code';
import type { Context } from '../core/context';
import { LimitExceeded, MAX_COMMAND_BYTES } from '../core/limits';
import type { ShellState } from '../core/memory';
import { continuePowerShell } from '../powershell';
import type { SourceLanguage } from '../core/trace';
import { EMPTY, literal, type Value } from '../core/value';
import { readingsOf, textArgument, type Tool } from './tool';

type Shell = 'bash' | 'powershell';

function withinSizeLimit(script: Value): Value {
  if (Buffer.byteLength(script.text) > MAX_COMMAND_BYTES) throw new LimitExceeded('size');
  return script;
}

/** Follows a script whose output goes to the model. */
export function followScript(context: Context, language: SourceLanguage, script: Value): void {
  context.disclose(context.interpret(language, withinSizeLimit(script)), { keepsNames: true });
}

function continueShell(outer: Context, shell: Shell, script: Value, before: ShellState): ShellState {
  const context = outer.with({ cwd: before.cwd }).enter(withinSizeLimit(script));
  if (!context) return before;
  const { output, state } = (shell === 'bash' ? continueBash : continuePowerShell)(context, script, before);
  context.disclose(output, { keepsNames: true });
  return state;
}

export function shellTool(shell: Shell, { command, folder }: { command: string; folder?: string }): Tool {
  return {
    subject: command,
    required: [command],
    optional: folder === undefined ? [] : [folder],
    runsCode: true,
    follow(outer, args, { persistentShell }) {
      const context = outer.with({ via: 'command' });
      context.report({ kind: 'opaque', subject: 'shell' });
      const script = textArgument(context, args, command);
      if (persistentShell !== undefined) {
        const before = context.trace.memory.shells[persistentShell] ?? { cwd: context.cwd };
        return { id: persistentShell, state: continueShell(context, shell, script, before) };
      }
      const workdir = folder === undefined ? EMPTY : textArgument(context, args, folder);
      if (workdir.text === '') return followScript(context, shell, script);
      for (const reading of readingsOf(context, workdir)) followScript(context.inFolder(reading), shell, script);
    },
  };
}

/** A tool that runs PowerShell on Windows, and bash elsewhere. */
export function systemShellTool(names: Parameters<typeof shellTool>[1]): Tool {
  const [bash, powershell] = [shellTool('bash', names), shellTool('powershell', names)];
  return {
    ...bash,
    follow: (context, args, call) =>
      (context.trace.environment.platform === 'win32' ? powershell : bash).follow(context, args, call),
  };
}

export function terminalShellId(terminalId: string): string {
  return `terminal:${terminalId}`;
}

export function terminalOpenTool(names: { folder: string }): Tool {
  return {
    subject: names.folder,
    optional: [names.folder],
    follow(context, args) {
      const folder = literal(textArgument(context, args, names.folder).text || '.');
      const readings = readingsOf(context, folder);
      return { id: undefined, state: { cwd: readings.length === 1 ? context.inFolder(folder).cwd : undefined } };
    },
  };
}

/** Types into a terminal. With the switch `submit` off, the last line waits there for more. */
export function terminalInputTool(names: { terminal: string; text: string; submit: string }): Tool {
  return {
    subject: names.text,
    required: [names.terminal, names.text],
    optional: [names.submit],
    runsCode: true,
    showsEarlierOutput: true,
    follow(outer, args) {
      const context = outer.with({ via: 'command' });
      context.report({ kind: 'opaque', subject: 'shell' });
      const id = terminalShellId(String(args[names.terminal]));
      const { pendingInput = '', ...before } = context.trace.memory.shells[id] ?? { cwd: undefined };
      // A terminal takes a carriage return for Enter, and Ctrl-C drops the line so far.
      // eslint-disable-next-line no-control-regex
      const typed = (pendingInput + textArgument(context, args, names.text).text).replace(/\r\n?|\x03/g, '\n');
      const submitted = args[names.submit] === false ? typed.slice(0, typed.lastIndexOf('\n') + 1) : typed;
      // Other control keys edit the line or recall history, so what runs is not what was typed.
      // eslint-disable-next-line no-control-regex
      if (/[\x00-\x08\x0b-\x1f\x7f]/.test(submitted) && /\w{2}/.test(submitted)) context.unknown('command');
      const shell = context.trace.environment.platform === 'win32' ? 'powershell' : 'bash';
      const state = continueShell(context, shell, literal(submitted), before);
      return { id, state: { ...state, pendingInput: withinSizeLimit(literal(typed.slice(submitted.length))).text } };
    },
  };
}

/** Runs JavaScript that is meant to use the agent's other tools. */
export function codeTool({ code: key }: { code: string }): Tool {
  return {
    subject: key,
    required: [key],
    runsCode: true,
    follow(outer, args) {
      outer.report({ kind: 'opaque', subject: 'code' });
      const code = withinSizeLimit(textArgument(outer, args, key));
      const context = outer.enter(code);
      context?.disclose(runCodeMode(context, code), { keepsNames: true });
    },
  };
}
