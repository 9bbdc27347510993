import type { ToolMapping } from '../../common/tool-mapping';
import { isRecord } from '../../common/values';
import type { Context } from '../core/context';
import { isDestructiveSql } from '../programs/services/sql';
import { literal, unknown } from '../core/value';
import { destructiveTool, mappedTool, pathsIn, textsIn } from './mapped-tool';
import { judgeOutwardTool, judgeRemoteCommands, toolTarget } from './outward-tools';
import { reportFetchedSecret } from './secret-tools';
import { followScript } from './shell-tools';
import type { Tool, ToolArguments } from './tool';
import { FILE_WORD, languageOf, readToolName, type ToolName, wordsOf } from './tool-name';

// These are tried on the words of an argument's name: `filePath` and `file_path` are both "file path".
const PATH_KEY = /\b(paths?|files?|file ?names?|filepaths?|director(y|ies)|dirs?|folders?|attachments?)$/;
/** What a file tool calls its path if it has no `PATH_KEY`. */
const LOOSE_PATH_KEY = /^(name|target|destination|dest|source|src|location)$/;
const SOURCE_KEY = /^(source|src|from|old|input|paths?|files?|filenames?|filepaths?|director(y|ies)|dirs?|folders?)\b/;
const DESTINATION_KEY = /^(destination|dest|dst|target|to|new|output)\b/;
const FOLDER_KEY = /^(cwd|work ?dir|working ?dir(ectory)?)$/;
const COMMAND_KEY = /\b(commands?|cmd|command ?line|cmdline)$/;
const ARGUMENTS_KEY = /^(args|arguments|argv)$/;
/** A `query` may be a question in words, such as "how do I update a row and set a value". */
const QUESTION = /^\s*(how|what|why|when|where|which|who|can|does|is|are|please)\b[^;]*$/i;
/** With one of these, a path names something on a server. */
const REMOTE_KEY = /^(repo|repository|bucket|container|host|project ?id)$/;
/** An object under one of these holds the real arguments. */
const WRAPPER_KEY = /^(params|parameters|args|arguments|options|input|request)$/;

/** A tool without an entry or a mapping, judged by what its name and arguments say. */
export function unknownTool(toolName: string): Tool {
  const name = readToolName(toolName);
  return {
    subject: 'command',
    follow(outer, given, call) {
      outer.report({ kind: 'opaque', subject: 'tool' });
      const args = flattened(given);
      const [folder] = pathsIn(outer, args, keysLike(args, FOLDER_KEY));
      const context = folder ? outer.inFolder(folder) : outer;
      const atTarget = context.aimedAt(() => toolTarget(args, name));
      if (isMisshapen(args, name)) context.unknown('arguments');
      const paths = localPathKeys(context, args, name);
      const mapping: ToolMapping = {
        ...followPaths(context, args, paths, name),
        url: textKeysLike(args, /\b(urls?|uri|endpoint|href)$/).filter((key) =>
          /^(https?|wss?|ftp|file):/i.test(String(args[key])),
        ),
        irreversible: name.verb === 'delete' && paths.length === 0,
      };
      mappedTool(mapping).follow(atTarget, args, call);
      const start = context.trace.effects.length;
      followCommands(context, args, name);
      judgeRemoteCommands(atTarget, context.trace.effects.slice(start));
      followCode(context, args, name);
      reportFetchedSecret(context, args, name);
      const statements = statementsIn(context, args, name);
      if (statements.some(isDestructiveSql)) atTarget.hazard(destructiveTool);
      else if (!mapping.irreversible) judgeOutwardTool(atTarget, args, name, statements);
    },
  };
}

/** `{ params: { path } }` as `{ path }`, and `{ files: [{ path }] }` as `{ files: [path] }`. */
function flattened(args: ToolArguments): ToolArguments {
  const wrapped = keysLike(args, WRAPPER_KEY).flatMap((key) => (isRecord(args[key]) ? Object.entries(args[key]) : []));
  const pathOf = (item: unknown): unknown =>
    isRecord(item) ? (item[textKeysLike(item, PATH_KEY)[0] ?? ''] ?? item) : item;
  return Object.fromEntries(
    wrapped.concat(Object.entries(args)).map(([key, value]) => [key, Array.isArray(value) ? value.map(pathOf) : value]),
  );
}

function keysLike(args: ToolArguments, pattern: RegExp): string[] {
  return Object.keys(args).filter((key) => pattern.test(wordsOf(key).join(' ')));
}

function holdsText(value: unknown): boolean {
  return typeof value === 'string' || (Array.isArray(value) && typeof value[0] === 'string');
}

function textKeysLike(args: ToolArguments, pattern: RegExp): string[] {
  return keysLike(args, pattern).filter((key) => holdsText(args[key]));
}

/** The command of a shell, or the path of a file tool, is there but is no text. */
function isMisshapen(args: ToolArguments, { runsCode, isAboutFiles, verb }: ToolName): boolean {
  const values = [runsCode ? args.command : undefined, isAboutFiles && verb ? args.path : undefined];
  return values.some((value) => typeof value === 'number' || isRecord(value));
}

/** A `path` of a tool that is not about files, such as `/api/users`, is a file only if it is there. */
function localPathKeys(context: Context, args: ToolArguments, name: ToolName): string[] {
  if (keysLike(args, REMOTE_KEY).length > 0 && !name.uploads) return [];
  const exists = (key: string): boolean => pathsIn(context, args, [key]).some((it) => context.files.locate(it)?.entry);
  const namesFile = (key: string): boolean => wordsOf(key).some((word) => FILE_WORD.test(word));
  const folderKeys = keysLike(args, FOLDER_KEY);
  const keys = textKeysLike(args, PATH_KEY).filter((key) => !folderKeys.includes(key));
  if (keys.length === 0 && name.isAboutFiles && name.verb) return textKeysLike(args, LOOSE_PATH_KEY).filter(exists);
  return keys.filter((key) => name.isAboutFiles || namesFile(key) || exists(key));
}

/** Follows what a mapping cannot say, and returns a mapping for the rest. */
function followPaths(context: Context, args: ToolArguments, keys: string[], name: ToolName): ToolMapping {
  const { files } = context;
  const { verb } = name;
  const paths = pathsIn(context, args, keys);
  if (verb === 'move' || verb === 'copy') transfer(context, args, verb);
  else if (name.makesFolder) for (const path of paths) files.create(path, 'directory');
  else if (verb === 'list') for (const path of paths) files.record('list', path);
  else if (!verb) for (const path of paths) files.mention(path);
  else return { [verb === 'write' && (args.append === true || args.mode === 'append') ? 'edit' : verb]: keys };
  return {};
}

function transfer(context: Context, args: ToolArguments, verb: 'move' | 'copy'): void {
  const { files } = context;
  const destinationKeys = textKeysLike(args, DESTINATION_KEY);
  const targets = pathsIn(context, args, destinationKeys.length > 0 ? destinationKeys : textKeysLike(args, /^name$/));
  const sources = pathsIn(context, args, textKeysLike(args, SOURCE_KEY));
  for (const source of sources.filter((path) => files.locate(path, false)?.entry)) {
    if (targets.length === 0) files[verb](source, unknown());
    for (const target of targets) files[verb](source, files.nameIn(target, source));
  }
}

/** Command lines, and programs with a list of arguments. */
function followCommands(context: Context, args: ToolArguments, name: ToolName): void {
  const shell = languageOf(name, args.shell) === 'powershell' ? 'powershell' : 'bash';
  const runLine = (line: string): void => {
    context.report({ kind: 'opaque', subject: 'shell' });
    followScript(context, shell, literal(line));
  };
  const runProgram = (words: string[]): void =>
    context.disclose(context.with({ via: 'command' }).spawn(words.map(literal)), { keepsNames: true });
  const textsOf = (keys: string[]): string[] => textsIn(context, args, keys).map(({ text }) => text);
  const [argumentsKey] = textKeysLike(args, ARGUMENTS_KEY);
  const rest = argumentsKey === undefined ? [] : textsOf([argumentsKey]);
  const restIsList = argumentsKey !== undefined && Array.isArray(args[argumentsKey]);
  const keys = textKeysLike(args, COMMAND_KEY);
  for (const key of keys) {
    const texts = textsOf([key]);
    const [line = ''] = texts;
    if (key === 'commands') texts.forEach(runLine);
    else if (Array.isArray(args[key])) runProgram(texts.concat(rest));
    else if (!restIsList) runLine([line, ...rest].join(' '));
    else {
      runProgram(line.trim().split(/\s+/).concat(rest));
      if (/[^\w\s./-]/.test(line)) runLine(line);
    }
  }
  if (keys.length > 0) return;
  if (restIsList && (name.isShell || (name.runsCode && argumentsKey === 'argv'))) runProgram(rest);
  if (name.isShell) textsOf(textKeysLike(args, /^input$/)).forEach(runLine);
}

function statementsIn(context: Context, args: ToolArguments, name: ToolName): string[] {
  const keys = textKeysLike(args, name.searches ? /\bsql$/ : /\b(sql|query|queries|statements?)$/);
  return textsIn(context, args, keys).flatMap(({ text }) => (QUESTION.test(text) ? [] : text));
}

function followCode(context: Context, args: ToolArguments, name: ToolName): void {
  if (!name.runsCode) return;
  for (const code of textsIn(context, args, textKeysLike(args, /\b(code|script)$/))) {
    followScript(context, languageOf(name, args.language), code);
  }
}
