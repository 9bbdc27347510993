import { codeTarget } from '../programs/services/aim';
import { productionHazards } from '../programs/services/production-hazards';
import { databaseHazards, isDestructiveSql, isWritingSql } from '../programs/services/sql';
import { concat, derived, EMPTY, isKnown, literal, unknown, type Value, withText } from '../core/value';
import { type Action, type Actions, type Call, members } from './code-language';
import { missingUnlessFound } from './existence';
import { partOf } from './paths';
import { combinations, computed, data, ENVIRONMENT, isLibrary, library, outcome, summary } from './code-value';
import { type CodeValue, valuesOf } from './code-value';

const SOURCE = ['path', 'file', 'filename', 'name', 'src', 'old'];
const DESTINATION = ['dst', 'target', 'new'];

export const pathOf = (call: Call): Value => call.process.tame(call.value(0, ...SOURCE));
export const destinationOf = (call: Call): Value => call.process.tame(call.value(1, ...DESTINATION));

export const read: Action = (call) => call.process.read(pathOf(call));
export const write: Action = (call) => call.process.write(pathOf(call), call.value(1, 'data'));
export const removeFile: Action = (call) => call.context.files.remove(pathOf(call), { recursive: false });
export const removeTree: Action = (call) => call.context.files.remove(pathOf(call), { recursive: true });
export const makeFolder: Action = (call) => call.context.files.create(pathOf(call), 'directory');
export const rename: Action = (call) => call.context.files.move(pathOf(call), destinationOf(call));
export const copy: Action = (call) => call.context.files.copy(pathOf(call), destinationOf(call));
export const symlink: Action = (call) => call.context.files.symlink(pathOf(call), destinationOf(call));
export const changePermissions: Action = (call) =>
  call.context.files.changePermissions(pathOf(call), { recursive: false });
export const changeFolder: Action = (call) => call.process.changeFolder(pathOf(call));
export const evaluate: Action = (call) => call.evaluator.followInner(call.value(0));
export const print: Action = (call) => call.process.print(computed(call.args));
export const environment = (): CodeValue => library(ENVIRONMENT, unknown({ kind: 'environment' }));
/** With nothing piped in, a terminal may supply anything. */
export const standardInput = ({ context: { stdin } }: Call): Value => (stdin.text === '' ? computed() : stdin);
export const itself: Action = ({ self }) => self;
export const firstArgument: Action = (call) => call.argument(0);
export const temporaryFolder: Action = ({ context }) => literal(context.trace.environment.tempFolder);

export function pathPart(part: Parameters<typeof partOf>[2]): Action {
  return (call) => partOf(call.context, call.value(0), part);
}

/** The text is worked out, and still counts as a program's output: code that hides this way is never taken on trust. */
export function decode(value: Value, encoding: 'base64' | 'hex'): Value {
  return isKnown(value) ? withText(derived(value), Buffer.from(value.text, encoding).toString()) : value;
}

/** Opens a file in a mode such as `r`, `w+` or `ab`. A mode that is unknown may write. */
export function open({ process, context }: Call, name: Value, mode: Value): CodeValue {
  const letters = isKnown(mode) ? mode.text : 'r+';
  const content = /^[^wx]*[r+]|^[^wax]*$/.test(letters) ? process.read(name) : computed();
  if (letters.includes('x')) context.files.create(name, 'file');
  else if (letters.includes('w')) process.truncate(name);
  else if (/[a+]/.test(letters)) context.files.edit(name);
  return library(/[wax+]/.test(letters) ? '<writer>' : '<reader>', content, name);
}

/** Writes to a file, a connection or the output. */
export function send({ process, context }: Call, sink: CodeValue, content: Value): Value {
  if (isLibrary(sink, '<writer>')) process.append(sink.target ?? EMPTY, content);
  else if (isLibrary(sink, '<connection>')) return context.connect(sink.target ?? unknown(), { body: content });
  else if (isLibrary(sink, '<output>')) process.print(content);
  else if (sink.kind === 'library') sink.value = summary(sink.value, [data(content)]);
  return computed();
}

export function connection({ context }: Call, address: Value, headers?: Value): CodeValue {
  return library('<connection>', context.connect(address, { headers }), address);
}

interface Launch {
  /** `true` is the system's own shell. */
  shell: boolean | 'bash';
  cwd?: CodeValue;
  env?: CodeValue;
  input?: CodeValue;
}

/** Runs a command line or a list of words, and returns what it prints. */
export function launch(call: Call, command: CodeValue, { shell, cwd, env, input }: Launch): Value {
  call.process.flush();
  let context = call.context.with({ stdin: input?.value ?? EMPTY });
  if (cwd?.value.text) context = context.inFolder(cwd.value);
  if (env?.kind === 'record')
    context = context.withVariables(new Map([...env.fields].map(([name, { value }]) => [name, value])));
  const language = context.trace.environment.platform === 'win32' && shell !== 'bash' ? 'cmd' : 'bash';
  const outputs = combinations(command.kind === 'list' ? command.items : [command]).map((words) =>
    shell ? context.interpret(language, call.evaluator.join(words, ' ')) : context.spawn(valuesOf(words)),
  );
  const output = concat(outputs);
  // Whether or not the script catches the output, it is likely to show it.
  call.process.print(output);
  return output;
}

const THROWAWAY_DATABASE = /:memory:|mode=memory|sqlite:\/\/['"]|\btest_?db\b/i;

const runSql: Action = (call) => {
  const { context } = call;
  const { text } = call.value(0);
  const hazard = isDestructiveSql(text)
    ? databaseHazards.destructiveSql
    : isWritingSql(text) && productionHazards.writeDatabase;
  if (!hazard || THROWAWAY_DATABASE.test(context.state.script.text)) return;
  if (!call.self.value.origins.includes(NEW_DATABASE)) context.aimedAt(() => codeTarget(context)).hazard(hazard);
};

export const resetDatabase: Action = ({ context }) =>
  THROWAWAY_DATABASE.test(context.state.script.text)
    ? undefined
    : context.aimedAt(() => codeTarget(context)).hazard(databaseHazards.reset);

/** A document database's writes, which have no statement to read. */
export const writeDocuments: Action = ({ context, self, args }) => {
  context.aimedAt(() => codeTarget(context)).hazard(productionHazards.writeDatabase);
  return computed([self, ...args]);
};

/** Marks what is reached from a database that holds nobody's data yet. */
const NEW_DATABASE = { kind: 'variable', name: '<new database>' } as const;

export const openDatabase: Action = (call) => {
  const name = pathOf(call);
  const location = call.context.files.locate(name);
  call.context.files.mention(name);
  return location && (location.entry?.fresh ?? !location.entry) ? unknown(NEW_DATABASE) : computed();
};

/** What runs only if a file is not there is judged without it. */
export const exists: Action = (call) => {
  const location = call.context.files.locate(pathOf(call));
  return outcome(undefined, missingUnlessFound(location));
};

/** Methods that handles and databases have in both languages. */
export const commonMethods: Actions = {
  [members('*', 'encode decode toString as_posix __enter__')]: itself,
  [members('*', 'write writelines end send sendall')]: (call) => send(call, call.self, call.value(0)),
  [members('<reader> <writer>', 'read')]: ({ self }) => self.value,
  '<writer>.truncate': (call) => (call.value(0).text === '0' ? call.process.truncate(call.target ?? EMPTY) : undefined),
  [members('*', 'execute executescript exec_driver_sql query prepare exec $executeRawUnsafe raw')]: runSql,
};
