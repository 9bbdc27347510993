import { isRecord } from '../../common/values';
import type { Masker } from '../../secrets/masking';

/** What an agent sends its hook. */
export type HookInput = Readonly<Record<string, unknown>>;

/** Translates between one agent's hook protocol and the guard. A field that should be a text is checked by the runner. */
export interface Adapter {
  /** `startedIn` is the hook process's own folder. */
  session(input: HookInput, variables: NodeJS.ProcessEnv, startedIn: string): HookSession;
  call(input: HookInput): HookCall;
  deny(reason: string, input: HookInput): object;
  /** Hands the question to the agent's own prompt. Only where that prompt shows in every mode, or else denies. */
  ask?(question: string, input: HookInput): object;
  /** A line that the agent shows while the call waits. */
  progress?(message: string, input: HookInput): object | undefined;
  /** The part of a finished call's result that the model reads; undefined if there is none to mask. */
  output(input: HookInput): unknown;
  /** For results whose lines do not each name their file. */
  mask?(output: unknown, masker: Masker, input: HookInput): unknown;
  /** Gives the model `output`, which has the shape of the original, and a note about it. */
  replace(output: unknown, note: string, input: HookInput): object;
  /** For an agent that leaves the hook of a cancelled call running. Gives a test of whether it has been cancelled since. */
  watchForCancel?(input: HookInput): () => boolean;
}

interface HookSession {
  /** The root session: a subagent shares its parent's. */
  sessionId: unknown;
  /** The project, which the call's own folder may have left. */
  workspace: unknown;
  /** The id of the profile, where one hook file serves two kinds of agent. */
  profile?: string;
  /** The agent's long-lived process. */
  pid?: number;
  title?: string;
}

export interface HookCall {
  tool: unknown;
  args: unknown;
  /** Absent where the agent has none. */
  callId?: unknown;
  cwd?: unknown;
}

/** The input of a tool event in the form that Claude Code began and others took up. */
export function commonCall({ tool_name, tool_input, tool_use_id, cwd }: HookInput): HookCall {
  return { tool: tool_name, args: tool_input, callId: tool_use_id, cwd };
}

export function permissionDecision(decision: 'deny' | 'ask', reason: string): object {
  return {
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: decision, permissionDecisionReason: reason },
  };
}

/** For the agents that take a replaced result only as one text. */
export function textWithNote(output: unknown, note: string): string {
  return `${typeof output === 'string' ? output : JSON.stringify(output)}\n${note}`;
}

/** A result of the same shape with no text left in it, apart from the words that say what kind each part is. */
export function emptied(output: unknown): unknown {
  if (typeof output === 'string') return '';
  if (Array.isArray(output)) return output.map(emptied);
  if (!isRecord(output)) return output;
  return Object.fromEntries(
    Object.entries(output).map(([key, value]) => [key, /^(type|mode)$/.test(key) ? value : emptied(value)]),
  );
}

/** Masks search results that name a file once, in a heading, above its numbered lines. */
export function maskUnderHeadings(
  text: string,
  masker: Masker,
  fileIn: (line: string) => string | undefined,
  lineNumber: RegExp,
): string {
  let file: string | undefined;
  const lines = text.split('\n').map((line) => {
    const number = lineNumber.exec(line)?.[0];
    if (number === undefined) file = fileIn(line) ?? file;
    return number === undefined || file === undefined ? line : number + masker.lineOf(file, line.slice(number.length));
  });
  return masker.text(lines.join('\n'));
}
