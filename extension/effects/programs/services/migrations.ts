import type { Hazard } from '../../core/hazard';
import { derived, literal } from '../../core/value';
import { type Family, program } from '../program';
import { takesSql } from './database-clients';
import { databaseHazards } from './sql';
import { subcommands, withFlag, withWord } from './subcommands';

const { reset } = databaseHazards;
const rollBack: Hazard = {
  id: 'database-roll-back',
  class: 'irreversible',
  summary: { en: 'Undoes migrations, which drops the data they added', zh: '回滚数据库迁移，其添加的数据将被删除' },
  example: 'alembic downgrade base',
};

const django = subcommands(
  {
    'flush|reset_db|reset_schema': reset,
    migrate: withWord(/^zero$/, rollBack),
    dbshell: takesSql,
    'shell|shell_plus': program({
      options: { command: '-c= --command=' },
      run: (context, args) => context.interpret('python', args.value('command') ?? context.stdin, [literal('-c')]),
    }),
  },
  { dryRun: '--plan --fake' },
);

export const migrationFamily: Family = {
  hazards: { rollBack },
  programs: {
    'django-admin django-admin.py manage.py': django,
    prisma: subcommands({
      'migrate reset': reset,
      'db push': withFlag('--force-reset --accept-data-loss', reset),
      'db execute': takesSql,
    }),
    supabase: subcommands({
      'db reset': reset,
      'db query': takesSql,
      stop: withFlag('--no-backup', reset),
      'migration down': rollBack,
      'projects|branches delete': reset,
      'storage rm': reset,
    }),
    'rails rake': subcommands(
      {
        '... db:drop*|db:reset*|db:purge*|db:migrate:reset|db:schema:load*|db:structure:load|db:truncate_all': reset,
        '... db:seed:replant|db:setup': reset,
        '... db:rollback*|db:migrate:down*|db:migrate:redo*|VERSION=0': rollBack,
        'runner|r': withWord(/\b[A-Z]\w*\.(all\.)?(delete_all|destroy_all)\b/, reset),
        'db|dbconsole': takesSql,
      },
      { dryRun: '-T -D -n --tasks --describe' },
    ),
    alembic: subcommands({ downgrade: rollBack }, { dryRun: '--sql' }),
    flask: subcommands({ 'db downgrade': rollBack }, { dryRun: '--sql' }),
    knex: subcommands({ 'migrate:rollback|migrate:down': rollBack }),
    'sequelize sequelize-cli': subcommands({ 'db:drop': reset, 'db:migrate:undo*|db:seed:undo*': rollBack }),
    'typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm': subcommands({
      'schema:drop': reset,
      'migration:revert': rollBack,
      query: takesSql,
    }),
    'mikro-orm': subcommands({ 'schema:drop|schema:fresh|migration:fresh': reset, 'migration:down': rollBack }),
    'drizzle-kit': subcommands({ drop: reset, 'push*': withFlag('--force', reset) }),
    flyway: subcommands({ '... clean': reset, '... undo': rollBack }),
    liquibase: subcommands({
      'dropAll|drop-all': reset,
      'rollback|rollbackCount|rollback-count|rollback-to-date': rollBack,
    }),
    drush: subcommands({
      'sql-drop|sql:drop|site-install|site:install|si': reset,
      'sql-query|sql:query|sqlq': takesSql,
    }),
    'ace payload': subcommands({
      '*:fresh|*:refresh|*:reset|db:wipe|db:truncate': reset,
      '*:rollback|*:down': rollBack,
    }),
    hasura: subcommands({ 'migrate apply': withFlag('--down', rollBack) }),
    'artisan sail': subcommands(
      { '... migrate:fresh|migrate:refresh|migrate:reset|db:wipe': reset, '... migrate:rollback': rollBack },
      { dryRun: '--pretend' },
    ),
    'console symfony': subcommands(
      { '... doctrine:database:drop|doctrine:schema:drop|doctrine:fixtures:load|d:d:d': reset },
      { dryRun: '--dump-sql --append' },
    ),
    mix: subcommands({ '... ecto.drop*|ecto.reset*': reset, '... ecto.rollback': rollBack }),
    'dotnet dotnet-ef': subcommands({ '... database drop': reset, '... database update 0': rollBack }),
    'diesel sqlx': subcommands({ 'database|db drop|reset': reset, 'migration|migrate revert|redo': rollBack }),
    'goose dbmate migrate sql-migrate': subcommands({
      'create|new': () => derived(),
      '... drop|reset': reset,
      '... down|down-to|rollback|redo': rollBack,
    }),
    atlas: subcommands({ 'schema clean': reset, '... delete': reset, 'migrate down': rollBack }),
    wp: subcommands({ 'db drop|reset|clean': reset, 'site empty': reset, 'db query': takesSql }),
  },
};
