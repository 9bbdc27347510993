import { baseName, isWithin } from '../../common/paths';
import type { Context } from '../core/context';
import { authorOf } from '../core/script-file';
import type { SourceLanguage } from '../core/trace';
import { concat, EMPTY, hasOrigin, UNKNOWN, type Value } from '../core/value';
import { commonHazards } from '../core/hazard';
import { entriesFor } from './entries';
import { afterFilter } from './filtered-output';
import type { Program } from './program';
import { judgeUnlistedCommand } from './services/unlisted-commands';
import { noteTypedCommands } from './typed-commands';
import { languageOfShebang } from './shebang';
import { runUnlisted } from './unlisted';

const PLAIN_NAME = /^[a-z\d_-]+$/;

/** System programs' names that projects also give to scripts of their own, such as `./install`. */
const GENERIC_NAMES = new Set('install init format reboot shutdown halt sync link patch split watch script'.split(' '));

/** Follows one program. */
export function spawn(outer: Context, argv: readonly Value[]): Value {
  const command = argv[0];
  const words = argv.slice(1);
  if (!command || command.text === '') return EMPTY;
  const name = programName(command.text, outer);
  const context = outer.running(argv.map(({ text }, index) => (index === 0 ? name : text))).deeper();
  if (name.includes(UNKNOWN)) {
    if (hasOrigin(command, 'download')) context.hazard(commonHazards.downloadAsCode);
    else context.unknown('command');
    return runUnlisted(context, words);
  }
  noteTypedCommands(context, name, words);
  const { own, alongside, secret } = entriesFor(name, context.trace.agents);
  for (const report of alongside) report(context, words);
  const entry = programAt(context, command, name, own);
  const isPath = /[/\\]/.test(command.text);
  const script = isPath ? context.files.script(command, 'script') : undefined;
  if (isPath && !script && !entry) context.trace.dispatch.judgeByName(context, command, words);
  if (!script && !entry && alongside.length === 0) judgeUnlistedCommand(context, name, words);
  if (!script) {
    const output = afterFilter(name, words, context.stdin, (entry ?? runUnlisted)(context, words));
    const printed = secret?.(context, words) ?? EMPTY;
    return printed === EMPTY ? output : concat([output, printed]);
  }
  const output = context.interpret(languageOf(command.text, script), script, argv);
  // A project's `./gradlew` or `./manage.py` is still the program of that name.
  return authorOf(script) === 'session' ? output : concat([output, (entry ?? runUnlisted)(context, words)]);
}

/** A path may lead to a project's script that shares a program's name, or to a copy of a program under another name. */
function programAt(context: Context, command: Value, name: string, own: Program | undefined): Program | undefined {
  const original = command.text.includes('/') ? context.files.locate(command)?.entry?.backing : undefined;
  if (original === undefined) return own;
  const { workspace, environment, agents } = context.trace;
  if (GENERIC_NAMES.has(name) && isWithin(original, workspace, environment.platform)) return undefined;
  return own ?? entriesFor(programName(original, context), agents).own;
}

function programName(command: string, { trace, state }: Context): string {
  if (PLAIN_NAME.test(command)) return command;
  const name = baseName(state.windowsPaths ? command.replaceAll('\\', '/') : command);
  const ignoresCase = state.windowsPaths || trace.environment.platform === 'darwin';
  return (ignoresCase ? name.toLowerCase() : name).replace(/\.(exe|cmd)$/i, '');
}

function languageOf(name: string, script: Value): SourceLanguage {
  const named = languageOfShebang(script.text);
  if (named) return named;
  if (/\.ps1$/i.test(name)) return 'powershell';
  return /\.(bat|cmd)$/i.test(name) ? 'cmd' : 'bash';
}
