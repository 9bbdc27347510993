import { baseName } from '../../../common/paths';
import type { Context } from '../../core/context';
import { concat, derived, EMPTY, hasOrigin, literal, UNKNOWN, unknown, type Value } from '../../core/value';
import { runInShell } from '../invocation';
import { type Program } from '../program';
import { productionHazards } from './production-hazards';
import { databaseHazards, isDestructiveSql, isWritingSql } from './sql';
import { named } from './targets';

const { destructiveSql } = databaseHazards;
const { writeDatabase } = productionHazards;

const SHELL_ESCAPE = /^(?:\\!|\.shell |\.system |system |!!)(.+)/;
const INCLUDE = /^(?:\\ir?|\\include|\\\.|\.read|source|:r) +([^;]+)/i;
const OUTPUT_FILE = /^(?:\\o|\.output|\.once|\.backup|\.save) +(?!stdout)([^\s|-]\S*)$/;
const INPUT_FILE =
  /(?:\b(?:readfile|read_text|read_blob|read_csv|read_csv_auto)\(|local infile )'([^']+)'|^\.import +([^\s-]\S*)/gi;
const COPY_FILE = /\b(from|to) '([^']+)'/i;
const DROPPED_DATABASE = /\bdrop\s{1,9}database\s{1,9}(?:if\s{1,9}exists\s{1,9})?["`[]?([\w\uFFFE\uFFFF-]+)["`\]]?/gi;
const READING_FILE = /report|quer(y|ies)|select|check|count|stats|list|show|verify|explain|analy[sz]|export/i;

function unquoted(text: string): Value {
  return literal(text.trim().replace(/^['"]|['"]$/g, ''));
}

/** Follows the lines that a client handles itself, and returns the SQL that is left and the files it shows. */
function followScript(context: Context, script: Value): { sql: string; shown: Value } {
  const { files } = context;
  const shown: Value[] = [];
  context.trace.spend(script.text.length / 64);
  const lines = script.text.split('\n').map((untrimmed) => {
    const line = untrimmed.trim();
    const [command, included, output] = [SHELL_ESCAPE, INCLUDE, OUTPUT_FILE].map((form) => form.exec(line)?.[1]);
    const [, direction, copied] = (/^\\copy/i.test(line) && COPY_FILE.exec(line)) || [];
    for (const [, call, imported] of line.matchAll(INPUT_FILE))
      shown.push(files.read(unquoted(call ?? imported ?? '')));
    if (command) shown.push(runInShell(context, [literal(command)]));
    if (output) files.write(unquoted(output), derived());
    if (copied && direction?.toLowerCase() === 'to') files.write(literal(copied), derived());
    else if (copied) shown.push(files.read(literal(copied)));
    if (included) return followScript(context.deeper(), files.script(unquoted(included)) ?? EMPTY).sql;
    return command || /^\.[a-z]/.test(line) ? ';' : line;
  });
  return { sql: lines.join('\n'), shown: concat(shown) };
}

/** A statement that comes whole from a variable may be anything. One from a file is beyond sight. */
function isUnknownStatement(script: Value): boolean {
  return hasOrigin(script, 'variable') && script.text.split(';').some((statement) => statement.trim()[0] === UNKNOWN);
}

/** SQL from a file or another program is beyond sight. It is taken to write, unless the file's name says otherwise. */
export function mayWriteUnseen({ text, origins }: Value): boolean {
  return (
    text.trim() === UNKNOWN &&
    origins.some((it) => (it.kind === 'file' ? !READING_FILE.test(baseName(it.path)) : it.kind === 'output'))
  );
}

/** Reports what SQL drops or changes. A dropped database is part of the target. */
export function judgeSql(context: Context, sql: string, hasUnseenPart = false): void {
  if (isDestructiveSql(sql)) {
    const dropped = [...sql.matchAll(DROPPED_DATABASE)].map(([, name]) => name);
    const dropsOthersToo = dropped.length > 0 && isDestructiveSql(sql.replace(DROPPED_DATABASE, ''));
    context.aimedAt(() => named(dropsOthersToo ? 'resource' : 'database', ...dropped)).hazard(destructiveSql);
  } else if (hasUnseenPart || isWritingSql(sql)) {
    context.hazard(writeDatabase);
  }
}

/** The text of a file of SQL, if it is within sight. */
export function sqlIn({ files }: Context, name: Value): Value {
  return files.script(name) ?? unknown({ kind: 'file', path: name.text });
}

export function runSql(context: Context, scripts: readonly Value[], { holdsData = true } = {}): Value {
  const { sql, shown } = followScript(context, concat([...scripts, context.stdin], '\n;\n'));
  if (holdsData) judgeSql(context, sql, [...scripts, context.stdin].some(mayWriteUnseen));
  if (holdsData && scripts.some(isUnknownStatement)) context.unknown('command');
  return derived(shown);
}

/** A subcommand that takes SQL among its words, or from the file after `--file`. */
export const takesSql: Program = (context, words) => {
  const scripts = words.map((word, index) => {
    const isFile = /^(--file|-f)$/.test(words[index - 1]?.text ?? '') || word.text.startsWith('--file=');
    const value = literal(word.text.replace(/^(--[\w-]+=?|-[ceq])/, ''));
    return isFile ? sqlIn(context, value) : value;
  });
  return runSql(context, scripts);
};
