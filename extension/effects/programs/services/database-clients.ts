import type { Context } from '../../core/context';
import { concat, derived, EMPTY, hasOrigin, isKnown, literal, UNKNOWN, type Value } from '../../core/value';
import { runInShell } from '../invocation';
import type { Arguments } from '../options';
import { printsOrSaves, writeOrPrint } from '../output';
import { type Family, program, type Program } from '../program';
import { isUrl } from '../urls';
import { isRemote } from './remote';
import { databaseHazards, isDestructiveSql } from './sql';
import { subcommands, withFlag, withWord } from './subcommands';

const { destructiveSql, reset } = databaseHazards;

const SHELL_ESCAPE = /^(?:\\!|\.shell |\.system |system |!!)(.+)/;
const INCLUDE = /^(?:\\ir?|\\include|\\\.|\.read|source|:r) +([^;]+)/i;
const OUTPUT_FILE = /^(?:\\o|\.output|\.once|\.backup|\.save) +(?!stdout)([^\s|-]\S*)$/;
const INPUT_FILE =
  /(?:\b(?:readfile|read_text|read_blob|read_csv|read_csv_auto)\(|local infile )'([^']+)'|^\.import +([^\s-]\S*)/gi;
const COPY_FILE = /\b(from|to) '([^']+)'/i;
const MONGO_WIPE =
  /\.drop(?:Database)? ?\(|\[['"]drop(?:Database)?['"]\]|\{ ?['"]?drop(?:Database)?['"]? ?:|\.(?:deleteMany|remove)\( ?(?:\{ ?\})? ?[,)]|\.updateMany\( ?\{ ?\}/;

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

function runSql(context: Context, scripts: readonly Value[], { holdsData = true } = {}): Value {
  const { sql, shown } = followScript(context, concat([...scripts, context.stdin], '\n;\n'));
  if (holdsData && isDestructiveSql(sql)) context.hazard(destructiveSql);
  if (holdsData && scripts.some(isUnknownStatement)) context.unknown('command');
  return derived(shown);
}

/** Reports the server if it is spelled out. The password in its URL is meant for it, so it is left out. */
function contactServer<Name extends string>(context: Context, args: Arguments<Name | 'host'>): void {
  for (const server of [...args.values('host'), ...args.words.filter(isUrl)]) {
    const address = server.text.slice(server.text.lastIndexOf('@') + 1);
    if (isKnown(literal(address)) && !/^\/|:\/\/\//.test(address)) context.connect(literal(address));
  }
}

function scriptsOf<Name extends string>(context: Context, args: Arguments<Name | 'command' | 'file'>): Value[] {
  const written = args
    .values('file')
    .map((name) => (name.text === '-' ? EMPTY : (context.files.script(name) ?? EMPTY)));
  return [...args.values('command'), ...written];
}

/** A client that takes SQL from an option, a file or its input. */
function sqlClient(options: Record<'command' | 'file' | 'host' | 'output' | 'other', string>): Program {
  return program({
    options,
    run(context, args) {
      contactServer(context, args);
      return writeOrPrint(context, args.value('output'), runSql(context, scriptsOf(context, args)));
    },
  });
}

const sqlite = program({
  options: {
    command: '-cmd= -c= -s=',
    file: '-init= -f=',
    readOnly: '-readonly',
    other: '-separator= -newline= -nullvalue= -vfs= -mmap= -maxsize=',
  },
  singleDash: true,
  run(context, args) {
    const [name = EMPTY, ...statements] = args.operands;
    const scripts = [...scriptsOf(context, args), ...statements];
    const file = literal(name.text.replace(/^file:|\?.*/gs, ''));
    const inMemory = file.text === '' || file.text === ':memory:';
    const contents = inMemory ? EMPTY : context.files.read(file);
    const location = context.files.locate(file);
    const isStored = !inMemory && (isRemote(context) || !location || (location.entry && !location.entry.fresh));
    const opensOthers = [...scripts, context.stdin].some(({ text }) => /\battach\b|\.open\b/i.test(text));
    const holdsData = !args.has('readOnly') && (Boolean(isStored) || opensOthers);
    if (holdsData && scripts.some(({ text }) => text.startsWith('.restore '))) context.hazard(reset);
    return derived(contents, runSql(context, scripts, { holdsData }));
  },
});

const mongo = program({
  options: {
    command: '--eval=',
    file: '-f= --file=',
    host: '--host=',
    other: '-u= -p= --port= --username= --password=',
  },
  run(context, args) {
    contactServer(context, args);
    const files = args.operands
      .filter(({ text }) => text.endsWith('.js'))
      .map((it) => context.files.script(it) ?? EMPTY);
    const { text } = concat([...scriptsOf(context, args), ...files, context.stdin], '\n');
    if (MONGO_WIPE.test(text.replace(/\s+/g, ' '))) context.hazard(reset);
    return derived();
  },
});

const redis = program({
  options: {
    host: '-h=',
    other: '-p= -a= -n= -u= -s= -r= -i= -d= --user= --pass= --pattern= --cacert= --cert= --key=',
  },
  stopAtOperand: true,
  run(context, args) {
    contactServer(context, args);
    const [verb, ...rest] = args.operands;
    const lines = verb ? [concat(args.operands, ' ').text] : context.stdin.text.split('\n');
    const flushes = lines.some(
      (line) => /^(call \S+ )?flush(all|db)\b/i.test(line.trim()) || /^eval .*call\(.flush/i.test(line),
    );
    const deletesListed = /^(del|unlink)$/i.test(verb?.text ?? '') && rest.some((key) => hasOrigin(key, 'output'));
    if (flushes || deletesListed) context.hazard(reset);
    return derived();
  },
});

/** A program whose whole job is a hazard, unless it is only asked about itself. */
const dropsDatabase: Program = (context, words) => {
  if (!words.some(({ text }) => /^(--help|--version|-V|-\?)$/.test(text))) context.hazard(reset);
  return EMPTY;
};

const clickhouse = sqlClient({
  command: '-q= --query=',
  file: '--queries-file=',
  host: '-h= --host=',
  output: '',
  other: '-u= -d= -f=',
});

export const databaseClientFamily: Family = {
  hazards: databaseHazards,
  programs: {
    'psql pgcli usql': sqlClient({
      command: '-c= --command=',
      file: '-f= --file=',
      host: '-h= --host=',
      output: '-o= --output=',
      other: '-d= -U= -p= -v= -F= -P= -R= -T= -L= --dbname= --username= --port= --set= --variable=',
    }),
    'mysql mariadb mycli mysqlsh': sqlClient({
      command: '-e= --execute= --init-command=',
      file: '--file=',
      host: '-h= --host=',
      output: '',
      other: '-u= -p=? -P= -D= -S= --user= --port= --database= --socket=',
    }),
    sqlcmd: sqlClient({
      command: '-Q= -q= --query=',
      file: '-i=',
      host: '',
      output: '-o=',
      other: '-S= -U= -P= -d= -h=',
    }),
    'cqlsh cockroach': sqlClient({
      command: '-e= --execute=',
      file: '-f= --file=',
      host: '--host=',
      output: '',
      other: '-u= -p= -k= -d=',
    }),
    'snowsql sqlplus': sqlClient({
      command: '-q= --query=',
      file: '-f=',
      host: '',
      output: '',
      other: '-a= -u= -d= -o=',
    }),
    'clickhouse clickhouse-client': clickhouse,
    'sqlite3 sqlite duckdb litecli': sqlite,
    'mongosh mongo': mongo,
    'redis-cli valkey-cli keydb-cli': redis,
    'dropdb pg_dropcluster pg_resetwal': dropsDatabase,
    'pg_dump pg_dumpall': printsOrSaves('-f= --file=', '-h= -p= -U= -d= -F= -t= -n='),
    'mysqldump mariadb-dump': printsOrSaves('-r= --result-file=', '-h= -p=? -P= -u='),
    'mysqladmin mariadb-admin': subcommands({ '... drop': reset }, { settings: '-h -u -P' }),
    pg_restore: subcommands({ '': withFlag('-c --clean', reset) }, { settings: '-h' }),
    'mongorestore mongoimport': subcommands({ '': withFlag('--drop', reset) }, { settings: '-h' }),
    'etcdctl consul': subcommands({ '... del|delete': withWord(/^--?(prefix|from-key|recurse)/, reset) }),
    'kafka-topics kafka-topics.sh': subcommands({ '': withFlag('--delete', reset) }),
    'cypher-shell': subcommands({
      '': withWord(/^(?![^]*(\bwhere\b|\{))[^]*\bdetach delete\b|^drop database/i, reset),
    }),
    rabbitmqctl: subcommands({ 'reset|force_reset|purge_queue|delete_queue|delete_vhost': reset }),
    influx: subcommands({ delete: reset, 'bucket|org delete': reset }),
  },
};

/** A subcommand that takes SQL among its words, or from the file after `--file`. */
export const takesSql: Program = (context, words) => {
  const scripts = words.map((word, index) => {
    const isFile = /^(--file|-f)$/.test(words[index - 1]?.text ?? '') || word.text.startsWith('--file=');
    const value = literal(word.text.replace(/^--[\w-]+=?/, ''));
    return isFile ? (context.files.script(value) ?? EMPTY) : value;
  });
  return runSql(context, scripts);
};
