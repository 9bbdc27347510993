import { byNames } from '../../core/by-names';
import { concat, literal, unknown, type Value, withText } from '../../core/value';
import * as collections from '../collections';
import * as common from '../common-actions';
import { type Action, type Actions, type Call, type Language, members } from '../code-language';
import { absolute, currentFolder, homeFolder, joinAll, partOf, relative } from '../paths';
import { regexFor } from '../regex';
import { computed, data, ENVIRONMENT, isLibrary, itemsOf, library, list, outcome, record } from '../code-value';
import { SOME_NUMBER, type CodeValue, valuesOf } from '../code-value';
import { javaScriptEffects, scriptPath } from './effects';
import { exportsOf, filesOf } from './imports';
import { javaScriptTranslations } from './translations';

function compiled({ context }: Call, pattern: CodeValue, text: Value): ReturnType<typeof regexFor> {
  return isLibrary(pattern, '<pattern>') && pattern.target ? regexFor(context.trace, pattern.target, text) : undefined;
}

const finds = (call: Call, pattern: CodeValue, text: Value): boolean | undefined =>
  compiled(call, pattern, text)?.matcher(text.text).find();

/** With one match at most, it makes no difference whether the pattern is global. */
const replace: Action = (call) => {
  const pieces = compiled(call, call.argument(0), call.self.value)?.split(call.self.value.text, -1);
  const isPlain = pieces && pieces.length <= 2 && call.argument(1).kind === 'data' && !call.value(1).text.includes('$');
  return isPlain
    ? withText(computed([call.self, call.argument(1)]), pieces.join(call.value(1).text))
    : collections.replaceText(call);
};

const callSelf = ({ evaluator, self }: Call, args: readonly CodeValue[]): CodeValue =>
  evaluator.calls.invoke(self, args);

/** A loader's result holds every value of `.env`. Loading alone shows nothing. */
const loadedSettings = ({ context }: Call): Value =>
  unknown({ kind: 'environment', command: [context.state.cause.text] });

const helpers: Actions = {
  ...common.commonMethods,
  ...collections.collectionMethods,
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
  '<pattern>.test': (call) => outcome(finds(call, call.self, call.value(0))),
  atob: (call) => common.decode(call.value(0), 'base64'),
  'Date.now Math.random Math.floor Number parseInt Boolean crypto.randomUUID *.toISOString *.getTime': () =>
    SOME_NUMBER,
  'Object.entries': collections.entriesOf,
  'Object.keys': collections.keysOf,
  'Object.values': collections.fieldsOf,
  'Reflect.get': (call) => call.evaluator.members.get(call.argument(0), call.argument(1)),
  'Reflect.apply': (call) => call.evaluator.calls.invoke(call.argument(0), itemsOf(call.argument(2))),
  'setTimeout setInterval': (call) => call.evaluator.calls.invoke(call.argument(0), call.args.slice(2)),
  '*.call': (call) => callSelf(call, call.args.slice(1)),
  '*.apply': (call) => callSelf(call, itemsOf(call.argument(1))),
  '*.bind': (call) => (call.args.length > 1 ? callSelf(call, call.args.slice(1)) : call.self),
  '*.then': (call) => call.evaluator.calls.invoke(call.argument(0), [call.self]),
  [members('*', 'catch finally on once sort')]: common.itself,
  [members('*', 'forEach map flatMap')]: (call) => collections.mapItems(call, call.self, call.argument(0)),
  '*.some': (call) => collections.quantified(true, collections.mapItems(call, call.self, call.argument(0))),
  '*.every': (call) => collections.quantified(false, collections.mapItems(call, call.self, call.argument(0))),
  '*.reverse *.toReversed': collections.reverse,
  'String.fromCharCode String.fromCodePoint': collections.fromCharacterCodes,
  '*.match': (call) => (finds(call, call.argument(0), call.self.value) === false ? outcome(false) : undefined),
  '*.replace': replace,
  '*.filter': (call) => collections.filterItems(call, call.self, call.argument(0)),
  '*.join': (call) =>
    call.self.kind === 'list' ? call.evaluator.join(call.self.items, call.args[0]?.value.text ?? ',') : undefined,
  '*.concat': ({ self, args, evaluator }) =>
    self.kind === 'list'
      ? list([self, ...args].flatMap((codeValue) => (codeValue.kind === 'list' ? codeValue.items : [codeValue])))
      : self.kind === 'data'
        ? evaluator.join([self, ...args])
        : undefined,
  [`${ENVIRONMENT}.hasOwnProperty`]: () => outcome(undefined),
  'dotenv.config dotenv.configDotenv @dotenvx/dotenvx.config': (call) =>
    library('dotenv.config()', loadedSettings(call)),
  'dotenv-expand.expand': common.firstArgument,
  '@next/env.loadEnvConfig': loadedSettings,
  // With a prefix, it gives only the variables that are meant for the browser.
  'vite.loadEnv': (call) => (call.args.length > 2 && call.value(2).text === '' ? loadedSettings(call) : undefined),
  'Deno.env.get': (call) => call.context.variable(call.value(0).text),
  'Deno.env.toObject': common.environment,
  'path.join': (call) => joinAll(valuesOf(call.args)),
  'path.resolve fs.realpath': (call) => absolute(call.context, valuesOf(call.args)),
  'path.relative': (call) => relative(call.context, call.value(0), call.value(1)),
  'path.parse': (call) =>
    record(
      new Map(
        (['dir', 'base', 'name', 'ext'] as const).map((part) => [
          part,
          data(partOf(call.context, call.value(0), part)),
        ]),
      ),
    ),
  'path.dirname': common.pathPart('dir'),
  'path.basename': (call) => {
    const base = partOf(call.context, call.value(0), 'base');
    const ending = call.value(1).text;
    return ending && base.text.endsWith(ending) ? withText(base, base.text.slice(0, -ending.length)) : base;
  },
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
  'dotenv.config().error': () => computed(),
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
  functions: byNames({ ...helpers, ...javaScriptEffects }),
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
