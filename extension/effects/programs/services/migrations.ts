import type { Context } from '../../core/context';
import type { Hazard } from '../../core/hazard';
import { joinTargets, NO_TARGET } from '../../core/target';
import { derived, literal, type Value } from '../../core/value';
import { changesNothing } from '../dry-run';
import { type Family, program, type Program } from '../program';
import { withSideEffects } from '../side-effects';
import { runUnlisted } from '../unlisted';
import { projectTarget } from './aim';
import { takesSql } from './sql-scripts';
import { productionHazards } from './production-hazards';
import { judgeAimedCode } from './project-runners';
import { databaseHazards } from './sql';
import { type Action, aimed, on, subcommands, withFlag, withoutFlag, withWord } from './subcommands';
import {
  likelyOperands,
  LOCAL,
  named,
  optionValues,
  REMOTE,
  targetFrom,
  type TargetNames,
  type TargetReader,
} from './targets';
import { judgeOutwardName } from './task-names';

const { reset } = databaseHazards;
const { change, deploy, migrate, test } = productionHazards;
const rollBack: Hazard = {
  id: 'database-roll-back',
  class: 'irreversible',
  summary: { en: 'Undoes migrations, which drops the data they added', zh: '回滚数据库迁移，其添加的数据将被删除' },
  doing: 'undoing migrations',
  example: 'alembic downgrade base',
};

interface FrameworkSettings {
  dryRun?: string;
  /** Its own ways to choose a database, beyond the usual variables and options. */
  names?: TargetNames;
  /** What a command that has no entry does. */
  others?: Program;
}

/** A program that works on the project's database. */
function framework(actions: Record<string, Action>, { names = {}, others, dryRun }: FrameworkSettings = {}): Program {
  const own = targetFrom({ hint: '-c --config', ...names });
  const target: TargetReader = (context, words) => joinTargets(projectTarget(context, words), own(context, words));
  return subcommands(others ? { ...actions, '': others } : actions, { dryRun, target });
}

/** How Django, Rails and Laravel spell a change to every row of a model's table. */
const EVERY_ROW =
  /\.objects(\.all\(\))?\.(delete|update)\(|\b[A-Z]\w{0,80}(\.(all\.)?(delete_all|destroy_all|update_all)\b|::(truncate\(|query\(\)->(delete|update)\())/;

function judgeConsoleCode(context: Context, words: readonly Value[]): void {
  if (changesNothing(words, '--sandbox')) return;
  if ([...words, context.stdin].some(({ text }) => EVERY_ROW.test(text))) context.hazard(reset);
  else judgeAimedCode(context, words);
}

/** A console, which runs the code that it is given. */
const runsCode: Program = (context, words) => {
  judgeConsoleCode(context, words);
  return runUnlisted(context, words);
};

/** A command that the project has added to its framework. */
const runsOwnCommand: Program = (context, words) => {
  const name = likelyOperands(words).find(({ text }) => !text.includes('='));
  if (name)
    judgeOutwardName(
      context,
      name,
      words.filter((word) => word !== name),
    );
  return runUnlisted(context, words);
};

const djangoShell = program({
  options: { command: '-c= --command=', other: '-i= -v=' },
  run(context, args) {
    judgeConsoleCode(context, args.words);
    return context.interpret('python', args.value('command') ?? context.stdin, [literal('-c')]);
  },
});

const django = framework(
  {
    'flush|reset_db|reset_schema': reset,
    migrate: [withWord(/^zero$/, rollBack), migrate],
    'loaddata|createsuperuser|changepassword|clearsessions|createcachetable|remove_stale_contenttypes': migrate,
    test,
    dbshell: takesSql,
    dumpdata: withSideEffects({ builds: '-o --output' }),
    'shell|shell_plus': djangoShell,
    'makemigrations|showmigrations|sqlmigrate|squashmigrations|collectstatic|compilemessages|makemessages|diffsettings|inspectdb|runserver':
      runUnlisted,
  },
  { dryRun: '--plan --fake --check', others: runsOwnCommand },
);

const supabaseTarget: TargetReader = (context, words) => {
  const project = targetFrom({ project: '--project-ref --linked=.' })(context, words);
  return joinTargets(projectTarget(context, words), project, project.parts.length > 0 ? REMOTE : NO_TARGET);
};
/** These subcommands work on the linked project unless they are told otherwise. */
const linked: TargetReader = (context, words) => {
  const spelled = supabaseTarget(context, words);
  if (words.some(({ text }) => text === '--local')) return LOCAL;
  return spelled.parts.some(({ kind }) => kind === 'host' || kind === 'project')
    ? spelled
    : targetFrom({ project: '@supabase. =.' }, REMOTE)(context, words);
};

const supabase = subcommands(
  {
    'db reset': reset,
    'db query': takesSql,
    'db push': on(linked, migrate),
    stop: withFlag('--no-backup', reset),
    'migration down': rollBack,
    'migration up': migrate,
    'migration repair': on(linked, migrate),
    'projects|branches delete': on({ resource: '1' }, reset),
    'storage rm': reset,
    'functions deploy': on(linked, deploy),
    'config push': on(linked, deploy),
    'secrets set|unset': on(linked, productionHazards.changeCloud),
  },
  { target: supabaseTarget },
);

const rails = framework(
  {
    '... db:drop*|db:reset*|db:purge*|db:migrate:reset|db:schema:load*|db:structure:load|db:truncate_all': reset,
    '... db:seed:replant|db:setup': reset,
    '... db:rollback*|db:migrate:down*|db:migrate:redo*|VERSION=0': rollBack,
    '... db:migrate:status*|db:version|db:schema:dump': runUnlisted,
    '... db:migrate*|db:seed*|db:prepare|db:create*|db:fixtures:load|data:migrate*': migrate,
    'runner|r|console|c': runsCode,
    'db|dbconsole': takesSql,
    'assets:*|g|generate|destroy|routes|about|credentials:*|zeitwerk:*|secret|stats|notes|middleware|version|log:*|tmp:*|webpacker:*|yarn:*|javascript:*|css:*|tailwindcss:*|release|release:*':
      runUnlisted,
  },
  {
    dryRun: '-T -D -P -W -n --tasks --describe --prereqs --where',
    names: { environment: '-e' },
    others: runsOwnCommand,
  },
);

/** `[DRIVER] [URL] COMMAND`, as the migration programs of Go take it. */
const goMigrator = framework(
  {
    'create|new': () => derived(),
    '... drop|reset': reset,
    '... down|down-to|rollback|redo': rollBack,
    '... up|up-to|up-by-one|migrate|goto|force|load': migrate,
  },
  { names: { environment: '-env' }, dryRun: '-dryrun' },
);

/** An alias such as `@production`, or a server after `--ssh`. */
const wordPressSite: TargetReader = (context, words) => {
  const alias = words.find(({ text }) => text[0] === '@');
  const site = joinTargets(named('environment', alias), targetFrom({ host: '--ssh' })(context, words));
  return alias && !/^@(local|dev|test)/.test(alias.text) ? joinTargets(site, REMOTE) : site;
};

export const migrationFamily: Family = {
  hazards: { rollBack },
  programs: {
    'django-admin django-admin.py manage.py': django,
    prisma: framework({
      'migrate reset': reset,
      'db push': [withFlag('--force-reset --accept-data-loss', reset), migrate],
      'migrate deploy|dev|resolve': migrate,
      'db seed': migrate,
      'db execute': takesSql,
    }),
    supabase,
    rails,
    rake(context, words) {
      for (const code of optionValues(words, ['-e', '-p', '-E', '--execute', '--execute-print', '--execute-continue']))
        context.interpret('ruby', code);
      return rails(context, words);
    },
    alembic: framework(
      { downgrade: rollBack, 'upgrade|stamp': migrate },
      { dryRun: '--sql', names: { environment: '-n --name' } },
    ),
    flask: framework(
      { 'db downgrade': rollBack, 'db upgrade|stamp': migrate, 'db|run|routes': runUnlisted, shell: runsCode },
      { dryRun: '--sql', others: runsOwnCommand },
    ),
    'aerich yoyo piccolo': framework({
      'downgrade|rollback|reapply': rollBack,
      'upgrade|apply|develop|mark|unmark': migrate,
      'migrations forwards': migrate,
    }),
    knex: framework({
      'migrate:rollback|migrate:down': rollBack,
      'migrate:latest|migrate:up|migrate:to|migrate:before|seed:run': migrate,
    }),
    'sequelize sequelize-cli': framework({
      'db:drop': reset,
      'db:migrate:undo*|db:seed:undo*': rollBack,
      'db:migrate|db:seed|db:seed:all|db:create': migrate,
    }),
    'typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm': framework(
      { 'schema:drop': reset, 'migration:revert': rollBack, 'migration:run|schema:sync': migrate, query: takesSql },
      { names: { hint: '-d --dataSource' } },
    ),
    'mikro-orm': framework({
      'schema:drop|schema:fresh|migration:fresh': reset,
      'migration:down': rollBack,
      'migration:up|seeder:run': migrate,
      'schema:update|schema:create': withFlag('-r --run', migrate),
    }),
    'drizzle-kit': framework({ drop: reset, 'push*': [withFlag('--force', reset), migrate], migrate }),
    'node-pg-migrate db-migrate migrate-mongo kysely graphile-migrate': framework(
      {
        'down|reset|redo|migrate:down|migrate:rollback': rollBack,
        'up|migrate|migrate:latest|migrate:up|seed:run': migrate,
      },
      { names: { environment: '-e' } },
    ),
    flyway: framework(
      { '... clean': reset, '... undo': rollBack, '... migrate|repair|baseline': migrate },
      { names: { hint: '-configFiles' } },
    ),
    liquibase: framework(
      {
        'dropAll|drop-all': reset,
        'rollback|rollbackCount|rollback-count|rollback-to-date': rollBack,
        'update|update-count|updateCount|update-to-tag|changelog-sync': migrate,
      },
      { names: { hint: '--defaults-file --defaultsFile' } },
    ),
    sqitch: framework({ 'revert|rebase|checkout': rollBack, deploy: on({ resource: '-t --target 1' }, migrate) }),
    dbt: framework(
      { 'run|build|seed|snapshot|run-operation': migrate },
      { names: { environment: '-t --target $DBT_TARGET' } },
    ),
    drush: aimed(
      (_, words) =>
        named(
          'environment',
          words.find(({ text }) => text[0] === '@'),
        ),
      framework({
        '... sql-drop|sql:drop|site-install|site:install|si': reset,
        '... sql-query|sql:query|sqlq': takesSql,
        '... updb|updatedb|cim|config:import|config-import|deploy': migrate,
      }),
    ),
    'ace payload': framework({
      '*:fresh|*:refresh|*:reset|db:wipe|db:truncate': reset,
      '*:rollback|*:down': rollBack,
      'migrate|migration:run|db:seed': migrate,
      test,
    }),
    hasura: subcommands(
      {
        'migrate apply': [withFlag('--down', rollBack), migrate],
        'metadata|seed|seeds apply': migrate,
        deploy: migrate,
      },
      { target: targetFrom({ host: '--endpoint $HASURA_GRAPHQL_ENDPOINT', settings: '--envfile' }) },
    ),
    'artisan sail': framework(
      {
        '... migrate:fresh|migrate:refresh|migrate:reset|db:wipe': reset,
        '... migrate:rollback': rollBack,
        '... migrate|db:seed': migrate,
        '... test|dusk': test,
        '... tinker': runsCode,
        'down|up|queue:clear|queue:flush|queue:restart|cache:clear': change,
      },
      { dryRun: '--pretend' },
    ),
    'console symfony': framework(
      {
        '... doctrine:database:drop|doctrine:schema:drop|d:d:d': reset,
        '... doctrine:fixtures:load': [withoutFlag('--append', reset), migrate],
        '... doctrine:migrations:migrate|doctrine:migrations:execute|doctrine:schema:update|d:m:m': migrate,
        '... doctrine:query:sql|dbal:run-sql': takesSql,
      },
      { dryRun: '--dump-sql', names: { environment: '-e' } },
    ),
    phinx: framework({ rollback: rollBack, 'migrate|seed:run': migrate }, { names: { environment: '-e' } }),
    mix: framework({
      '... ecto.drop*|ecto.reset*': reset,
      '... ecto.rollback': rollBack,
      '... ecto.migrate|ecto.setup|ecto.create|ecto.load|*seeds.exs': migrate,
    }),
    'dotnet dotnet-ef': framework(
      { '... database drop': reset, '... database update 0': rollBack, '... database update': migrate },
      { names: { hint: '' } },
    ),
    'diesel sqlx sea-orm-cli': framework({
      'database|db drop|reset': reset,
      'migration|migrate revert|redo|down': rollBack,
      'migration|migrate run|up': migrate,
      'database|db setup|create': migrate,
    }),
    'goose dbmate migrate sql-migrate': goMigrator,
    atlas: framework({
      'schema clean': reset,
      '... delete': reset,
      'migrate down': rollBack,
      'schema|migrate apply': migrate,
    }),
    wp: subcommands(
      {
        '... db drop|reset|clean': reset,
        '... site empty': reset,
        '... db query': takesSql,
        '... db import': migrate,
        '... search-replace': migrate,
        '... create|update|delete|install|activate|deactivate|set|add': change,
      },
      { target: wordPressSite },
    ),
  },
};
