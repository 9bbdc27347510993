import type { Effect, RunEffect } from './effect';

const SHELL = /^(?:ba|z|k|da)?sh$/;

/** Whether a command's shell prints each command with its values filled in, after `set -x` or as `bash -x`. */
export function isTraced(command: RunEffect, effects: readonly Effect[]): boolean {
  const shell = command.run;
  for (let index = effects.lastIndexOf(command); index >= 0; index--) {
    const effect = effects[index];
    const isOn =
      effect?.kind === 'run' && effect.run === shell && effect.words[0] === 'set' ? switchIn(effect) : undefined;
    if (isOn !== undefined) return isOn;
  }
  return shell !== undefined && SHELL.test(shell.words[0] ?? '') && switchIn(shell) === true;
}

/** What the leading options say about tracing, if anything. */
function switchIn({ words }: RunEffect): boolean | undefined {
  const sign = /^(?:[-+]\w+ (?:(?<=o )\w+ )?)*?([-+])(?:[a-z]*x[a-z]*|[a-z]*o xtrace)(?: |$)/.exec(
    words.slice(1, 9).join(' '),
  )?.[1];
  return sign === undefined ? undefined : sign === '-';
}
