import { byNames } from '../../by-names';
import { concat, EMPTY, isKnown, literal, type Value } from '../../value';
import * as common from '../common-actions';
import { type Action, type Actions, type Call, type Language, members } from '../language';
import { absolute, currentFolder, homeFolder, joinAll, matches, matchesIn, partOf } from '../paths';
import { regexFor } from '../regex';
import { computed, data, ENVIRONMENT, fieldOf, itemsOf, library, list, NONE, outcome, record } from '../things';
import { SOME_NUMBER, type Thing, valuesOf } from '../things';
import { exportsOf, filesOf, isPath } from './imports';
import { javaScriptTranslations } from './translations';

/** An option in the object that is passed after the leading arguments. */
const option = (call: Call, name: string): Thing | undefined =>
  call.args.map((thing) => fieldOf(thing, name)).find(Boolean);
const isSet = (call: Call, name: string): boolean => Boolean(option(call, name)?.value.text);
const scriptPath = ({ context, process }: Call): Value => absolute(context, [process.args[0] ?? literal('[eval]')]);

const load: Action = (call) => {
  const name = call.value(0);
  if (!isKnown(name)) return call.context.unknown('command');
  if (/^https?:/.test(name.text)) return call.evaluator.followInner(call.context.connect(name));
  if (name.text.startsWith('data:')) return call.context.unknown('command');
  if (!isPath(name.text)) return call.evaluator.members.module(name.text.replace(/^(node|npm):/, ''));
  const file = name.text[0] === '/' ? name : joinAll([partOf(call.context, scriptPath(call), 'dir'), name]);
  if (name.text.endsWith('.json')) return call.process.read(file);
  return call.evaluator.modules.load(name.text) ?? call.context.interpretFile('javascript', file);
};

const remove: Action = (call) => {
  const options = call.thing(1);
  const mayRecurse =
    isSet(call, 'recursive') || (options.kind !== 'record' && options.kind !== 'function' && options !== NONE);
  return mayRecurse ? common.removeTree(call) : common.removeFile(call);
};

const append: Action = (call) => call.process.append(common.pathOf(call), call.value(1));
const writeFile: Action = (call) =>
  call.value(0).text === '1'
    ? call.process.print(call.value(1))
    : /^a|x/.test(option(call, 'flag')?.value.text ?? '')
      ? append(call)
      : common.write(call);

function launch(call: Call, command: Thing, shell: boolean): Value {
  return common.launch(call, command, {
    shell,
    cwd: option(call, 'cwd'),
    env: option(call, 'env'),
    input: option(call, 'input'),
  });
}

const spawn: Action = (call) => {
  const rest = option(call, 'args') ?? call.thing(1);
  const words = rest === NONE || rest.kind === 'record' || rest.kind === 'function' ? [] : itemsOf(rest);
  return launch(call, list([call.thing(0), ...words]), isSet(call, 'shell'));
};

/** A URL, or options with a host and a path. */
function addressOf(call: Call): Value {
  const first = call.thing(0);
  if (first.kind !== 'record') return first.value;
  const port = option(call, 'port');
  const host = option(call, 'url') ?? option(call, 'hostname') ?? option(call, 'host');
  return concat([
    host?.value ?? literal('localhost'),
    ...(port ? [literal(':'), port.value] : []),
    option(call, 'path')?.value ?? EMPTY,
  ]);
}

function request(bodyOf: (call: Call) => Thing | undefined): Action {
  return (call) =>
    call.context.connect(addressOf(call), { body: bodyOf(call)?.value, headers: option(call, 'headers')?.value });
}

const callSelf = ({ evaluator, self }: Call, args: readonly Thing[]): Thing => evaluator.calls.invoke(self, args);

const files: Actions = {
  'fs.readFile fs.readJson fs.readJSON Deno.readTextFile Deno.readFile': (call) =>
    call.value(0).text === '0' ? common.standardInput(call) : common.read(call),
  'fs.createReadStream': (call) => common.open(call, common.pathOf(call), literal('r')),
  'fs.createWriteStream': (call) =>
    common.open(call, common.pathOf(call), option(call, 'flags')?.value ?? literal('w')),
  'fs.open': (call) =>
    common.open(call, common.pathOf(call), call.thing(1).kind === 'function' ? EMPTY : call.value(1)),
  'fs.write': (call) => common.send(call, call.thing(0), call.value(1)),
  [`${members('fs', 'writeFile outputFile writeJson writeJSON outputJson')} Deno.writeTextFile Deno.writeFile Bun.write`]:
    writeFile,
  'fs.appendFile': append,
  'fs.truncate Deno.truncate': (call) => call.context.files.write(common.pathOf(call), EMPTY),
  'fs.unlink': common.removeFile,
  'fs.rm Deno.remove': remove,
  'fs.rmdir': (call) => (isSet(call, 'recursive') ? common.removeTree(call) : undefined),
  'fs.remove fs.emptyDir rimraf rimraf.rimraf rimraf.sync del del.delete del.deleteAsync': common.removeTree,
  'fs.mkdir fs.ensureDir Deno.mkdir': common.makeFolder,
  'fs.rename fs.move Deno.rename': common.rename,
  'fs.copyFile fs.cp fs.copy fs.link Deno.copyFile': common.copy,
  'fs.symlink Deno.symlink': common.symlink,
  'fs.chmod fs.chown Deno.chmod': common.changePermissions,
  'fs.mkdtemp': (call) =>
    call.process.createTemporary('directory', partOf(call.context, concat([call.value(0), literal('x')]), 'dir')),
  'Deno.makeTempDir': ({ process }) => process.createTemporary('directory'),
  'Deno.makeTempFile': ({ process }) => process.createTemporary('file'),
  'fs.readdir': (call) => {
    const names = matchesIn(call.context, call.value(0), '*').map((found) => data(partOf(call.context, found, 'base')));
    return list(isSet(call, 'withFileTypes') ? names.map((name) => record(new Map([['name', name]]))) : names, true);
  },
  'fs.glob glob glob.glob glob.sync fast-glob fast-glob.sync': (call) =>
    list(matches(call.context, call.value(0), { dot: isSet(call, 'dot') }).map(data), true),
  'Bun.file': (call) => library('<file>', call.value(0)),
  [members('<file>', 'text json bytes arrayBuffer stream')]: (call) => common.read(call.asFunction()),
  [members('<file>', 'delete unlink')]: (call) => common.removeFile(call.asFunction()),
  '<reader>.readFile': ({ self }) => self.value,
  '<writer>.writeFile': (call) => common.send(call, call.self, call.value(0)),
  '*.pipe': (call) => {
    common.send(call, call.thing(0), call.self.value);
    return call.thing(0);
  },
  [members('*', 'dropDatabase flushall flushAll flushdb flushDb')]: common.resetDatabase,
  'better-sqlite3 sqlite3.Database sqlite.Database': common.openDatabase,
};

const programs: Actions = {
  'require import process.getBuiltinModule module.require': load,
  'module.createRequire': () => library('require'),
  'eval vm.runInThisContext vm.runInNewContext vm.runInContext vm.Script': common.evaluate,
  'Function *.constructor': (call) => call.evaluator.followInner(call.value(call.args.length - 1)),
  'child_process.exec shelljs.exec execa.execaCommand Bun.$ bun.$ zx.$': (call) => launch(call, call.thing(0), true),
  'child_process.spawn child_process.execFile execa execa.execa Deno.Command': spawn,
  'Bun.spawn Deno.run': (call) => launch(call, option(call, 'cmd') ?? call.thing(0), false),
  'child_process.fork': (call) => call.context.interpretFile('javascript', call.value(0)),
  'process.chdir Deno.chdir': common.changeFolder,
};

const network: Actions = {
  [`fetch node-fetch undici.fetch undici.request axios got ${members('axios got', 'get delete head request')}`]:
    request((call) => option(call, 'body') ?? option(call, 'data') ?? option(call, 'json') ?? option(call, 'params')),
  [members('axios got', 'post put patch')]: request((call) => call.args[1]),
  [`${members('http https', 'get request')} WebSocket ws`]: (call) =>
    common.connection(call, addressOf(call), option(call, 'headers')?.value),
  [members('net tls', 'connect createConnection')]: (call) => {
    const host = call.thing(1).kind === 'data' && call.value(1).text ? call.value(1) : literal('localhost');
    return common.connection(
      call,
      call.thing(0).kind === 'record' ? addressOf(call) : concat([host, call.value(0)], ':'),
    );
  },
};

const helpers: Actions = {
  ...common.commonMethods,
  [members('console', 'log info warn error debug dir table')]: common.print,
  [`String JSON.stringify util.inspect path.normalize url.fileURLToPath url.pathToFileURL encodeURIComponent
    URLSearchParams`]: (call) => call.value(0),
  'util.promisify Promise.resolve Promise.all Array.from Object.freeze structuredClone Set': common.firstArgument,
  URL: (call) =>
    call.args.length > 1 && !call.value(0).text.includes('://')
      ? joinAll([
          call.value(1).text.includes('://') ? call.value(1) : partOf(call.context, call.value(1), 'dir'),
          call.value(0),
        ])
      : call.value(0),
  'Buffer.from': (call) => {
    const encoding = call.value(1).text;
    return encoding === 'base64' || encoding === 'hex' ? common.decode(call.value(0), encoding) : call.value(0);
  },
  RegExp: (call) =>
    library(
      '<pattern>',
      computed(call.args),
      concat([literal(call.value(1).text.includes('i') ? '(?i)' : ''), call.value(0)]),
    ),
  '<pattern>.exec': (call) => computed(call.args),
  '<pattern>.test': (call) =>
    outcome(
      call.target && regexFor(call.context.trace, call.target, call.value(0))?.matcher(call.value(0).text).find(),
    ),
  atob: (call) => common.decode(call.value(0), 'base64'),
  'Date.now Math.random Math.floor Number parseInt Boolean crypto.randomUUID *.toISOString *.getTime': () =>
    SOME_NUMBER,
  'Object.entries': common.entriesOf,
  'Object.keys': common.keysOf,
  'Object.values': common.fieldsOf,
  'Reflect.get': (call) => call.evaluator.members.get(call.thing(0), call.thing(1)),
  'Reflect.apply': (call) => call.evaluator.calls.invoke(call.thing(0), itemsOf(call.thing(2))),
  '*.call': (call) => callSelf(call, call.args.slice(1)),
  '*.apply': (call) => callSelf(call, itemsOf(call.thing(1))),
  '*.bind': (call) => (call.args.length > 1 ? callSelf(call, call.args.slice(1)) : call.self),
  '*.then': (call) => call.evaluator.calls.invoke(call.thing(0), [call.self]),
  [members('*', 'catch finally on once sort')]: common.itself,
  [members('*', 'forEach map flatMap')]: (call) => common.mapItems(call, call.self, call.thing(0)),
  '*.filter': (call) => common.filterItems(call, call.self, call.thing(0)),
  '*.join': (call) =>
    call.self.kind === 'list' ? call.evaluator.join(call.self.items, call.args[0]?.value.text ?? ',') : undefined,
  '*.concat': ({ self, args, evaluator }) =>
    self.kind === 'list'
      ? list([self, ...args].flatMap((thing) => (thing.kind === 'list' ? thing.items : [thing])))
      : self.kind === 'data'
        ? evaluator.join([self, ...args])
        : undefined,
  [`${ENVIRONMENT}.hasOwnProperty`]: () => outcome(undefined),
  'Deno.env.get': (call) => call.context.variable(call.value(0).text),
  'Deno.env.toObject': common.environment,
  'path.join': (call) => joinAll(valuesOf(call.args)),
  'path.resolve fs.realpath': (call) => absolute(call.context, valuesOf(call.args)),
  'path.dirname': common.pathPart('dir'),
  'path.basename': common.pathPart('base'),
  'path.extname': common.pathPart('ext'),
  'process.cwd Deno.cwd': ({ context }) => currentFolder(context),
  'os.homedir': ({ context }) => homeFolder(context),
  'os.tmpdir': common.temporaryFolder,
};

const properties: Actions = {
  'process.env Bun.env': common.environment,
  // Inline code has no script name among its arguments.
  'process.argv Bun.argv': ({ process: { args } }) =>
    list([literal('node'), ...(/^(-e|-p|\[eval\]|)$/.test(args[0]?.text ?? '') ? args.slice(1) : args)].map(data)),
  'Deno.args': ({ process }) => list(process.args.slice(1).map(data)),
  'dotenv.config().parsed': ({ process }) => process.read(literal('.env')),
  'process.execPath': () => literal('node'),
  'process.pid': () => SOME_NUMBER,
  'process.stdin': (call) => library('<reader>', common.standardInput(call)),
  'process.stdout process.stderr': () => library('<output>'),
  '__filename import.meta.filename import.meta.url': scriptPath,
  '__dirname import.meta.dirname': (call) => partOf(call.context, scriptPath(call), 'dir'),
  'path.sep': () => literal('/'),
  '<data>.length': () => SOME_NUMBER,
};

export const javaScript: Language = {
  grammarFor: (fileName) => (/\.[jt]sx$/.test(fileName) ? 'tsx' : 'typescript'),
  translations: javaScriptTranslations,
  functions: byNames({ ...helpers, ...files, ...programs, ...network }),
  properties: byNames(properties),
  canonical: (name) =>
    name
      .replace(
        /^(?:globalThis|global|window|self|this|process\.mainModule)\.|(?:Sync|[./](?:promises|default|posix))$/g,
        '',
      )
      .replace(/^(?:fs-extra|graceful-fs)$/, 'fs'),
  filesOf,
  exportsOf,
  powerfulModules: /^(fs|child_process|process|Deno|Bun|vm|https?|net)\.|^\uFFFF/,
};
