import { isInProjectScript } from '../core/cause';
import type { Context } from '../core/context';
import { consumed } from '../core/secret-flow';
import { concat, derived, hasOrigin, type Value } from '../core/value';
import { contactUrls } from './urls';

/** Options that programs agree on, whose file is loaded or left out and never shown. */
const NAMES_ONLY = new RegExp(
  `^--?(${[
    '(dot)?env-?(file|path)',
    'secret-file',
    '(ssl-|tls-?|client-)?(ca-?)?cert(ificate)?-?(file)?',
    '(ssl-|tls-?|client-|private-)(key|ca)-?(file)?',
    'key-?file',
    'identity(-file)?',
    'kubeconfig',
    '(exclude|ignore)(-pattern|-path|-dir)?',
  ].join('|')})(=|$)`,
  'i',
);

/** The words, less the options that only name a file and their values. */
function withoutNamedFiles(words: readonly Value[]): Value[] {
  return words.filter(
    ({ text }, index) => !NAMES_ONLY.test(text) && NAMES_ONLY.exec(words[index - 1]?.text ?? '')?.at(-1) !== '',
  );
}

/** A program without an entry may use the files and addresses it is given, and print what it reads, but no secret. */
export function runUnlisted(context: Context, words: readonly Value[]): Value {
  const { files } = context;
  contactUrls(context, words);
  const used = concat(withoutNamedFiles(words).flatMap((word) => [word, files.mention(word)]));
  // That it prints what it is given is only possible, which is not enough in a project's script.
  return isInProjectScript(context.state) && !hasOrigin(context.stdin, 'download')
    ? derived()
    : consumed(derived(context.stdin, used));
}
