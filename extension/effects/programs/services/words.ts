import { unescape } from 'node:querystring';
import { baseName, join } from '../../../common/paths';
import type { Context } from '../../context';
import type { Arguments } from '../options';
import { program, type Program } from '../program';
import { concat, derived, EMPTY, literal, UNKNOWN, type Value, withText } from '../../value';
import { signedIn } from '../urls';

const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'HTTPS_PROXY', 'all_proxy', 'ALL_PROXY'];

const OPERAND_COST = 30;

/** What comes before and after the first `separator`. Without one, the second part is undefined. */
export function splitOnce(word: Value, separator: string): [Value, Value | undefined] {
  const index = word.text.indexOf(separator);
  if (index < 0) return [word, undefined];
  return [withText(word, word.text.slice(0, index)), withText(word, word.text.slice(index + separator.length))];
}

export function isUrl({ text }: Value): boolean {
  return /^[a-z][a-z\d+.-]*:\/\//i.test(text);
}

/** Whether a word is a URL or `[user@]host:path`, as scp, rsync and git tell them from local names. */
export function isRemoteName(word: Value): boolean {
  return !word.text.startsWith('file://') && /^[^/\\:]{2,}:/.test(word.text);
}

/** The data that is sent when a file is named for upload. `-` is standard input. */
export function upload(context: Context, name: Value): Value {
  if (/^(-|\/dev\/stdin)$/.test(name.text)) return context.stdin;
  return context.files.isFolder(name) ? context.files.pack(name) : context.files.read(name);
}

/** Saves data under a name, and returns what is printed instead if the name is `-`. */
export function save(context: Context, name: Value, content: Value): Value {
  if (/^(-|\/dev\/stdout|\/dev\/fd\/1)$/.test(name.text)) return content;
  context.files.write(name, content);
  return EMPTY;
}

/** Follows words that a program joins and hands to a shell. */
export function runInShell(context: Context, words: readonly Value[]): Value {
  return words.length === 0 ? derived() : context.interpret('bash', concat(words, ' '));
}

/** Requests a URL, which may name a local file. */
export function fetchUrl(context: Context, url: Value, request?: Parameters<Context['connect']>[1]): Value {
  const path = /^file:(?:\/\/(?:localhost)?)?([^?#]*)/i.exec(url.text)?.[1];
  if (path !== undefined) return context.files.read(literal(unescape(path)));
  for (const proxy of PROXY_VARIABLES.map(context.state.variables)) if (proxy?.text) context.connect(proxy, request);
  return context.connect(signedIn(url), request);
}

/** The name under which a download is saved unless another is given. */
export function nameInUrl({ text }: Value): Value {
  const [location = ''] = text.replace(/^\w+:\/\//, '').split(/[?#]/, 1);
  const isSite = !location.includes(UNKNOWN) && (!location.includes('/') || location.endsWith('/'));
  return literal(isSite ? 'index.html' : baseName(location));
}

/** A program that prints what it computes, or saves it in the file after one of the `output` options. */
export function printsOrSaves(output: string, other = ''): Program {
  return program({
    options: { output, other },
    run: (context, args) => save(context, args.value('output') ?? literal('-'), derived()),
  });
}

/** Counts the work of `count` operands, to each of which every option applies. */
export function spendOnOptions({ trace }: Context, { options }: Arguments, count: number): void {
  trace.spend(count * options.reduce((steps, { value }) => steps + 10 + value.text.length / 64, OPERAND_COST));
}

/** The context after options that each change the folder, such as `git -C`. */
export function inFolders(context: Context, names: readonly Value[]): Context {
  context.trace.spend(names.length ** 2);
  return names.reduce((inner, name) => (name.text === '' ? inner : inner.inFolder(name)), context);
}

/** A subcommand that prints a secret from a file in the home folder. */
export function showsSignIn(file: string): Program {
  return ({ files, trace }) => {
    files.record('mention', literal(join(trace.environment.home, file)));
    return derived();
  };
}
