// The PowerShell spellings of "only what stands before `=`", which shows a settings file's names without its values.
import type { Context } from '../core/context';
import { glimpse } from '../core/secret-flow';
import { UNKNOWN } from '../core/value';
import type { Item } from './items';
import type { Syntax } from './syntax';

/** The variable in `$_.Split('=')` or `($_ -split '=')`. */
export function variableSplitAtEquals(syntax: Syntax): Syntax | undefined {
  if (syntax.kind === 'sequence')
    return syntax.items.length === 1 ? syntax.items.map(variableSplitAtEquals)[0] : undefined;
  const [subject, separator] =
    syntax.kind === 'operator' && syntax.operator === '-split'
      ? [syntax.left, syntax.right.kind === 'sequence' ? syntax.right.items[0] : syntax.right]
      : syntax.kind === 'member' && syntax.name.kind === 'text' && /^split$/i.test(syntax.name.text)
        ? [syntax.object, syntax.args?.[0]]
        : [];
  return subject?.kind === 'variable' && separator?.kind === 'text' && separator.text === '=' ? subject : undefined;
}

/** `-replace '=.*'`, with a replacement that repeats nothing of the match. */
export function dropsValues([pattern, replacement]: readonly Item[]): boolean {
  return /^=\.[*+]\$?$/.test(pattern?.text ?? '') && !/[$\uFFFF]/.test(replacement?.text ?? '');
}

/** The names in a file's lines. Undefined for other data, in which a value may stand before `=`. */
export function namesIn(context: Context, lines: readonly Item[]): Item[] | undefined {
  const areLines = lines.length > 0 && lines.every(({ isAsRead, text }) => isAsRead && text === UNKNOWN);
  return areLines ? lines.map((line) => glimpse(context, line, 'firstFields')) : undefined;
}
