import { commonHazards } from '../../core/hazard';
import { cloudDelete } from '../../programs/services/storage';
import { concat, derived, EMPTY, isKnown, literal, unknown, type Value } from '../../core/value';
import * as common from '../common-actions';
import { type Action, type Actions, Call, members, method } from '../code-language';
import { computed, data, isLibrary, itemsOf, library, list, NONE, PATH, type CodeValue, valuesOf } from '../code-value';
import { reportMessage } from '../../programs/services/messengers';
import { hostTarget } from '../../programs/services/targets';
import { judgeRequest } from '../../programs/services/web-apis';

const HTTP_CLIENTS = `requests requests.Session() requests.session() httpx httpx.Client() httpx.AsyncClient()
  aiohttp.ClientSession() urllib3 urllib3.PoolManager()`;
const CLOUD_DELETES = `delete_bucket delete_object delete_objects delete_table delete_stack delete_db_instance
  delete_db_cluster delete_volume terminate_instances`;

const open: Action = (call) => common.open(call, common.pathOf(call), call.value(1, 'mode'));

/** `os.open`, whose flags are names. */
const openDescriptor: Action = (call) => {
  const flags = call.context.state.cause.text;
  const mode = flags.includes('O_TRUNC') ? 'w' : /O_WRONLY|O_RDWR/.test(flags) ? 'a' : 'r';
  return common.open(call, common.pathOf(call), literal(mode));
};

const runProcess: Action = (call) => {
  const args = call.argument(0, 'args');
  const program = call.keyword('executable');
  const command = program && args.kind === 'list' ? list([program, ...args.items.slice(1)]) : args;
  const output = common.launch(call, command, {
    shell: Boolean(call.keyword('shell')?.value.text),
    cwd: call.keyword('cwd'),
    env: call.keyword('env'),
    input: call.keyword('input', 'stdin'),
  });
  common.send(call, call.keyword('stdout') ?? NONE, output);
  return output;
};

const runShell: Action = (call) => {
  // `os.popen(…, 'w')` is given its input later.
  const input = call.value(1).text === 'w' ? data(derived()) : undefined;
  return common.launch(call, call.argument(0, 'command', 'cmd'), { shell: true, input });
};

/** `exec*` and `spawn*` take the program's file, and then all of its words, the name included. */
function replaceProcess(fileAt: number): Action {
  return (call) => {
    const rest = call.args.slice(fileAt + 1);
    const words = rest[0]?.kind === 'list' ? rest[0].items : rest;
    return common.launch(call, list([call.argument(fileAt), ...words.slice(1)]), { shell: false });
  };
}

function request(urlAt: number, method?: string): Action {
  return (call) => {
    const target = call.argument(urlAt, 'url');
    const bodies = [
      ...call.args.slice(urlAt + 1),
      ...['data', 'json', 'files', 'content', 'body', 'fields', 'params'].flatMap((name) => call.keyword(name) ?? []),
    ];
    const body = call.evaluator.join(isLibrary(target, '<request>') ? [target, ...bodies] : bodies, ' ');
    const headers = call.keyword('headers', 'auth', 'cookies')?.value;
    const url = (target.kind === 'library' && target.target) || target.value;
    judgeRequest(call.context, urlAt > 0 ? call.value(0, 'method') : method ? literal(method) : undefined, url, body);
    return call.context.connect(url, { body, headers });
  };
}

const sendArguments: Action = (call) => common.send(call, call.self, computed(call.given.flatMap(itemsOf)));

function sendsMail(recipientsOf: (call: Call) => Value[]): Action {
  return (call) => {
    reportMessage(call.context, recipientsOf(call), hostTarget(call.target ?? unknown()));
    return sendArguments(call);
  };
}

/** `(host, port)`. */
function addressOf(codeValue: CodeValue): Value {
  return codeValue.kind === 'list'
    ? concat(
        codeValue.items.slice(0, 2).map(({ value }) => value),
        ':',
      )
    : codeValue.value;
}

/** Data and image libraries. A computed name is taken for a new file, as it is when a program picks one. */
const save: Action = (call) => {
  const name = call.argument(0, 'path_or_buf', 'path', 'fname');
  if (isKnown(name.value) && name.value.text.includes('.')) call.process.write(name.value, computed([call.self]));
};

const readIfNamed: Action = (call) => {
  const name = call.argument(0, 'filepath_or_buffer', 'dotenv_path', 'files', 'filenames');
  const names = name.kind === 'list' ? name.items : [name];
  return concat(
    names.map(({ value }) =>
      value.text.includes('://') ? call.context.connect(value) : isKnown(value) ? call.process.read(value) : value,
    ),
  );
};

function intoFolder(transfer: Action): Action {
  return (call) => {
    const destination = data(call.context.files.nameIn(common.destinationOf(call), common.pathOf(call)));
    transfer(new Call(call.evaluator, NONE, [data(common.pathOf(call)), destination]));
    return destination;
  };
}

function unpackInto({ context: { files } }: Call, folder: Value): void {
  if (files.isFolder(folder)) files.record('edit', folder);
  else files.create(folder, 'directory');
}

const importModule: Action = (call) => call.evaluator.members.module(call.value(0, 'name').text);

/** Functions that have effects, or lead to ones that do. A script that names none of them is not even parsed. */
export const pythonEffects: Actions = {
  [`open ${members('io codecs gzip bz2 lzma tokenize aiofiles', 'open')} io.FileIO`]: open,
  'os.open': openDescriptor,
  'os.fdopen': (call) => (call.argument(0).kind === 'library' ? call.argument(0) : open(call)),
  'os.write': (call) => common.send(call, call.argument(0), call.value(1)),
  [`${PATH}.open`]: method(open),
  [members('*', 'read_text read_bytes')]: method(common.read),
  [members('*', 'write_text write_bytes')]: method(common.write),
  [`${members('pandas', 'read_csv read_table read_json read_fwf read_excel')} ${members('numpy', 'loadtxt genfromtxt fromfile')}
    ${members('linecache', 'getline getlines')} ${members('configparser.ConfigParser() configparser.RawConfigParser()', 'read')}`]:
    readIfNamed,
  [members('*', 'load load_file read_file from_file from_pyfile')]: (call) =>
    computed([call.self, ...call.args, data(call.context.files.mention(call.value(0)))]),
  'dotenv.dotenv_values': (call) => (call.given.length > 0 ? readIfNamed(call) : call.process.read(literal('.env'))),
  'dotenv.get_key': (call) => unknown({ kind: 'variable', name: call.value(1, 'key_to_get').text }),
  'fileinput.input fileinput.FileInput': (call) => {
    const content = readIfNamed(call);
    if (call.keyword('inplace')?.value.text) call.context.files.edit(call.value(0, 'files'));
    return content;
  },
  [`${members('*', 'to_csv to_json to_excel to_parquet to_pickle savefig')} numpy.savetxt`]: save,
  'logging.basicConfig logging.FileHandler': (call) => {
    if (call.value(1, 'filemode', 'mode').text === 'w') call.process.write(common.pathOf(call), computed());
  },
  'os.truncate': (call) => call.context.files.write(common.pathOf(call), EMPTY),
  'os.remove os.unlink': common.removeFile,
  // Nodes of an XML document have a method of that name too.
  '*.unlink': (call) =>
    call.context.state.script.text.includes('xml.dom') && !isLibrary(call.self, PATH)
      ? undefined
      : common.removeFile(call.asFunction()),
  'pathlib.Path.unlink': common.removeFile,
  'shutil.rmtree distutils.dir_util.remove_tree send2trash.send2trash': common.removeTree,
  'os.mkdir os.makedirs': common.makeFolder,
  [`${PATH}.mkdir`]: method(common.makeFolder),
  [`${PATH}.touch`]: ({ context, self }) => context.files.create(self.value, 'file'),
  'os.rename os.renames os.replace': common.rename,
  [members(PATH, 'rename replace')]: method(common.rename),
  'shutil.move': intoFolder(common.rename),
  'shutil.copy shutil.copy2': intoFolder(common.copy),
  'shutil.copyfile shutil.copytree os.link': common.copy,
  'os.symlink': common.symlink,
  [`${PATH}.symlink_to`]: (call) => call.context.files.symlink(call.value(0), call.self.value),
  'os.chmod os.chown shutil.chown': common.changePermissions,
  [`${PATH}.chmod`]: method(common.changePermissions),
  'shutil.make_archive': (call) => {
    const name = concat([call.value(0, 'base_name'), literal('.'), call.value(1, 'format')]);
    const root = call.value(2, 'root_dir');
    call.process.write(name, call.context.files.pack(root.text ? root : literal('.')));
    return name;
  },
  'zipfile.ZipFile tarfile.open': (call) => {
    const mode = call.value(1, 'mode');
    const name = call.argument(0, 'file', 'name');
    if (name.kind === 'library' && name.name !== PATH) return library('<archive>', name.value, EMPTY);
    return library('<archive>', common.open(call, name.value, literal(mode.text.slice(0, 1))).value, name.value);
  },
  '<archive>.extractall': (call) => unpackInto(call, call.value(0, 'path')),
  'shutil.unpack_archive': (call) => {
    common.read(call);
    unpackInto(call, call.value(1, 'extract_dir'));
  },
  '<archive>.write <archive>.add': (call) =>
    call.process.append(call.target ?? EMPTY, call.context.files.pack(common.pathOf(call))),

  [`${members('subprocess', 'run call check_call check_output Popen')} pty.spawn`]: runProcess,
  [`os.system os.popen ctypes.CDLL().system ${members('subprocess', 'getoutput getstatusoutput')} asyncio.create_subprocess_shell pexpect.run pexpect.spawn`]:
    runShell,
  'asyncio.create_subprocess_exec': (call) => common.launch(call, list([...call.args]), { shell: false }),
  [members('os', 'execl execlp execv execvp execve execvpe posix_spawn posix_spawnp')]: replaceProcess(0),
  [members('os', 'spawnl spawnlp spawnv spawnvp')]: replaceProcess(1),
  'os.fork': ({ context }) => {
    if (/while (True|1):\s*os\.fork\(\)/.test(context.state.script.text)) context.hazard(commonHazards.forkBomb);
  },
  'exec eval': common.evaluate,
  'timeit.timeit': (call) => (isKnown(call.value(0)) ? common.evaluate(call) : undefined),
  'runpy.run_path execfile': (call) => call.context.interpretFile('python', call.value(0)),
  '__import__ importlib.import_module': importModule,
  getattr: (call) => call.evaluator.members.get(call.argument(0), call.argument(1)),
  vars: common.firstArgument,

  ...Object.fromEntries(
    ['get', 'post', 'put', 'patch', 'delete', 'head', 'options'].map((it) => [
      members(HTTP_CLIENTS, it),
      request(0, it),
    ]),
  ),
  'urllib.request.urlopen urllib2.urlopen': request(0),
  [members(HTTP_CLIENTS, 'request stream')]: request(1),
  'urllib.request.Request urllib2.Request': (call) => library('<request>', call.value(1, 'data'), call.value(0, 'url')),
  'urllib.request.urlretrieve': (call) =>
    call.process.write(call.value(1, 'filename'), call.context.connect(call.value(0, 'url'))),
  'http.client.HTTPConnection http.client.HTTPSConnection smtplib.SMTP smtplib.SMTP_SSL ftplib.FTP': (call) =>
    common.connection(call, call.value(0, 'host')),
  'socket.create_connection': (call) => common.connection(call, addressOf(call.argument(0, 'address'))),
  'socket.socket': () => library('<connection>', unknown({ kind: 'download' }), literal('localhost')),
  [members('<connection>', 'connect connect_ex')]: (call) => {
    if (call.self.kind === 'library') Object.assign(call.self, common.connection(call, addressOf(call.argument(0))));
  },
  '<connection>.sendto': (call) => call.context.connect(addressOf(call.argument(1)), { body: call.value(0) }),
  '<connection>.request': (call) =>
    common.send(call, call.self, concat([call.value(1, 'url'), call.value(2, 'body')], ' ')),
  [members('<connection>', 'sendmail')]: sendsMail((call) => valuesOf(itemsOf(call.argument(1, 'to_addrs')))),
  [members('<connection>', 'send_message')]: sendsMail(() => []),
  [members('<connection>', 'sendfile storbinary storlines')]: sendArguments,
  'os.kill': (call) => (call.value(0).text === '-1' ? call.context.hazard(commonHazards.killByName) : undefined),
  'psutil.process_iter': () => unknown({ kind: 'processes' }),
  [members('*', 'drop_database drop_collection drop_all flushall flushdb')]: common.resetDatabase,
  [members('boto3.client() boto3.Session().client()', CLOUD_DELETES)]: ({ context }) => context.hazard(cloudDelete),
  [members('*', 'insert_one insert_many update_one update_many replace_one delete_one delete_many bulk_write')]:
    common.writeDocuments,
  [`keyring.get_password ${members('boto3.client() boto3.Session().client()', 'get_secret_value')}`]: ({ context }) =>
    unknown({ kind: 'store', command: [context.state.cause.text] }),
  'sqlite3.connect': common.openDatabase,
};
