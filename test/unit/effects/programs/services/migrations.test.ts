import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('resetting a database or undoing migrations asks', () => {
  verdictTable(
    {
      urgent: [
        'npx prisma migrate reset --force',
        'prisma db push --force-reset',
        "echo 'DROP TABLE users' | prisma db execute --stdin",
        'supabase --workdir . db reset --linked',
        'bin/rails db:drop db:create',
        'bundle exec rake db:create db:schema:load',
        'python manage.py flush --noinput',
        './manage.py migrate shop zero',
        'alembic -c alembic.ini downgrade base',
        'knex migrate:rollback --all',
        'npx sequelize-cli db:drop',
        'typeorm schema:drop -d source.ts',
        'drizzle-kit push --force',
        'flyway -url=jdbc:h2:app clean',
        'liquibase drop-all',
        'php artisan migrate:fresh --seed',
        'php bin/console doctrine:database:drop --force',
        'mix ecto.reset',
        'dotnet ef database drop -f',
        'diesel database reset',
        'sqlx db drop',
        'goose postgres "$DSN" reset',
        'dbmate drop',
        "rails runner 'User.delete_all'",
      ],
      allow: [
        'npx prisma migrate dev --name reset',
        'prisma db push',
        'prisma migrate reset --help',
        'rails db:migrate',
        'rake -T db:drop',
        'dbmate new reset',
        "rails runner 'User.where(id: 1).delete_all'",
        'python manage.py migrate && python manage.py sqlflush',
        'python manage.py test flush',
        'alembic upgrade head',
        'alembic downgrade -1 --sql',
        'php artisan migrate',
        'dotnet ef database update',
      ],
    },
    { rule: 'irreversible' },
  );
});

describe("options and subcommands mean what the program's help says", () => {
  verdictTable({
    approve: [
      'knex migrate:to x --env production',
      'rake -e \'system("rm -rf ~")\'',
      'sqitch rebase',
      'sqitch checkout main',
      'django-admin dumpdata -o /etc/x',
    ],
    allow: ['rake -P db:drop', 'rake -W db:drop', 'sql-migrate down -dryrun'],
  });
});

describe("yoyo's other commands change the database too", () => {
  verdictTable({
    approve: ['yoyo reapply -d postgres://db.example.com/shop', 'yoyo develop -d postgres://db.example.com/shop'],
    allow: ['yoyo list -d postgres://db.example.com/shop'],
  });
});
