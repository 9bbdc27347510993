import { byNames } from '../../core/by-names';
import { nameMatcher } from '../../disk/glob';
import { commonHazards } from '../../core/hazard';
import { concat, EMPTY, hasOrigin, isKnown, literal, unknown, type Value } from '../../core/value';
import * as collections from '../collections';
import * as common from '../common-actions';
import { type Action, type Actions, Call, type Language, members, method } from '../code-language';
import { fill } from '../operators';
import {
  absolute,
  currentFolder,
  expandHome,
  homeFolder,
  joinAll,
  joinPaths,
  matches,
  matchesIn,
  partOf,
  relative,
} from '../paths';
import { regexFor } from '../regex';
import { computed, data, ENVIRONMENT, itemsOf, library, list, NONE, oneOf, outcome, PATH, record } from '../code-value';
import { SOME_NUMBER, string, type CodeValue, valuesOf } from '../code-value';
import { pythonEffects } from './effects';
import { filesOf } from './imports';
import { pythonTranslations } from './translations';

const path = (value: Value): CodeValue => library(PATH, value);
const paths = (values: Value[]): CodeValue => list(values.map(path), true);
const parentOf = ({ context }: Call, value: Value): Value => partOf(context, absolute(context, [value]), 'dir');

const getVariable: Action = (call) => {
  const value = call.evaluator.members.get(common.environment(), call.argument(0, 'key'));
  return isKnown(value.value) || call.args.length < 2 ? value : oneOf([value, call.argument(1)]);
};

const temporary = (call: Call, type: 'file' | 'directory'): Value =>
  call.process.createTemporary(type, call.keyword('dir')?.value);

/** Calls the first argument with the others. */
const callLater: Action = ({ evaluator, args: [callee = NONE, ...args], keywords }) =>
  evaluator.calls.invoke(callee, args, keywords);

function fits({ context }: Call, name: Value, pattern: Value): boolean | undefined {
  const base = partOf(context, name, 'base');
  context.trace.spend((pattern.text.length + base.text.length) / 4);
  return isKnown(base) && isKnown(pattern) && !pattern.text.includes('/')
    ? nameMatcher(pattern.text)(base.text)
    : undefined;
}

function walk(call: Call): CodeValue {
  const { context } = call;
  const top = call.value(0, 'top');
  const folders = new Map<string, CodeValue[]>([[top.text, []]]);
  for (const found of matchesIn(context, top, '**/*')) {
    const parent = partOf(context, found, 'dir').text;
    const names = folders.get(parent) ?? [];
    if (!context.files.isFolder(found)) names.push(data(partOf(context, found, 'base')));
    folders.set(parent, names);
  }
  return list(
    [...folders].map(([folder, names]) => list([string(folder), data(computed()), list(names, true)])),
    true,
  );
}

/** Functions that only compute. */
const helpers: Actions = {
  ...common.commonMethods,
  ...collections.collectionMethods,
  [`print pprint.pprint pprint.pp sys.exit ${members('*', 'debug info warning error critical')}`]: (call) => {
    const file = call.keyword('file');
    common.send(call, file ?? library('<output>'), concat([call.evaluator.join(call.args, ' '), literal('\n')]));
  },
  input: common.standardInput,
  [`str bytes os.fspath os.fsencode os.fsdecode os.path.normpath json.dumps urllib.parse.urlencode
    textwrap.dedent sqlalchemy.text`]: (call) => call.value(0),
  'list tuple set sorted iter': (call) => {
    const source = call.argument(0);
    return list(source === NONE ? [] : itemsOf(source), source.kind === 'list' && source.isListing);
  },
  reversed: (call) => collections.reverse(new Call(call.evaluator, call.argument(0))),
  any: (call) => collections.quantified(true, call.argument(0)),
  all: (call) => collections.quantified(false, call.argument(0)),
  [members('datetime.datetime datetime.date', 'now utcnow today')]: () => library('<date>', SOME_NUMBER.value),
  dict: (call) => call.args[0] ?? record(new Map(call.keywords)),
  'compile copy.copy copy.deepcopy contextlib.closing io.BytesIO io.StringIO': common.firstArgument,
  enumerate: (call) => call.evaluator.each(call.argument(0), (item) => [list([SOME_NUMBER, item])]),
  zip: ({ args: [first = NONE, ...others] }) =>
    list(
      itemsOf(first).map((item, index) =>
        list([
          item,
          ...others.map((other) => (other.kind === 'list' && other.items[index]) || data(computed([other]))),
        ]),
      ),
    ),
  '*.kill *.terminate': ({ context, self, args }) =>
    hasOrigin(computed([self, ...args]), 'processes') ? context.hazard(commonHazards.killByName) : undefined,
  range: () => list([SOME_NUMBER]),
  [`len int bool hash id type isinstance hasattr os.getpid time.time time.strftime uuid.uuid1 uuid.uuid4 uuid.uuid4().hex
    random.randint secrets.token_hex *.strftime *.isoformat *.hexdigest`]: () => SOME_NUMBER,
  chr: collections.fromCharacterCodes,
  map: (call) => collections.mapItems(call, call.argument(1), call.argument(0)),
  '*.map': (call) =>
    call.args.length === 2 ? collections.mapItems(call, call.argument(1), call.argument(0)) : undefined,
  filter: (call) => collections.filterItems(call, call.argument(1), call.argument(0)),
  'atexit.register asyncio.to_thread *.submit *.addCleanup': callLater,
  'functools.partial': (call) => (call.args.length > 1 ? callLater(call) : call.argument(0)),
  'threading.Thread multiprocessing.Process': (call) =>
    call.evaluator.calls.invoke(call.keyword('target') ?? NONE, itemsOf(call.keyword('args') ?? list([]))),
  '*.format': (call) =>
    isKnown(call.self.value)
      ? fill(call.self.value, /\{(\w*)(?:[!:][^{}]{0,16})?\}/g, call.args, call.keywords)
      : undefined,
  '*.join': (call) =>
    call.self.kind === 'data' && isKnown(call.self.value)
      ? call.evaluator.join(itemsOf(call.argument(0)), call.self.value.text)
      : undefined,
  [`*.items ${ENVIRONMENT}.items`]: method(collections.entriesOf),
  [`*.keys ${ENVIRONMENT}.keys`]: method(collections.keysOf),
  [`*.values ${ENVIRONMENT}.values`]: method(collections.fieldsOf),
  [`*.copy ${ENVIRONMENT}.copy`]: common.itself,
  [`os.getenv ${members(ENVIRONMENT, 'get pop setdefault')}`]: getVariable,
  [members(ENVIRONMENT, 'update clear')]: () => NONE,
  'base64.b64decode base64.urlsafe_b64decode': (call) => common.decode(call.value(0), 'base64'),
  'bytes.fromhex binascii.unhexlify': (call) => common.decode(call.value(0), 'hex'),
  'shlex.split': (call) =>
    /['"\\]/.test(call.value(0).text)
      ? list([string('sh'), string('-c'), call.argument(0)])
      : list(
          call
            .value(0)
            .text.trim()
            .split(/\s+/)
            .map((text) => data({ ...call.value(0), text })),
        ),
  'shlex.quote': (call) => ({ ...call.value(0), text: `'${call.value(0).text.replaceAll("'", `'\\''`)}'` }),
  'shutil.which': common.firstArgument,

  'os.path.join': (call) => joinPaths(valuesOf(call.args)),
  'os.path.abspath os.path.realpath': (call) => absolute(call.context, [call.value(0)]),
  'os.path.expanduser': (call) => expandHome(call.context, call.value(0)),
  'os.path.expandvars': (call) =>
    concat(
      call
        .value(0)
        .text.split(/\$\{?(\w+)\}?/)
        .map((piece, index) => (index % 2 ? call.context.variable(piece) : literal(piece))),
    ),
  'os.path.dirname': common.pathPart('dir'),
  'os.path.basename': common.pathPart('base'),
  'os.path.splitext': (call) => {
    const whole = call.value(0);
    const extension = partOf(call.context, whole, 'ext');
    return isKnown(whole)
      ? list([string(whole.text.slice(0, whole.text.length - extension.text.length)), data(extension)])
      : undefined;
  },
  [`os.path.isdir`]: (call) => outcome(isKnown(call.value(0)) ? call.context.files.isFolder(call.value(0)) : undefined),
  'fnmatch.fnmatch': (call) => outcome(fits(call, call.value(0), call.value(1))),
  [`${PATH}.match`]: (call) => outcome(fits(call, call.self.value, call.value(0))),
  'fnmatch.filter': (call) =>
    call.evaluator.each(call.argument(0), (name) => (fits(call, name.value, call.value(1)) === false ? [] : [name])),
  'os.path.exists os.path.isfile': common.exists,
  [members(PATH, 'exists is_file')]: method(common.exists),
  'os.path.relpath': (call) => relative(call.context, call.value(1, 'start'), call.value(0)),
  [`${PATH}.relative_to`]: (call) => path(relative(call.context, call.value(0), call.self.value)),
  're.search re.match re.fullmatch': (call) => {
    const matcher = call.given.length === 2 ? regexFor(call.context.trace, call.value(0), call.value(1)) : undefined;
    // Where nothing is found anywhere, none of the three matches.
    return matcher?.matcher(call.value(1).text).find() === false ? outcome(false) : undefined;
  },
  'os.getcwd': ({ context }) => currentFolder(context),
  'os.chdir contextlib.chdir': common.changeFolder,
  'os.listdir': (call) =>
    list(
      matchesIn(call.context, call.value(0, 'path'), '*').map((found) => data(partOf(call.context, found, 'base'))),
      true,
    ),
  'os.scandir': (call) => paths(matchesIn(call.context, call.value(0, 'path'), '*')),
  'os.walk': walk,
  'glob.glob glob.iglob': (call) =>
    list(
      matches(call.context, call.value(0, 'pathname'), { dot: call.keywords.has('include_hidden') }).map(data),
      true,
    ),

  [members('pathlib', 'Path PurePath PosixPath WindowsPath')]: (call) => path(joinPaths(valuesOf(call.args))),
  'pathlib.Path.home': ({ context }) => path(homeFolder(context)),
  'pathlib.Path.cwd': ({ context }) => path(currentFolder(context)),
  [members(PATH, 'resolve absolute')]: ({ context, self }) => path(absolute(context, [self.value])),
  [`${PATH}.expanduser`]: ({ context, self }) => path(expandHome(context, self.value)),
  [members(PATH, 'joinpath join')]: ({ self, args }) => path(joinPaths(valuesOf([self, ...args]))),
  [`${PATH}.with_name`]: (call) => path(joinAll([parentOf(call, call.self.value), call.value(0)])),
  [`${PATH}.with_suffix`]: (call) =>
    path(
      joinAll([
        parentOf(call, call.self.value),
        concat([partOf(call.context, call.self.value, 'name'), call.value(0)]),
      ]),
    ),
  [`${PATH}.iterdir`]: ({ context, self }) => paths(matchesIn(context, self.value, '*')),
  [`${PATH}.glob`]: (call) => paths(matchesIn(call.context, call.self.value, call.value(0, 'pattern').text)),
  [`${PATH}.rglob`]: (call) => paths(matchesIn(call.context, call.self.value, `**/${call.value(0, 'pattern').text}`)),

  'tempfile.gettempdir': common.temporaryFolder,
  'tempfile.mkdtemp': (call) => temporary(call, 'directory'),
  'tempfile.mktemp': (call) => temporary(call, 'file'),
  'tempfile.TemporaryDirectory': (call) => {
    const name = temporary(call, 'directory');
    return library('<folder>', name, name);
  },
  'tempfile.mkstemp': (call) => {
    const name = data(temporary(call, 'file'));
    return list([name, name]);
  },
  'tempfile.NamedTemporaryFile tempfile.TemporaryFile': (call) =>
    library('<writer>', computed(), temporary(call, 'file')),
};

const properties: Actions = {
  'os.environ os.environb': common.environment,
  'sys.argv': ({ process }) => list(process.args.map(data)),
  __file__: ({ process }) => process.args[0] ?? unknown(),
  'sys.executable': () => literal('python'),
  'sys.stdin sys.stdin.buffer': (call) => library('<reader>', common.standardInput(call)),
  'sys.stdout sys.stderr <output>.buffer': () => library('<output>'),
  'os.sep os.path.sep': () => literal('/'),
  'os.curdir': () => literal('.'),
  'os.pardir': () => literal('..'),
  'os.devnull': () => literal('/dev/null'),
  [members('<reader> <writer> <folder>', 'name')]: ({ target }) => target ?? EMPTY,
  [`${PATH}.parent`]: (call) => path(parentOf(call, call.self.value)),
  [`${PATH}.parents`]: (call) => {
    let folder = call.self.value;
    return list(Array.from({ length: 8 }, () => path((folder = parentOf(call, folder)))));
  },
  [`${PATH}.path`]: ({ self }) => self.value,
  [`${PATH}.name`]: method(common.pathPart('base')),
  [`${PATH}.stem`]: method(common.pathPart('name')),
  [`${PATH}.suffix`]: method(common.pathPart('ext')),
};

export const python: Language = {
  grammarFor: () => 'python',
  translations: pythonTranslations,
  functions: byNames({ ...helpers, ...pythonEffects }),
  properties: byNames(properties),
  canonical: (name) =>
    name
      .replace(/^(?:builtins|__builtins__|sys\.modules|globals\(\))\.|\.__(?:dict|call)__$/, '')
      .replace(/^(?:posix|nt)$|^.+\._?os$/, 'os')
      .replace(/^(?:posixpath|ntpath)$/, 'os.path'),
  filesOf,
  exportsOf(scope, run) {
    run();
    return record(scope.bindings);
  },
  powerfulModules:
    /^(os|shutil|subprocess|pathlib|glob|tempfile|sys|socket|requests|urllib|builtins|__builtins__)\b|^\uFFFF/,
};
