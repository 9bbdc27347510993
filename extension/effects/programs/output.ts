import type { Context } from '../core/context';
import { derived, EMPTY, type Value } from '../core/value';
import { type Program, program } from './program';

/** Saves data under a name. Without one, or with `-`, it is printed instead: the result is what is printed. */
export function writeOrPrint(context: Context, name: Value | undefined, content: Value): Value {
  if (!name || /^(-|\/dev\/stdout|\/dev\/fd\/1)$/.test(name.text)) return content;
  context.files.write(name, content);
  return EMPTY;
}

/** A program that prints what it computes, or saves it in the file after one of the `output` options. */
export function printsOrSaves(output: string, other = ''): Program {
  return program({
    options: { output, other },
    run: (context, args) => writeOrPrint(context, args.value('output'), derived()),
  });
}
