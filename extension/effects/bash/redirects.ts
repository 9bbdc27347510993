import type { Redirect, Redirection } from 'unbash';
import { parentOf } from '../../common/paths';
import { concat, derived, EMPTY, literal, type Value, withText } from '../core/value';
import { expandHereDocument, expandValue, expandWord } from './expansion/words';
import { join, type Outcome } from './state';
import type { Step } from './step';
import { Input, openForReading, openForWriting, type Stream } from './streams';
import { assign } from './variables';

/** The streams that redirections replaced, by descriptor. */
export type Replaced = Map<number, Stream | undefined>;

const STANDARD_STREAMS = ['/dev/stdin', '/dev/stdout', '/dev/stderr'];
const FIRST_FREE_DESCRIPTOR = 10;

/** Follows something with redirections in place. It may clear `replaced` to make them last, as `exec` does. */
export function withRedirects(
  step: Step,
  redirects: readonly Redirection[],
  follow: (replaced: Replaced) => Outcome,
): Outcome {
  const { descriptors } = step.scope.process;
  const replaced: Replaced = new Map();
  for (const redirect of redirects) {
    const stream = open(step, redirect);
    for (const descriptor of descriptorsOf(step, redirect)) {
      const lasts = redirect.descriptor?.type === 'FileDescriptorVariable';
      if (!lasts && !replaced.has(descriptor)) replaced.set(descriptor, descriptors.get(descriptor));
      descriptors.set(descriptor, stream);
    }
  }
  const { state } = step;
  const { ok, failed } = follow(replaced);
  for (const [descriptor, stream] of replaced) {
    if (stream) descriptors.set(descriptor, stream);
    else descriptors.delete(descriptor);
  }
  // A command whose file cannot be opened fails without having run.
  return { ok, failed: step.mayFailToOpen ? join(failed, state) : failed };
}

/** What reading a name gives, be it a file or one of the shell's descriptors. */
export function readInput(step: Step, name: Value): Value {
  return namedStream(step, name)?.input?.rest ?? step.context.files.read(name);
}

function descriptorsOf(step: Step, redirect: Redirection): number[] {
  const { descriptor, operator } = redirect;
  if (descriptor?.type === 'FileDescriptor') return [descriptor.value];
  if (descriptor) {
    const free = FIRST_FREE_DESCRIPTOR + step.context.trace.nextSerial();
    assign(step, { name: descriptor.name }, literal(String(free)));
    return [free];
  }
  if (operator[0] === '<') return [0];
  const isBoth = operator[0] === '&' || (operator === '>&' && !/^["$\d-]/.test(redirect.target?.text ?? ''));
  return isBoth ? [1, 2] : [1];
}

function open(step: Step, redirect: Redirection): Stream {
  if (redirect.type === 'HereDoc') return { input: new Input(expandHereDocument(step, redirect)) };
  if (!redirect.target) return {};
  if (redirect.type === 'HereString') {
    const value = expandValue(step, redirect.target);
    return { input: new Input(withText(value, `${value.text}\n`)) };
  }
  // Bash refuses a target that expands to several words, but zsh opens them all.
  const streams = expandWord(step, redirect.target).map((name) => openName(step, redirect, name));
  return streams.at(-1) ?? {};
}

export function namedStream(step: Step, { text }: Value): Stream | undefined {
  const number = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(text)?.[1] ?? STANDARD_STREAMS.indexOf(text);
  return step.scope.process.descriptors.get(Number(number));
}

function canOpen({ context: { files } }: Step, name: Value, operator: string): boolean {
  if (name.text === '/dev/null') return true;
  const location = files.locate(name);
  if (location?.entry) return location.entry.type !== 'directory';
  return location !== undefined && operator !== '<' && files.isFolder(literal(parentOf(location.path)));
}

function openName(step: Step, { operator }: Redirect, name: Value): Stream {
  const { descriptors } = step.scope.process;
  if (operator.endsWith('&')) {
    if (name.text === '-') return {};
    const isNumber = /^[\d\uFFFE]+-?$/.test(name.text);
    // An earlier call, or the shell's parent, may have opened a descriptor that is not known here.
    const errors = descriptors.get(2);
    const inherited: Stream = { input: new Input(derived()), write: (data) => errors?.write?.(data) };
    if (isNumber || operator === '<&') return descriptors.get(parseInt(name.text)) ?? inherited;
  }
  const existing = name.text === '/dev/tty' ? descriptors.get(2) : namedStream(step, name);
  const { context } = step;
  if (/^&?>[|&]?$/.test(operator) && name.text !== '/dev/tty') existing?.truncate?.(context);
  if (existing) return existing;
  if (!canOpen(step, name, operator)) step.mayFailToOpen = true;
  if (operator === '<') return openForReading(context, name);
  if (operator !== '<>') return openForWriting(context, name, { appends: operator.endsWith('>>') });
  // Opening for both loses nothing yet; writing then replaces the file's start.
  const input = new Input(context.files.read(name));
  let written = EMPTY;
  return { input, write: (data) => context.files.write(name, (written = concat([written, data]))) };
}
