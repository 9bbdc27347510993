import type { SourceLanguage } from '../core/trace';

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

export const FILE_WORD = /^(files?|filename|filepath|director(y|ies)|dirs?|folders?|fs|filesystem|notebook)$/;
/** Verbs that destroy only some things: `reset_database`, but not `reset_zoom`. */
const DESTROYS_DATA =
  /\b(reset|clear|empty|kill)( \w+)? (databases?|db|tables?|collections?|buckets?|data|index|process(es)?)$/;
const SHELL_WORD = /^(shell|bash|sh|terminal|powershell|pwsh)$/;

/** What the name of an unknown tool says about it. */
export interface ToolName {
  verb: Verb | undefined;
  isAboutFiles: boolean;
  /** `create_directory`, but not `create_file_in_directory`. */
  makesFolder: boolean;
  /** Its path is a local one even beside a bucket or host. */
  uploads: boolean;
  searches: boolean;
  isShell: boolean;
  runsCode: boolean;
  words: string[];
  /** The words without those of its MCP server. */
  ownWords: string[];
}

export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/);
}

export function readToolName(name: string): ToolName {
  const words = wordsOf(name);
  const ownWords = wordsOf(name.replace(/^mcp__.*?__/, ''));
  const says = (pattern: RegExp): boolean => ownWords.some((word) => pattern.test(word));
  const verb = verbOf(ownWords);
  const isShell = says(SHELL_WORD);
  return {
    verb,
    isAboutFiles: ownWords.length === 1 || words.some((word) => FILE_WORD.test(word)),
    makesFolder: verb === 'write' && says(/^(director(y|ies)|dirs?|folders?)$/) && !says(/^files?$/),
    uploads: says(/^(upload|attach)$/),
    searches: words.includes('search'),
    isShell,
    runsCode: isShell || words.some((word) => /^(run|exec|execute|eval|repl|shell|bash)$/.test(word)),
    words,
    ownWords,
  };
}

/** The first verb counts, so `get_trash` destroys nothing, but `find_and_delete` and `delete_and_list` do. */
function verbOf(words: string[]): Verb | undefined {
  const verbs = words.flatMap((word) => VERB_OF.get(word) ?? []);
  if (verbs.length === 0 && DESTROYS_DATA.test(words.join(' '))) return 'delete';
  if (!words.includes('and')) return verbs[0];
  return verbs.includes('delete') ? 'delete' : verbs.at(-1);
}

/** The language that a tool's name, or its `language` argument, speaks of. */
export function languageOf({ words }: ToolName, given: unknown): SourceLanguage {
  const hints = [...words, String(given).toLowerCase()].join(' ');
  if (/python|jupyter/.test(hints)) return 'python';
  if (/\b(javascript|typescript|js|node)\b/.test(hints)) return 'javascript';
  if (/\b(power ?shell|pwsh)\b/.test(hints)) return 'powershell';
  return /\b(bash|shell|sh|terminal)\b/.test(hints) ? 'bash' : 'other';
}
