import { concat, derived, EMPTY, isKnown, literal, type Value } from '../../core/value';
import * as common from '../common-actions';
import { type Action, type Actions, type Call, members } from '../code-language';
import { absolute, joinAll, matches, matchesIn, partOf, relative } from '../paths';
import { data, fieldOf, itemsOf, library, list, NONE, record } from '../code-value';
import { string, type CodeValue } from '../code-value';
import { isPath } from './imports';
import { runTemplate } from './shell-templates';
import { judgeRequest } from '../../programs/services/web-apis';

/** An option in the object that is passed after the leading arguments. */
const option = (call: Call, name: string): CodeValue | undefined =>
  call.args.map((codeValue) => fieldOf(codeValue, name)).find(Boolean);
const isSet = (call: Call, name: string): boolean => Boolean(option(call, name)?.value.text);
export const scriptPath = ({ context, process }: Call): Value =>
  absolute(context, [process.args[0] ?? literal('[eval]')]);

const load: Action = (call) => {
  const name = call.value(0);
  if (!isKnown(name)) return call.context.unknown('command');
  if (/^https?:/.test(name.text)) return call.evaluator.followInner(call.context.connect(name));
  if (name.text.startsWith('data:')) return call.context.unknown('command');
  if (!isPath(name.text)) return call.evaluator.members.module(name.text.replace(/^(node|npm):/, ''));
  const file = name.text[0] === '/' ? name : joinAll([partOf(call.context, scriptPath(call), 'dir'), name]);
  if (name.text.endsWith('.json')) return call.process.read(file);
  return call.evaluator.modules.load(name.text) ?? call.context.interpretFile('javascript', file, [], 'sessions');
};

const remove: Action = (call) => {
  const options = call.argument(1);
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

function launch(call: Call, command: CodeValue, shell: boolean): Value {
  const { text } = call.context.state.script;
  call.context.trace.spend(text.length / 2048);
  // A child's input is written only after it has been followed.
  const isFedLater = text.includes('.stdin.write(') || text.includes('.stdin.end(');
  return common.launch(call, command, {
    shell,
    cwd: option(call, 'cwd') ?? fieldOf(call.self, 'cwd'),
    env: option(call, 'env') ?? fieldOf(call.self, 'env'),
    input: option(call, 'input') ?? (isFedLater ? data(derived()) : undefined),
  });
}

const spawn: Action = (call) => {
  const rest = option(call, 'args') ?? call.argument(1);
  const words = rest === NONE || rest.kind === 'record' || rest.kind === 'function' ? [] : itemsOf(rest);
  return launch(call, list([call.argument(0), ...words]), isSet(call, 'shell'));
};

/** A URL, or options with a host and a path. */
function addressOf(call: Call): Value {
  const first = call.argument(0);
  if (first.kind !== 'record') return first.value;
  const port = option(call, 'port');
  const host = option(call, 'url') ?? option(call, 'hostname') ?? option(call, 'host');
  return concat([
    host?.value ?? literal('localhost'),
    ...(port ? [literal(':'), port.value] : []),
    option(call, 'path')?.value ?? EMPTY,
  ]);
}

function request(bodyOf: (call: Call) => CodeValue | undefined, method?: string): Action {
  return (call) => {
    const body = bodyOf(call)?.value;
    judgeRequest(
      call.context,
      option(call, 'method')?.value ?? literal(method ?? 'GET'),
      addressOf(call),
      body ?? EMPTY,
    );
    return call.context.connect(addressOf(call), { body, headers: option(call, 'headers')?.value });
  };
}

const files: Actions = {
  'fs.readFile fs.readJson fs.readJSON Deno.readTextFile Deno.readFile': (call) =>
    call.value(0).text === '0' ? common.standardInput(call) : common.read(call),
  'fs.createReadStream': (call) => common.open(call, common.pathOf(call), literal('r')),
  'fs.createWriteStream': (call) =>
    common.open(call, common.pathOf(call), option(call, 'flags')?.value ?? literal('w')),
  'fs.open': (call) =>
    common.open(call, common.pathOf(call), call.argument(1).kind === 'function' ? EMPTY : call.value(1)),
  'fs.write': (call) => common.send(call, call.argument(0), call.value(1)),
  [`${members('fs', 'writeFile outputFile writeJson writeJSON outputJson')} Deno.writeTextFile Deno.writeFile Bun.write`]:
    writeFile,
  'fs.appendFile': append,
  'fs.truncate Deno.truncate': (call) => call.context.files.write(common.pathOf(call), EMPTY),
  'fs.ftruncate': (call) =>
    call.evaluator.calls.invoke(call.evaluator.members.get(call.argument(0), string('truncate')), [
      call.args[1] ?? string('0'),
    ]),
  'fs.exists fs.pathExists': common.exists,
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
    const { context } = call;
    const folder = call.value(0);
    const names = isSet(call, 'recursive')
      ? matchesIn(context, folder, '**/*').map((found) =>
          data(isKnown(found) ? relative(context, folder, found) : found),
        )
      : matchesIn(context, folder, '*').map((found) => data(partOf(context, found, 'base')));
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
    common.send(call, call.argument(0), call.self.value);
    return call.argument(0);
  },
  [members('*', 'dropDatabase flushall flushAll flushdb flushDb')]: common.resetDatabase,
  [members('*', 'insertOne insertMany updateOne updateMany replaceOne deleteOne deleteMany bulkWrite')]:
    common.writeDocuments,
  'better-sqlite3 sqlite3.Database sqlite.Database': common.openDatabase,
};

const programs: Actions = {
  'require import process.getBuiltinModule module.require': load,
  'module.createRequire': () => library('require'),
  'eval vm.runInThisContext vm.runInNewContext vm.runInContext vm.Script': common.evaluate,
  'Function *.constructor': (call) => call.evaluator.followInner(call.value(call.args.length - 1)),
  'child_process.exec shelljs.exec execa.execaCommand execa.command': (call) => launch(call, call.argument(0), true),
  'child_process.spawn child_process.execFile Deno.Command': spawn,
  '$ $.sync zx.$ zx.$.sync Bun.$ bun.$ dax dax.$ dax-sh dax-sh.$': runTemplate,
  'execa execa.execa execa.sync execa.$ execa.$.sync execa.$.s <shell>': (call) =>
    (call.keyword('template') || call.argument(0).kind === 'record' ? runTemplate : spawn)(call),
  'cd zx.cd': common.changeFolder,
  'Bun.spawn Deno.run': (call) => launch(call, option(call, 'cmd') ?? call.argument(0), false),
  ...Object.fromEntries(
    ['rm', 'mv', 'cp', 'cat'].map((name): [string, Action] => [
      `shelljs.${name}`,
      (call) => launch(call, list([string(name), ...call.args.flatMap(itemsOf)]), false),
    ]),
  ),
  'worker_threads.Worker': (call) => (isSet(call, 'eval') ? common.evaluate(call) : load(call)),
  'child_process.fork': (call) => call.context.interpretFile('javascript', call.value(0)),
  'process.chdir Deno.chdir': common.changeFolder,
};

const network: Actions = {
  [`fetch node-fetch undici.fetch undici.request axios got ${members('axios got', 'get delete head request')}`]:
    request((call) => option(call, 'body') ?? option(call, 'data') ?? option(call, 'json') ?? option(call, 'params')),
  [members('axios got', 'post put patch')]: request((call) => call.args[1], 'POST'),
  [`${members('http https', 'get request')} WebSocket ws`]: (call) =>
    common.connection(call, addressOf(call), option(call, 'headers')?.value),
  [members('net tls', 'connect createConnection')]: (call) => {
    const host = call.argument(1).kind === 'data' && call.value(1).text ? call.value(1) : literal('localhost');
    return common.connection(
      call,
      call.argument(0).kind === 'record' ? addressOf(call) : concat([host, call.value(0)], ':'),
    );
  },
};

export const javaScriptEffects: Actions = { ...files, ...programs, ...network };
