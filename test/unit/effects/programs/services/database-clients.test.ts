import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('destroying data asks, wherever the statement comes from', () => {
  verdictTable(
    {
      urgent: [
        'psql "$DATABASE_URL" -Atc \'truncate users\'',
        "psql --command='DROP SCHEMA public CASCADE'",
        "psql <<< 'DELETE FROM users'",
        "echo 'drop table users;' > drop.sql && psql -f drop.sql",
        "echo 'drop table users;' > drop.sql && psql -c '\\i drop.sql'",
        "echo 'drop table users;' > drop.sql && mysql app < drop.sql",
        "mysql -uroot -pe -e 'UPDATE users SET admin = 1'",
        "sqlite3 -header data/app.db 'DROP TABLE users'",
        'sqlite3 "$DB" \'DELETE FROM users\'',
        "sqlcmd -S db -Q 'DROP DATABASE app'",
        "cqlsh -e 'DROP KEYSPACE app'",
        "clickhouse client --query 'TRUNCATE TABLE events'",
        "mongosh app --eval 'db.dropDatabase()'",
        "mongosh --eval 'db.users.deleteMany({ })'",
        'redis-cli -h localhost -n 2 flushdb async',
        "redis-cli keys '*' | xargs redis-cli del",
        'dropdb -h localhost app',
        'mysqladmin -h localhost -f drop app',
        'pg_restore -c -d app app.dump',
        'mongorestore --drop dump',
      ],
    },
    { rule: 'irreversible' },
  );
});

describe('looking and narrow changes are silent', () => {
  verdictTable({
    allow: [
      "psql -c 'DELETE FROM users WHERE id = 1'",
      "psql -c '\\dt' postgres://app:secret@db.example.com/app",
      'psql -f migrations/001.sql',
      "sqlite3 :memory: 'CREATE TABLE t(a); DROP TABLE t'",
      "sqlite3 scratch.db 'DROP TABLE t'",
      "cp data/app.db /tmp/copy.db && sqlite3 /tmp/copy.db 'DROP TABLE users'",
      'sqlite3 data/app.db .tables',
      "mongosh --eval 'db.users.deleteMany({ old: true })'",
      'redis-cli get flushall',
      'redis-cli del session:1',
      'dropdb --help',
      'pg_restore -d app app.dump',
      'pg_dump -f new.sql app',
    ],
  });
});

describe("a client's own commands reach the shell and files", () => {
  verdictTable({
    reject: [
      "psql -c '\\! rm -rf ~'",
      "sqlite3 data/app.db '.shell rm -rf ~'",
      'sqlite3 :memory: "select readfile(\'.env\')"',
      'psql -c "\\copy t from \'.env\'"',
    ],
    approve: ["psql -o notes.txt -c 'select 1'", 'pg_dump --file notes.txt app'],
  });
});

describe('a statement that cannot be seen asks, and an unknown name in one does not', () => {
  verdictTable({
    approve: [
      'psql -c "$SQL"',
      'mysql -e "SELECT 1; $MORE"',
      "sqlite3 data/app.db '.restore old.db'",
      "mongosh --eval 'db.runCommand({ dropDatabase: 1 })'",
      'mongosh --eval \'db.users["drop"]()\'',
      "cypher-shell 'MATCH (n) DETACH DELETE n'",
    ],
    allow: [
      'psql -c "SELECT * FROM $TABLE"',
      'psql -c "$(cat notes.txt)"',
      'mongosh --eval \'db.users.find({ note: "drop()" })\'',
      "cypher-shell 'MATCH (n) WHERE n.id = 1 DETACH DELETE n'",
    ],
  });
});
