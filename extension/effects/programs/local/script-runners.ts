import type { Context } from '../../core/context';
import type { Effect } from '../../core/effect';
import type { SourceLanguage } from '../../core/trace';
import { literal, type Value, withText } from '../../core/value';
import { runInShell } from '../invocation';
import { type Family, type Program, program } from '../program';
import { runUnlisted } from '../unlisted';

/**
 * Follows the test files that the session wrote, for the files, commands and hosts that they name. Tests routinely
 * clean up and start programs under computed names, so what cannot be worked out in them is not reported.
 * Nor are the messages and queries in their own code, which go to mocks.
 */
export function runTests(context: Context, language: SourceLanguage, words: readonly Value[]): Value {
  const { effects } = context.trace;
  const start = effects.length;
  for (const word of words) {
    const name = withText(word, word.text.split('::', 1)[0] ?? '');
    if (/\.(py|[cm]?[jt]sx?)$/.test(name.text)) context.interpretFile(language, name, [], 'sessions');
  }
  const isMocked = (effect: Effect): boolean =>
    effect.kind === 'hazard' && effect.hazard.class === 'production' && effect.run === context.state.run;
  for (const effect of effects.splice(start)) if (effect.kind !== 'unknown' && !isMocked(effect)) effects.push(effect);
  return runUnlisted(context, words);
}

function testRunner(language: SourceLanguage): Program {
  return (context, words) => runTests(context, language, words);
}

/** Programs that run a script or a test file through its interpreter. */
export const scriptRunners: Family = {
  programs: {
    'pytest py.test nose2': testRunner('python'),
    'jest vitest mocha ava': testRunner('javascript'),
    coverage: (context, words) =>
      words[0]?.text === 'run'
        ? context.spawn([literal('python'), ...words.slice(1).filter(({ text }) => !text.startsWith('--'))])
        : runUnlisted(context, words),
    nodemon: program({
      options: { command: '-x= --exec=', valued: '-w= -e= -i= -d= --watch= --ext= --ignore= --delay= --config=' },
      stopAtOperand: true,
      run: (context, args) =>
        args.has('command')
          ? runInShell(context, args.values('command').concat(args.operands))
          : context.spawn([literal('node'), ...args.operands]),
    }),
  },
};
