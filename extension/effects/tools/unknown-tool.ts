import type { ToolMapping } from '../../common/tool-mapping';
import type { Context } from '../context';
import { isDestructiveSql } from '../programs/services/sql';
import { literal } from '../value';
import { destructiveTool, mappedTool, pathsIn, textsIn } from './mapped-tool';
import { followScript } from './shell-tools';
import type { Tool, ToolArguments } from './tool';

const VERBS = {
  read: 'read get view cat open load show search grep head tail parse upload attach',
  list: 'list ls stat info tree find glob exists describe count',
  write: 'write create save put overwrite dump export download',
  edit: 'edit update patch replace append insert modify',
  move: 'move rename mv',
  copy: 'copy cp duplicate',
  delete:
    'delete remove rm rmdir unlink trash del drop destroy purge truncate wipe erase terminate flush flushall prune nuke',
};
type Verb = keyof typeof VERBS;
const VERB_OF = new Map(
  Object.entries(VERBS).flatMap(([verb, words]) => words.split(' ').map((word) => [word, verb as Verb])),
);

const FILE_WORD = /^(files?|filename|filepath|director(y|ies)|dirs?|folders?|fs|filesystem|notebook)$/;
const PATH_KEY = /^(paths?|files?|filenames?|filepaths?|director(y|ies)|dirs?|folders?)$/;
const SOURCE_KEY = /^(source|src|from|old)$/;
const DESTINATION_KEY = /^(destination|dest|dst|target|to|new)$/;
const FOLDER_KEY = /^(cwd|workdir|working_?dir(ectory)?)$/i;
/** With one of these, a path names something on a server. */
const REMOTE_KEY = /^(repo|repository|bucket|container|host|project_?id)$/i;

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/);
}

function keysMatching(args: ToolArguments, test: (words: string[]) => boolean): string[] {
  const holdsText = (value: unknown): boolean =>
    typeof value === 'string' || (Array.isArray(value) && typeof value[0] === 'string');
  return Object.keys(args).filter((key) => holdsText(args[key]) && test(wordsOf(key)));
}

function keysEndingIn(args: ToolArguments, pattern: RegExp): string[] {
  return keysMatching(args, (words) => pattern.test(words.at(-1) ?? ''));
}

/** A tool without an entry or a mapping, judged by what its name and arguments say. */
export function unknownTool(name: string): Tool {
  const allWords = wordsOf(name);
  const ownWords = wordsOf(name.replace(/^mcp__.*?__/, ''));
  // The first verb counts, so `list_deleted` destroys nothing, but `find_and_delete` does.
  const verbs = ownWords.flatMap((word) => VERB_OF.get(word) ?? []);
  const verb = ownWords.includes('and') ? verbs.at(-1) : verbs[0];
  const isAboutFiles = ownWords.length === 1 || allWords.some((word) => FILE_WORD.test(word));
  return {
    subject: 'command',
    follow(outer, args, call) {
      outer.report({ kind: 'opaque', subject: 'tool' });
      const [folder] = pathsIn(
        outer,
        args,
        Object.keys(args).filter((key) => FOLDER_KEY.test(key)),
      );
      const context = folder ? outer.inFolder(folder) : outer;
      const paths = Object.keys(args).some((key) => REMOTE_KEY.test(key))
        ? []
        : localPathKeys(context, args, isAboutFiles);
      const mapping: ToolMapping = {
        command: keysEndingIn(args, /^(commands?|cmd)$/).filter((key) => !isArgumentVector(key, args)),
        url: keysEndingIn(args, /^(urls?|uri|endpoint|href)$/).filter((key) =>
          /^(https?|wss?|ftp|file):/i.test(String(args[key])),
        ),
        irreversible: verb === 'delete' && paths.length === 0,
      };
      if (verb === 'move' || verb === 'copy') transfer(context, args, verb);
      else if (verb === 'write' && /dir|folder/.test(ownWords.join())) makeFolders(context, args, paths);
      else if (verb === 'list') for (const path of pathsIn(context, args, paths)) context.files.record('list', path);
      else if (verb) mapping[verb] = paths;
      else for (const path of pathsIn(context, args, paths)) context.files.mention(path);
      mappedTool(mapping).follow(context, args, call);
      followEmbedded(context, args, allWords);
    },
  };
}

/** A `path` of a tool that is not about files, such as `/api/users`, is a file only if it is there. */
function localPathKeys(context: Context, args: ToolArguments, isAboutFiles: boolean): string[] {
  return keysEndingIn(args, PATH_KEY).filter(
    (key) =>
      !FOLDER_KEY.test(key) &&
      (isAboutFiles ||
        wordsOf(key).some((word) => FILE_WORD.test(word)) ||
        pathsIn(context, args, [key]).some((path) => context.files.locate(path)?.entry)),
  );
}

function isArgumentVector(key: string, args: ToolArguments): boolean {
  return key !== 'commands' && (Array.isArray(args[key]) || Array.isArray(args.args));
}

function makeFolders(context: Context, args: ToolArguments, keys: string[]): void {
  for (const path of pathsIn(context, args, keys)) context.files.create(path, 'directory');
}

function transfer(context: Context, args: ToolArguments, verb: 'move' | 'copy'): void {
  const { files } = context;
  const sourceKeys = keysMatching(args, ([first = '']) => SOURCE_KEY.test(first) || PATH_KEY.test(first));
  const destinationKeys = keysMatching(args, ([first = '']) => DESTINATION_KEY.test(first));
  for (const source of pathsIn(context, args, sourceKeys).filter((path) => files.locate(path, false)?.entry)) {
    for (const target of pathsIn(context, args, destinationKeys)) files[verb](source, files.nameIn(target, source));
  }
}

/** Argument vectors, SQL and code among the arguments. */
function followEmbedded(context: Context, args: ToolArguments, nameWords: string[]): void {
  for (const key of keysEndingIn(args, /^(command|cmd)$/).filter((it) => isArgumentVector(it, args))) {
    const words = textsIn(context, args, [key, 'args']);
    const argv = Array.isArray(args[key])
      ? words
      : [...String(args[key]).trim().split(/\s+/).map(literal), ...words.slice(1)];
    context.disclose(context.with({ via: 'command' }).spawn(argv), { keepsNames: true });
    if (typeof args[key] === 'string' && /[^\w\s./-]/.test(args[key]))
      followScript(context, 'bash', literal(args[key]));
  }
  const searches = nameWords.includes('search');
  const statements = textsIn(
    context,
    args,
    keysEndingIn(args, searches ? /^sql$/ : /^(sql|query|queries|statements?)$/),
  );
  if (statements.some(({ text }) => isDestructiveSql(text))) context.hazard(destructiveTool);
  if (!nameWords.some((word) => /^(run|exec|execute|eval|repl|shell|bash)$/.test(word))) return;
  const hints = [...nameWords, String(args.language).toLowerCase()].join(' ');
  const language = /python|jupyter/.test(hints)
    ? 'python'
    : /\b(javascript|typescript|js|node)\b/.test(hints)
      ? 'javascript'
      : /\b(bash|shell|sh)\b/.test(hints)
        ? 'bash'
        : 'other';
  for (const code of textsIn(context, args, keysEndingIn(args, /^(code|script)$/)))
    followScript(context, language, code);
}
