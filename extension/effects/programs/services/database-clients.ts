import { baseName } from '../../../common/paths';
import type { Context } from '../../core/context';
import { joinTargets } from '../../core/target';
import { concat, derived, EMPTY, hasOrigin, isKnown, literal, type Value, withText } from '../../core/value';
import { changesNothing } from '../dry-run';
import { type Arguments, optionParser } from '../options';
import { printsOrSaves, writeOrPrint } from '../output';
import { type Family, program, type Program } from '../program';
import { withSideEffects } from '../side-effects';
import { runUnlisted } from '../unlisted';
import { isUrl } from '../urls';
import { productionHazards } from './production-hazards';
import { isRemote } from './remote';
import { databaseHazards } from './sql';
import { aimed, on, subcommands, withFlag, withWord } from './subcommands';
import {
  databaseHost,
  databaseTarget,
  hostedTarget,
  LOCAL,
  localized,
  named,
  nameOf,
  optionValues,
  type TargetReader,
} from './targets';
import { mayWriteUnseen, runSql, sqlIn } from './sql-scripts';

const { reset } = databaseHazards;
const { writeDatabase } = productionHazards;

const MONGO_WIPE =
  /\.drop(?:Database)? ?\(|\[['"]drop(?:Database)?['"]\]|\{ ?['"]?drop(?:Database)?['"]? ?:|\.(?:deleteMany|remove)\( ?(?:\{ ?\})? ?[,)]|\.updateMany\( ?\{ ?\}/;

const MONGO_WRITE =
  /\.(?:(?:insert|update|delete|replace)(?:One|Many)?|remove|save|bulkWrite|findOneAnd\w{1,10}|findAndModify|renameCollection|(?:create|drop)(?:Index|Indexes|User)|createCollection) ?\(|\$(?:out|merge)\b/;
const REDIS_WRITE =
  /^([mhl]?set(ex|nx)?|hmset|[hx]?del|unlink|getdel|p?expire(at)?|persist|rename|h?(incr|decr)\w*|append|b?[lr]p(ush|op)\w*|l(rem|trim|insert|move)|[szx]add|[sz]rem\w*|[sz]pop\w*|s?move|swapdb|xtrim|publish|eval|restore|shutdown|config set|(replica|slave)of)\b/i;
/** A client connects to one of these only to work on another. */
const MAINTENANCE_DATABASE = /^(postgres|template1|master|mysql)$/;
/** Reports the server if it is spelled out. The password in its URL is meant for it, so it is left out. */
function contactServer<Name extends string>(context: Context, args: Arguments<Name | 'host'>): void {
  for (const server of [...args.values('host'), ...args.words.filter(isUrl)]) {
    const address = server.text.slice(server.text.lastIndexOf('@') + 1);
    if (isKnown(literal(address)) && !/^\/|:\/\/\//.test(address)) context.connect(literal(address));
  }
}

function scriptsOf<Name extends string>(context: Context, args: Arguments<Name | 'command' | 'file'>): Value[] {
  const written = args.values('file').map((name) => (name.text === '-' ? EMPTY : sqlIn(context, name)));
  return [...args.values('command'), ...written];
}

type ServerOption = 'host' | 'database';

/** The context for a client's statements. `variables` are those that name its host and its database, if no word does. */
function onDatabase<Name extends string>(
  context: Context,
  args: Arguments<Name | ServerOption>,
  operands: readonly Value[],
  variables = '',
): Context {
  return context.aimedAt(() => {
    const [host = [], database = []] = variables.split(' ').map((name) => [context.state.variables(name) ?? []].flat());
    // A login path stands for a server that is kept in the user's own settings.
    const settings = named('hint', ...optionValues(args.words, ['--defaults-file', '--defaults-extra-file']));
    const hosts = args.has('host') ? args.values('host') : [...host, ...optionValues(args.words, ['--login-path'])];
    const spelled = [...args.values('database'), ...operands];
    const databases = (spelled.length > 0 ? spelled : database).filter(({ text }) => !MAINTENANCE_DATABASE.test(text));
    return joinTargets(
      ...hosts.map((it) => databaseHost(withText(it, localized(it.text)))),
      ...databases.map(databaseTarget),
      settings,
    );
  });
}

/** A client that takes SQL from an option, a file or its input. */
function sqlClient(
  options: Record<ServerOption | 'command' | 'file' | 'output' | 'other', string>,
  variables = '',
  addressIn = (operand: Value): Value => operand,
): Program {
  return program({
    options,
    run(outer, args) {
      const context = onDatabase(outer, args, args.operands.slice(0, 1).map(addressIn), variables);
      contactServer(context, args);
      return writeOrPrint(context, args.value('output'), runSql(context, scriptsOf(context, args)));
    },
  });
}

const sqlite = program({
  options: {
    command: '-cmd= -c= -s= -e= -execute=',
    file: '-init= -f=',
    readOnly: '-readonly',
    other: '-separator= -newline= -nullvalue= -vfs= -mmap= -maxsize=',
  },
  singleDash: true,
  run(outer, args) {
    const [name = EMPTY, ...statements] = args.operands;
    const context = outer.aimedAt(() => joinTargets(named('database', baseName(name.text)), LOCAL));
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
    database: '',
    other: '-u= -p= --port= --username= --password= --authenticationDatabase=',
  },
  run(outer, args) {
    const addresses = args.operands.filter(({ text }) => !text.endsWith('.js')).slice(0, 1);
    // `host/database` is a URL without its scheme.
    const context = onDatabase(
      outer,
      args,
      addresses.map((it) => (/^[^:]*(:\d+)?\/(?!\/)/.test(it.text) ? withText(it, `mongodb://${it.text}`) : it)),
    );
    contactServer(context, args);
    const files = args.operands.filter(({ text }) => text.endsWith('.js')).map((it) => sqlIn(context, it));
    const scripts = [...scriptsOf(context, args), ...files, context.stdin];
    const text = concat(scripts, '\n').text.replace(/\s+/g, ' ');
    if (MONGO_WIPE.test(text)) context.hazard(reset);
    else if (MONGO_WRITE.test(text) || scripts.some(mayWriteUnseen)) context.hazard(writeDatabase);
    return derived();
  },
});

const redis = program({
  options: {
    host: '-h=',
    database: '-u=',
    saves: '--rdb= --functions-rdb=',
    script: '--eval=',
    other: `-p= -a= -n= -s= -r= -i= -d= -D= -t= -X= -c -x -e --tls --raw --csv --sni= --user= --pass= --pattern= --count=
      --cacert= --cacertdir= --cert= --key=`,
  },
  stopAtOperand: true,
  run(outer, args) {
    const context = onDatabase(outer, args, []);
    contactServer(context, args);
    for (const name of args.values('saves')) context.files.write(name, derived());
    const [verb, ...rest] = args.operands;
    const typed = verb ? [concat(args.operands, ' ').text] : context.stdin.text.split('\n');
    const scripts = args.values('script').map((name) => `eval ${sqlIn(context, name).text.replace(/\s+/g, ' ')}`);
    const lines = scripts.length > 0 ? scripts : typed;
    const flushes = lines.some(
      (line) => /^(call \S+ )?flush(all|db)\b/i.test(line.trim()) || /^eval .*call\(.flush/i.test(line),
    );
    const deletesListed = /^(del|unlink)$/i.test(verb?.text ?? '') && rest.some((key) => hasOrigin(key, 'output'));
    if (flushes || deletesListed) context.hazard(reset);
    else if (lines.some((line) => REDIS_WRITE.test(line.trim())) || (!verb && mayWriteUnseen(context.stdin)))
      context.hazard(writeDatabase);
    return derived();
  },
});

function serverFrom(flags: string): TargetReader {
  return (_, words) => joinTargets(...optionValues(words, flags.split(' ')).map(databaseHost));
}

/** A program whose whole job is a hazard, unless it is only asked about itself. */
const dropsDatabase = program({
  options: {
    host: '-h= --host=',
    database: '',
    other: '-p= -U= --port= --username= --maintenance-db= --if-exists --echo --password',
  },
  run(context, args) {
    if (!changesNothing(args.words, '--version -V -n'))
      onDatabase(context, args, args.operands, 'PGHOST').hazard(reset);
  },
});

const pgRestore = program({
  options: {
    host: '-h= --host=',
    database: '-d= --dbname=',
    output: '-f= --file=',
    drops: '-c --clean',
    looks: '-l -V --list --version',
    other: '-F= -I= -j= -L= -n= -N= -P= -S= -t= -T= -p= -U=',
  },
  run(outer, args) {
    const context = onDatabase(outer, args, [], 'PGHOST');
    // With a file to write, it makes a script and leaves the database alone.
    if (args.has('output')) return writeOrPrint(context, args.value('output'), derived());
    if (!args.has('looks') && !changesNothing(args.words)) context.hazard(args.has('drops') ? reset : writeDatabase);
    return runUnlisted(context, args.operands);
  },
});

const parseMongoLoader = optionParser({ host: '-h= --host=', database: '-d= --db= --uri=' }, { exactNames: true });
const loadsMongo = subcommands(
  { '': [withFlag('--drop', reset), writeDatabase] },
  { settings: '-h', dryRun: '--version' },
);

function mysqlClient(other: string, logs: string): Program {
  const client = sqlClient(
    {
      command: '-e= --execute= --init-command=',
      file: '--file=',
      host: '-h= --host=',
      database: '-D= --database= --uri=',
      output: '',
      other: `-u= -P= -S= --user= --port= --socket= ${other}`,
    },
    'MYSQL_HOST',
    (operand) => (isUrl(operand) ? operand : literal(nameOf(operand))),
  );
  return withSideEffects({ logs, runs: '--pager' }, client);
}

const psql = sqlClient(
  {
    command: '-c= --command=',
    file: '-f= --file=',
    host: '-h= --host=',
    output: '-o= --output=',
    database: '-d= --dbname=',
    other: `-U= -p= -v= -F= -P= -R= -T= -L= --username= --port= --set= --variable= --pset= --field-separator= --log-file=
      --csv --tuples-only --expanded --single-transaction --echo-all --password`,
  },
  'PGHOST PGDATABASE',
);

/** The shell of InfluxDB 1. Later versions have subcommands. */
const influxShell = sqlClient({
  command: '-execute=',
  file: '',
  host: '-host=',
  database: '-database=',
  output: '',
  other: '-port= -username= -password= -format= -pretty',
});

const clickhouse = sqlClient({
  command: '-q= --query=',
  file: '--queries-file=',
  host: '-h= --host=',
  database: '-d= --database=',
  output: '',
  other: '-u= -f= --user= --password= --port=',
});

const cockroach = sqlClient({
  command: '-e= --execute=',
  file: '-f= --file=',
  host: '--host=',
  database: '-d= --database= --url=',
  output: '',
  other: '-u= --user= --certs-dir=',
});

/** Snowflake has no local server. */
const snowflake = aimed(
  hostedTarget({ account: '-a -c --connection' }),
  sqlClient({
    command: '-q= --query=',
    file: '-f= --filename=',
    host: '',
    database: '-d= --dbname= --database=',
    output: '',
    other: '-a= -c= -u= -o= -r= -s= -w= --connection=',
  }),
);

export const databaseClientFamily: Family = {
  hazards: databaseHazards,
  programs: {
    'psql pgcli usql': withSideEffects({ logs: '-L --log-file' }, psql),
    'mysql mariadb mysqlsh': mysqlClient('-p=? --tee=', '--tee'),
    mycli: mysqlClient('-p= -R= -l= --password= --logfile=', '-l --logfile'),
    sqlcmd: sqlClient({
      command: '-Q= -q= --query=',
      file: '-i=',
      host: '-S=',
      database: '-d=',
      output: '-o=',
      other: '-U= -P= -h=',
    }),
    cockroach: subcommands({ sql: cockroach }),
    cqlsh: sqlClient(
      {
        command: '-e= --execute=',
        file: '-f= --file=',
        host: '',
        database: '-k=',
        output: '',
        other: '-u= -p=',
      },
      '',
      (host) => concat([literal('cql://'), host]),
    ),
    'trino presto': sqlClient({
      command: '--execute=',
      file: '-f= --file=',
      host: '--server=',
      database: '--catalog=',
      output: '',
      other: '--user= --schema=',
    }),
    'mysqlimport mariadb-import createdb': subcommands(
      { '': writeDatabase },
      { settings: '-h', dryRun: '--version -V', target: serverFrom('-h --host') },
    ),
    pgloader: subcommands(
      { '': writeDatabase },
      { target: (_, words) => databaseTarget(words.findLast(isUrl) ?? words.at(-1) ?? EMPTY) },
    ),
    bcp: subcommands({ '* in': writeDatabase }, { target: serverFrom('-S') }),
    snowsql: snowflake,
    snow: subcommands({ sql: snowflake }),
    sqlplus: sqlClient(
      {
        command: '-q= --query=',
        file: '-f=',
        host: '',
        database: '',
        output: '',
        other: '',
      },
      '',
      (login) => withText(login, `oracle://${/@(?:\/\/)?([^@]*)$/.exec(login.text)?.[1] ?? ''}`),
    ),
    clickhouse: (context, words) => clickhouse(context, words.slice(words[0]?.text === 'client' ? 1 : 0)),
    'clickhouse-client': clickhouse,
    'sqlite3 sqlite duckdb litecli': sqlite,
    'mongosh mongo': mongo,
    'redis-cli valkey-cli keydb-cli': redis,
    'dropdb pg_dropcluster pg_resetwal': dropsDatabase,
    pg_dump: printsOrSaves('-f= --file=', '-h= -p= -U= -d= -F= -t= -T= -n= -N= -j= -Z= -e= -E= -S='),
    pg_dumpall: printsOrSaves('-f= --file=', '-h= -p= -U= -d= -l= -E= -S='),
    'mysqldump mariadb-dump': withSideEffects(
      { logs: '--log-error', builds: '-T --tab' },
      printsOrSaves('-r= --result-file=', '-h= -p=? -P= -u= -S= -T= -w='),
    ),
    'mysqladmin mariadb-admin': subcommands(
      { '... drop': on({ database: '1' }, reset), '... create|password|shutdown': writeDatabase },
      { settings: '-h -u -P -S', target: serverFrom('-h --host') },
    ),
    pg_restore: pgRestore,
    'mongorestore mongoimport': (context, words) =>
      loadsMongo(onDatabase(context, parseMongoLoader(words), words.filter(isUrl)), words),
    'etcdctl consul': subcommands(
      {
        'get|watch': runUnlisted,
        '... del|delete': [withWord(/^--?(prefix|from-key|recurse)/, reset), writeDatabase],
        '... put|compaction': writeDatabase,
        'member add|remove|update': writeDatabase,
      },
      { target: serverFrom('--endpoints -http-addr') },
    ),
    'kafka-topics kafka-topics.sh': subcommands(
      { '': [withFlag('--delete', reset), withFlag('--create --alter', productionHazards.change)] },
      { target: serverFrom('--bootstrap-server') },
    ),
    'kafka-consumer-groups kafka-consumer-groups.sh kafka-configs kafka-configs.sh': subcommands(
      { '': withFlag('--execute --alter --delete --delete-offsets', productionHazards.change) },
      { target: serverFrom('--bootstrap-server') },
    ),
    'kafka-console-producer kafka-console-producer.sh': subcommands(
      { '': productionHazards.change },
      { target: serverFrom('--bootstrap-server --broker-list') },
    ),
    'kcat kafkacat': subcommands({ '': withFlag('-P', productionHazards.change) }, { target: serverFrom('-b') }),
    rabbitmqadmin: subcommands(
      { 'purge|delete': reset, 'publish|declare|import': productionHazards.change },
      { settings: '-H --host', target: serverFrom('-H --host') },
    ),
    'cypher-shell': subcommands(
      {
        '': [
          withWord(/^(?![^]*(\bwhere\b|\{))[^]*\bdetach delete\b|^drop database/i, reset),
          withWord(/\b(create|merge) ?\(|\b(set|delete|remove) \w/i, writeDatabase),
        ],
      },
      { target: serverFrom('-a --address --uri') },
    ),
    rabbitmqctl: subcommands({ 'reset|force_reset|purge_queue|delete_queue|delete_vhost': reset }),
    influx: subcommands(
      { delete: reset, 'bucket|org delete': reset, write: on(serverFrom('--host'), writeDatabase) },
      {
        otherwise: (context, words) =>
          (words.some(({ text }) => text === '-execute') ? influxShell : runUnlisted)(context, words),
      },
    ),
  },
};
