import type { Interpreter, OtherLanguage } from '../core/trace';
import { derived, literal, UNKNOWN, type Value } from '../core/value';
import { expandHome } from './paths';

interface Vocabulary {
  removesTree: RegExp;
  removes: RegExp;
  spawns: RegExp;
  /** The environment as a whole. */
  environment?: RegExp;
}

// Sigils are excluded so that a variable such as `$system` is not taken for a call.
const VOCABULARIES: Record<OtherLanguage, Vocabulary> = {
  perl: {
    removesTree: /\b(rmtree|remove_tree)\b/,
    removes: /(?<![$@%])\b(unlink|truncate|rename)\b/,
    spawns: /(?<![$@%])\b(system|exec|qx|readpipe|open[23]|syscall|eval(?!\s*\{))\b|`/,
    environment: /(?<!keys )%ENV\b|\$ENV\{\$/,
  },
  ruby: {
    removesTree: /\b(rm_rf?|rmtree|remove_(dir|entry(_secure)?))\b/,
    removes: /\b(File\s*(\.|::)\s*(delete|truncate|rename)|FileUtils\s*(\.|::)\s*(rm|remove|mv|move)|unlink|rm_f)\b/,
    spawns: /(?<![$@])\b(system|exec|spawn|popen\w*|Open3|eval)\b|`|%x\W/,
    environment:
      /\bENV\b(?!\s*\[|\.(fetch|key|include|has_key))|\b(?:pp?|puts)[ (]+Dotenv\.(?:parse|load)\b(?![^;\n]*\.keys)/,
  },
  php: {
    removesTree: /\bdeleteDirectory\s*\(/i,
    removes: /\b(unlink|rename)\b/i,
    spawns: /(?<![$>])\b(system|exec|shell_exec|passthru|popen|proc_open|pcntl_exec|eval)\s*\(|`/i,
    environment: /\bgetenv\(\s*\)|\$_ENV\b(?!\[)/,
  },
  lua: { removesTree: /\brmtree\b/, removes: /\bos\.(remove|rename)\b/, spawns: /\b(os\.execute|io\.popen)\b/ },
  r: {
    removesTree: /\bdir_delete\b/,
    removes: /\b(unlink|file\.remove|file_delete|file\.rename)\b/,
    spawns: /\b(system2?|shell|pipe)\s*\(/,
    environment: /\bSys\.getenv\(\s*\)/,
  },
  other: {
    removesTree: /\b(rmtree|rm_rf|RemoveAll|remove_dir_all|deleteRecursively|deleteDir)\b/,
    removes: /\b(unlink|rm|remove_?[fF]ile|removeItem|os\.Remove|[fF]iles?[. ]delete|delete (file|folder))\b/,
    spawns: /\b(system|exec|execute|spawn|popen|ProcessBuilder|do shell script|System\.cmd|run\(`)/,
  },
};

/** `puts ENV['X']`, `print $ENV{X}` or `echo getenv('X')`. */
const PRINTED_VARIABLE =
  /\b(?:puts|p|pp|print|say|echo|cat)[\s(]{1,4}(?:\$?_?ENV(?:\.fetch)?|(?:os\.|Sys\.)?getenv)[[({]['"]?(\w+)['"]?[\])}](?![\s)]{0,4}[.?=!])/g;
/** Quoted texts, and comments, whose apostrophes quote nothing. An unclosed text runs to the end. */
const QUOTED = /"((?:[^"\\]|\\[^])*)"?|'((?:[^'\\]|\\[^])*)'?|^[ \t]*(?:#|\/\/ |-- ).*/gm;
/** Leading substitutions that run no code, as in `perl -pe 's/a/b/g; s{c}{d}'`. */
const SUBSTITUTION =
  /\s*(?:s|tr|y)(?:([/|#!,])(?:(?:(?!\1)[^\\]|\\[^])*\1){2}|(?:\{(?:[^\\{}]|\\[^])*\}){2})[a-df-z]*\s*(?:;|$)/gy;
/** A pattern to match lines against, as in `print if /a/`. */
const MATCH = /(?<=(?:^|\bif|\bunless|[=!]~) ?m?)\/(?:[^/\\\n]|\\.){1,200}\//g;
/** Code inside a quoted text. */
const INTERPOLATED_CODE = /[#@$]\{[[\\(\s]|#\{|\(\?\??\{/;

/** Judges a language that has no grammar here by its words: what deletes or starts a program is unknown. */
export function runWithoutGrammar(language: OtherLanguage): Interpreter {
  const { removesTree, removes, spawns, environment } = VOCABULARIES[language];
  return (context, script, args) => {
    const { files } = context;
    const source =
      language === 'perl' && !INTERPOLATED_CODE.test(script.text)
        ? script.text.replace(SUBSTITUTION, '').replace(MATCH, '')
        : script.text;
    const used: Value[] = args.slice(1).map((argument) => files.mention(argument));
    const code = source.replace(QUOTED, (whole, double: string | undefined, single: string | undefined, at: number) => {
      const text = double ?? single;
      if (text === undefined) return '';
      const before = source.slice(Math.max(0, at - 60), at).replace(/File\.expand_path\($/, '');
      const name = expandHome(context, literal(text.replace(/^\s*\+?[<>]+\s*/, '').replace(/^\$ENV\{HOME\}/, '~')));
      const access = accessOf(before, text, source.slice(at + whole.length, at + whole.length + 8));
      context.trace.spend(10);
      if (access === 'write') files.write(name, derived());
      else if (access === 'append') files.append(name, derived());
      else used.push(access === 'read' ? files.read(name) : files.mention(name));
      const isClosed = whole.length === text.length + 2;
      return isClosed && !INTERPOLATED_CODE.test(text) ? '""' : whole;
    });
    if (removesTree.test(code)) context.unknown('recursiveDelete');
    else if (removes.test(code)) context.unknown('delete');
    if (spawns.test(code) || code.includes(UNKNOWN)) context.unknown('command');
    if (environment?.test(code)) context.report({ kind: 'environment' });
    for (const [, name = ''] of source.matchAll(PRINTED_VARIABLE)) used.push(context.variable(name));
    return derived(context.stdin, { text: '', origins: used.flatMap(({ origins }) => origins) });
  };
}

/** What the words around a quoted text say is done to the file of that name. */
function accessOf(before: string, text: string, after: string): 'read' | 'write' | 'append' | undefined {
  if (/^\s*\+?[<>]+(:|$)/.test(text)) return undefined;
  const opens = /\b(f?open|File\.new)\b[^;]*$/.test(before);
  const perlMode = opens ? (/^\s*(>>?)/.exec(text) ?? /['"](>>?)[^'"]*['"]\s*,\s*$/.exec(before))?.[1] : undefined;
  if (perlMode) return perlMode === '>' ? 'write' : 'append';
  if (/\b(File\.(bin)?write|IO\.write|file_put_contents)[\s(]*$/.test(before)) return 'write';
  if (/\b(f?open|File\.new)[\s(]*$/.test(before))
    return /^\s*,\s*['"]w/.test(after) ? 'write' : /^\s*,\s*['"]a/.test(after) ? 'append' : 'read';
  const reads = /\b((bin)?read|read[lL]ines|foreach|file_get_contents|readfile|read_file|slurp|lines)[\s(]*$/.test(
    before,
  );
  return reads || (opens && (/^\s*</.test(text) || /['"]<[^'"]*['"]\s*,\s*$/.test(before))) ? 'read' : undefined;
}
