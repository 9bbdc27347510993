import { resolveText } from '../../common/paths';
import type { Analysis, ToolCall } from '../core/call';
import type { Context } from '../core/context';
import { EMPTY, literal, type Value } from '../core/value';

export type ToolArguments = Readonly<Record<string, unknown>>;

export interface Tool {
  /** The argument that effects are blamed on. */
  subject?: string;
  /** A second name that a policy's custom rules may use, so that one rule holds for every agent. */
  commonName?: string;
  /** The arguments without which the call cannot be judged. */
  required?: readonly string[];
  /** The other arguments that are looked at. */
  optional?: readonly string[];
  /** It is harmless whatever its arguments are. */
  ignoresArguments?: boolean;
  /** It runs commands or code, so that to allow it is to allow anything. */
  runsCode?: boolean;
  /** Its result may repeat what an earlier call printed. */
  showsEarlierOutput?: boolean;
  /** It only reports on the guard, and so answers even when the policy is invalid. */
  onlyLooksAtGuard?: boolean;
  /** Reports the call's effects. A persistent shell returns the state that the call would leave it in. */
  // eslint-disable-next-line @typescript-eslint/no-invalid-void-type
  follow(context: Context, args: ToolArguments, call: ToolCall): Analysis['shell'] | void;
}

/** It touches no file and starts nothing unchecked. */
export const HARMLESS_TOOL: Tool = { ignoresArguments: true, follow: () => undefined };

/** A call without a required argument is unknown: otherwise a renamed argument would open the guard. */
export function followTool(
  tool: Tool,
  context: Context,
  args: ToolArguments,
  call: ToolCall,
): ReturnType<Tool['follow']> {
  if (tool.required?.some((key) => args[key] === undefined || args[key] === null)) context.unknown('arguments');
  return tool.follow(context, args, call);
}

export function alsoCalled(commonName: string, tool: Tool): Tool {
  return { ...tool, commonName };
}

/** Several tools under one name, told apart by one argument. */
export function chosenBy(key: string, tools: Readonly<Record<string, Tool>>): Tool {
  const choices = new Map(Object.entries(tools));
  return {
    subject: Object.values(tools)[0]?.subject,
    required: [key],
    optional: Object.values(tools).flatMap(({ required = [], optional = [] }) => [...required, ...optional]),
    follow(context, args, call) {
      const tool = choices.get(textArgument(context, args, key).text);
      return tool ? followTool(tool, context, args, call) : context.unknown('arguments');
    },
  };
}

/** A text argument. A missing one is empty; one of another type cannot be understood. */
export function textArgument(context: Context, args: ToolArguments, key: string): Value {
  const value = args[key] ?? '';
  if (typeof value === 'string') return literal(value);
  context.unknown('arguments');
  return EMPTY;
}

/** Tools disagree on `link/../x`: some drop the `..` as text and some follow the link first. Both readings count. */
export function readingsOf(context: Context, name: Value): Value[] {
  if (!name.text.includes('..') || context.cwd === undefined) return [name];
  const textual = literal(resolveText(context.cwd, context.files.separated(name.text)));
  return context.files.locate(textual)?.path === context.files.locate(name)?.path ? [name] : [textual, name];
}
