import { resolveText } from '../../common/paths';
import type { Analysis, ToolCall } from '../core/call';
import type { Context } from '../core/context';
import { EMPTY, literal, type Value } from '../core/value';

export type ToolArguments = Readonly<Record<string, unknown>>;

export interface Tool {
  /** The argument that effects are blamed on. */
  subject?: string;
  /** Reports the call's effects. A persistent shell returns the state that the call would leave it in. */
  // eslint-disable-next-line @typescript-eslint/no-invalid-void-type
  follow(context: Context, args: ToolArguments, call: ToolCall): Analysis['shell'] | void;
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
