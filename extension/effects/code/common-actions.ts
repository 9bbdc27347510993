import { isDestructiveSql, databaseHazards } from '../programs/services/sql';
import { concat, derived, EMPTY, isKnown, literal, unknown, type Value, withText } from '../value';
import { type Action, type Actions, type Call, members } from './language';
import { contains } from './operators';
import { partOf } from './paths';
import { combinations, computed, data, ENVIRONMENT, fieldOf, isLibrary, itemsOf, knownText, library } from './things';
import { list, NONE, oneOf, outcome, SOME_VARIABLE_NAME, string, summary, type Thing, valuesOf } from './things';

const SOURCE = ['path', 'file', 'filename', 'name', 'src', 'old'];
const DESTINATION = ['dst', 'target', 'new'];
const MAX_REPLACED_LENGTH = 4096;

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
export const environment = (): Thing => library(ENVIRONMENT, unknown({ kind: 'environment' }));
/** With nothing piped in, a terminal may supply anything. */
export const standardInput = ({ context: { stdin } }: Call): Value => (stdin.text === '' ? computed() : stdin);
export const itself: Action = ({ self }) => self;
export const firstArgument: Action = (call) => call.thing(0);
export const temporaryFolder: Action = ({ context }) => literal(context.trace.environment.tempFolder);

export function pathPart(part: Parameters<typeof partOf>[2]): Action {
  return (call) => partOf(call.context, call.value(0), part);
}

/** The text is worked out, and still counts as a program's output: code that hides this way is never taken on trust. */
export function decode(value: Value, encoding: 'base64' | 'hex'): Value {
  return isKnown(value) ? withText(derived(value), Buffer.from(value.text, encoding).toString()) : value;
}

/** Opens a file in a mode such as `r`, `w+` or `ab`. A mode that is unknown may write. */
export function open({ process, context }: Call, name: Value, mode: Value): Thing {
  const letters = isKnown(mode) ? mode.text : 'r+';
  const content = /^[^wx]*[r+]|^[^wax]*$/.test(letters) ? process.read(name) : computed();
  if (letters.includes('x')) context.files.create(name, 'file');
  else if (letters.includes('w')) process.truncate(name);
  else if (/[a+]/.test(letters)) context.files.edit(name);
  return library(/[wax+]/.test(letters) ? '<writer>' : '<reader>', content, name);
}

/** Writes to a file, a connection or the output. */
export function send({ process, context }: Call, sink: Thing, content: Value): Value {
  if (isLibrary(sink, '<writer>')) process.append(sink.target ?? EMPTY, content);
  else if (isLibrary(sink, '<connection>')) return context.connect(sink.target ?? unknown(), { body: content });
  else if (isLibrary(sink, '<output>')) process.print(content);
  else if (sink.kind === 'library') sink.value = summary(sink.value, [data(content)]);
  return computed();
}

export function connection({ context }: Call, address: Value, headers?: Value): Thing {
  return library('<connection>', context.connect(address, { headers }), address);
}

interface Launch {
  shell: boolean;
  cwd?: Thing;
  env?: Thing;
  input?: Thing;
}

/** Runs a command line or a list of words, and returns what it prints. */
export function launch(call: Call, command: Thing, { shell, cwd, env, input }: Launch): Value {
  call.process.flush();
  let context = call.context.with({ stdin: input?.value ?? EMPTY });
  if (cwd?.value.text) context = context.inFolder(cwd.value);
  if (env?.kind === 'record')
    context = context.withVariables(new Map([...env.fields].map(([name, { value }]) => [name, value])));
  const language = context.trace.environment.platform === 'win32' ? 'cmd' : 'bash';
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
  const isDestructive = isDestructiveSql(call.value(0).text);
  if (!isDestructive || THROWAWAY_DATABASE.test(context.state.script.text)) return;
  if (!call.self.value.origins.includes(NEW_DATABASE)) context.hazard(databaseHazards.destructiveSql);
};

export const resetDatabase: Action = ({ context }) => context.hazard(databaseHazards.reset);

/** Marks what is reached from a database that holds nobody's data yet. */
const NEW_DATABASE = { kind: 'variable', name: '<new database>' } as const;

export const openDatabase: Action = (call) => {
  const name = pathOf(call);
  const location = call.context.files.locate(name);
  call.context.files.mention(name);
  return location && (location.entry?.fresh ?? !location.entry) ? unknown(NEW_DATABASE) : computed();
};

/** A method that computes one text from known texts. */
function onText(compute: (text: string, args: string[]) => Thing): Action {
  return ({ self, args }) => {
    const text = self.kind === 'data' ? knownText(self) : undefined;
    const isSimple = text !== undefined && text.length < MAX_REPLACED_LENGTH && self.value.origins.length === 0;
    if (isSimple && args.every(({ value }) => isKnown(value) && value.text.length < 256))
      return compute(
        text,
        args.map(({ value }) => value.text),
      );
    return undefined;
  };
}

function affixTest(has: (text: string, affix: string) => boolean): Action {
  return (call) => {
    const text = knownText(call.self);
    const affixes = (call.thing(0).kind === 'list' ? itemsOf(call.thing(0)) : [call.thing(0)]).map(knownText);
    if (text === undefined || affixes.includes(undefined)) return outcome(undefined);
    return outcome(affixes.some((affix = '') => has(text, affix)));
  };
}

function add({ self, context }: Call, items: readonly Thing[]): Thing {
  context.trace.spend(items.length);
  if (self.kind === 'list') for (const item of [...items]) self.items.push(item);
  if (self.kind === 'list' || self.kind === 'record') self.value = summary(self.value, items);
  return NONE;
}

export const entriesOf: Action = (call) => {
  const thing = call.thing(0);
  if (isLibrary(thing, ENVIRONMENT)) return list([list([SOME_VARIABLE_NAME, data(thing.value)])]);
  if (thing.kind === 'record' && thing.fields.size > 0)
    return list([...thing.fields].map(([key, field]) => list([string(key), field])));
  return computed([thing]);
};

export const keysOf: Action = (call) => (call.thing(0).kind === 'list' ? computed() : list(itemsOf(call.thing(0))));

export const fieldsOf: Action = (call) => {
  const thing = call.thing(0);
  return thing.kind === 'record' && thing.fields.size > 0 ? list([...thing.fields.values()]) : computed([thing]);
};

export function mapItems({ evaluator }: Call, source: Thing, callback: Thing): Thing {
  return evaluator.each(source, (item) => [evaluator.calls.invoke(callback, [item])]);
}

export function filterItems({ evaluator }: Call, source: Thing, callback: Thing): Thing {
  return evaluator.each(source, (item) =>
    evaluator.decides(evaluator.calls.invoke(callback, [item])) === false ? [] : [item],
  );
}

/** Methods that texts, lists, handles and databases have in both languages. */
export const commonMethods: Actions = {
  [members('*', 'encode decode toString as_posix __enter__')]: itself,
  [members('*', 'strip trim rstrip trimEnd')]: onText((text, [characters]) =>
    characters ? data(computed()) : string(text.trim()),
  ),
  [members('*', 'lower toLowerCase')]: onText((text) => string(text.toLowerCase())),
  [members('*', 'replace replaceAll')]: onText((text, [old = '', replacement = '']) =>
    string(text.split(old).join(replacement)),
  ),
  '*.split': onText((text, [separator]) =>
    list((separator === undefined ? text.trim().split(/\s+/) : text.split(separator)).map(string)),
  ),
  [members('*', 'endswith endsWith')]: affixTest((text, affix) => text.endsWith(affix)),
  [members('*', 'startswith startsWith')]: affixTest((text, affix) => text.startsWith(affix)),
  '*.includes': (call) => outcome(contains(call.self, call.thing(0))),
  '*.slice': ({ self, args: [start, end] }) =>
    self.kind === 'list' && start && !end && isKnown(start.value)
      ? list(self.items.slice(Number(start.value.text)), self.isListing)
      : undefined,
  [members('*', 'append push add insert unshift')]: (call) => add(call, call.args),
  '*.extend': (call) => add(call, itemsOf(call.thing(0))),
  '*.get': (call) => fieldOf(call.self, call.value(0).text),
  [members('*', 'pop shift')]: ({ self }) =>
    self.kind === 'list' && self.items.length > 0 ? oneOf(self.items.slice(0, 16)) : undefined,
  [members('*', 'write writelines end send sendall')]: (call) => send(call, call.self, call.value(0)),
  [members('<reader> <writer>', 'read')]: ({ self }) => self.value,
  [members('*', 'execute executescript exec_driver_sql query prepare exec $executeRawUnsafe raw')]: runSql,
};
