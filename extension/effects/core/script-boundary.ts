import { isInProjectScript, linesTo } from './cause';
import type { Context } from './context';
import { LimitExceeded } from './limits';
import { authorOf, type ScriptFile, type ScriptSource } from './script-file';
import type { Value } from './value';

/**
 * Follows a script file. Somebody else's has a budget of its own, and what lies past that is passed over, in which
 * case the result is undefined.
 */
export function withinScript<T>(context: Context, file: ScriptFile, follow: () => T): T | undefined {
  const { trace } = context;
  const isNested = trace.isInScriptBudget;
  if (file.author === 'session' && !isNested) return follow();
  const attempt = (): T | undefined => {
    try {
      return trace.withScriptBudget(follow);
    } catch (error) {
      // Syntax that is nested deeply enough overflows the stack before any depth is counted.
      if (!(error instanceof LimitExceeded || error instanceof RangeError)) throw error;
      // The session's own text may lie in the part that was not followed.
      const { start, end, text } = context.state.cause;
      const cause = { start, end, text };
      if (file.author !== 'others') trace.effects.push({ kind: 'unknown', subject: 'command', cause, via: 'command' });
      return undefined;
    }
  };
  // Parts of the script are passed over, so what follows in the call cannot count on its changes.
  return isNested ? attempt() : trace.disk.perhaps(attempt);
}

/** Follows a script, and marks the reads in it whose data it prints. A script may load a secret, but not show it. */
export function markingPrinted(context: Context, follow: () => Value): Value {
  const { effects } = context.trace;
  const start = effects.length;
  const output = follow();
  // The script around this one may yet capture the output.
  if (isInProjectScript(context.state)) return output;
  const printed = new Set(output.origins.flatMap((origin) => (origin.kind === 'file' ? origin.path : [])));
  for (const effect of printed.size > 0 ? effects.slice(start) : []) {
    if (effect.kind === 'file' && effect.operation === 'read' && printed.has(effect.path)) effect.isPrinted = true;
  }
  const inside = effects.slice(start).filter(({ cause }) => cause.line);
  if (!inside.every(isInProjectScript) || inside.length === 0) return output;
  // What else a project's script prints, such as variables or search results, is not definite harm.
  const given = new Set(context.stdin.origins);
  return {
    text: output.text,
    origins: output.origins.filter((it) => given.has(it) || /^(file|download|output|processes)$/.test(it.kind)),
  };
}

/** Who wrote the script that a context stands in. */
export function authorAt({ state }: Context): ScriptFile['author'] {
  return state.script.source || !isInProjectScript(state) ? authorOf(state.script) : 'others';
}

/** Follows code in a project's script that this run does not reach. Only the session's lines count there. */
export function followUnreached(context: Context, follow: () => void): void {
  if (authorAt(context) === 'others') return;
  const { effects, disk } = context.trace;
  const start = effects.length;
  disk.perhaps(follow);
  for (const effect of effects.splice(start)) if (!isInProjectScript(effect)) effects.push(effect);
}

/** A project's script or task that keeps starting itself shows nothing new after the second time. */
export function keepsRepeating({ state }: Context, { file, version, linesOf }: ScriptSource): boolean {
  const [firstLine] = linesOf(0, 1);
  const isSame = (other: ScriptSource): boolean =>
    other.file.path === file.path && other.version === version && other.linesOf(0, 1)[0] === firstLine;
  return file.author === 'others' && linesTo(state.cause).filter(({ source }) => isSame(source)).length >= 2;
}
