import type { Context } from '../../core/context';
import type { SourceLanguage } from '../../core/trace';
import { concat, EMPTY, isKnown, literal, type Value, withText } from '../../core/value';
import { runInShell } from '../invocation';
import { type Family, program } from '../program';
import { OUTPUT } from './streams';

/** Runs the script file that is the first operand; standard input if there is none, or for `-`. */
export function runScript(context: Context, language: SourceLanguage, operands: readonly Value[]): Value {
  const [name, ...args] = operands;
  if (name && !/^(-|\/dev\/stdin)$/.test(name.text)) return context.interpretFile(language, name, args);
  if (context.stdin.text === '') return EMPTY;
  return context.with({ stdin: EMPTY }).interpret(language, context.stdin, [literal('-'), ...args]);
}

const posixShell = program({
  options: {
    command: '-c',
    attached: '--command=',
    stdin: '-s',
    check: '-n --no-execute',
    flags: '-a -e -f -i -l -m -u -v -x -E --login --noprofile --norc --posix',
    valued: '-o= -O= --rcfile= --init-file=',
  },
  stopAtOperand: true,
  exactNames: true,
  run(context, args) {
    if (args.has('check')) return EMPTY;
    const [script = EMPTY, ...rest] = args.operands;
    if (args.has('attached')) return runInShell(context, args.values('attached'));
    if (args.has('command')) return context.interpret('bash', script, rest.length > 0 ? rest : [literal('sh')]);
    if (script.text === '-' && rest.length > 0) return runScript(context, 'bash', rest);
    return runScript(context, 'bash', args.has('stdin') ? [literal('-'), ...args.operands] : args.operands);
  },
});

/** PowerShell takes any unambiguous beginning of a parameter's name, and some short forms. */
const POWERSHELL_PARAMETERS = {
  command: /^(c|com(m(a(nd?)?)?)?|co|cwa|commandwithargs)$/,
  file: /^f(i(le?)?)?$/,
  encoded: /^(e|ec|en[codema]*n?d?)$/,
  folder: /^(wd|wo\w*)$/,
  valued: /^(ep|ex\w*|w|wi\w*|o|of|ou\w*|if|inp\w*|config\w*|settings\w*|psconsolefile|custompipename)$/,
};

function decodeCommand(encoded: Value): Value {
  return isKnown(encoded) ? withText(encoded, Buffer.from(encoded.text, 'base64').toString('utf16le')) : encoded;
}

function runPowerShell(outer: Context, words: readonly Value[], bareOperand: 'command' | 'file'): Value {
  let context = outer;
  const run = (kind: 'command' | 'file', rest: readonly Value[]): Value =>
    kind === 'file' || rest.length === 0 || rest[0]?.text === '-'
      ? runScript(context, 'powershell', rest)
      : context.interpret('powershell', concat(rest, ' '));
  for (let index = 0; index < words.length; index++) {
    const name = /^(?:--?|\/)([a-z]+)$/.exec(words[index]?.text.toLowerCase() ?? '')?.[1];
    const next = words[index + 1] ?? EMPTY;
    if (name === undefined) return run(bareOperand, words.slice(index));
    if (POWERSHELL_PARAMETERS.command.test(name)) return run('command', words.slice(index + 1));
    if (POWERSHELL_PARAMETERS.file.test(name)) return run('file', words.slice(index + 1));
    if (POWERSHELL_PARAMETERS.encoded.test(name)) return run('command', [decodeCommand(next)]);
    if (POWERSHELL_PARAMETERS.folder.test(name)) context = context.inFolder(words[++index] ?? EMPTY);
    else if (POWERSHELL_PARAMETERS.valued.test(name) || /^v\w*$/.test(name)) index++;
  }
  return run('file', []);
}

/** Shells, started as programs. */
export const shells: Family = {
  programs: {
    'sh bash dash ash zsh ksh mksh rbash yash posh fish csh tcsh': (context, words) =>
      posixShell(
        context,
        // `+e` turns off what `-e` turns on. Which of the two it is does not matter here, but for `+n`.
        words.map((word) => (/^\+[a-mo-zO]+$/.test(word.text) ? literal(`-${word.text.slice(1)}`) : word)),
      ),
    pwsh: (context, words) => runPowerShell(context, words, 'file'),
    powershell: (context, words) => runPowerShell(context, words, 'command'),
    cmd(context, words) {
      const start = words.findIndex(({ text }) => /^\/{1,2}[ckr]/i.test(text));
      const switchWord = words[start];
      if (!switchWord) return words.length > 0 && context.stdin.text === '' ? OUTPUT : runScript(context, 'cmd', []);
      const attached = withText(switchWord, switchWord.text.replace(/^\/+./, ''));
      const rest = words.slice(start + 1);
      const quoted = rest.map((word) =>
        rest.length > 1 && /\s/.test(word.text) ? withText(word, `"${word.text}"`) : word,
      );
      return context.interpret('cmd', concat(attached.text === '' ? quoted : [attached, ...quoted], ' '));
    },
  },
};
