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

describe("options and subcommands mean what the program's help says", () => {
  verdictTable({
    reject: ["mysql --pager='rm -rf ~' -e 'select 1'", 'mysqldump --tab /etc app'],
    approve: [
      "psql -h db.example.com -c 'select 1' -L ~/.bashrc",
      "mysql --tee ~/.bashrc -e 'select 1'",
      "mycli -l ~/.bashrc -e 'select 1'",
      "mycli -R '> ' -e 'delete from t where id = 1' mysql://db.example.com/app",
      "mycli -p secret -e 'delete from t where id = 1' mysql://db.example.com/app",
      'pg_dumpall -t -f notes.txt',
      'pg_restore -f notes.txt app.dump',
      'mysqladmin -h db.example.com shutdown',
      'mysqladmin -h db.example.com create app',
      'mysqladmin -h db.example.com password x',
      'redis-cli -h cache.example.com --eval x.lua',
      'cat data.txt | redis-cli -h cache.example.com --pipe',
      'redis-cli -h cache.example.com zpopmin queue',
      'redis-cli -h cache.example.com swapdb 0 1',
      'redis-cli -h cache.example.com lmove a b left right',
      "influx -execute 'DROP DATABASE metrics'",
      "influx -host db.example.com -database m -execute 'DROP MEASUREMENT cpu'",
      'etcdctl --endpoints=https://etcd.example.com:2379 member remove 1',
      'etcdctl --endpoints=https://etcd.example.com:2379 compaction 5',
      "pgloader --with 'x' a.db postgres://db.example.com/app --verbose",
      "litecli -e 'drop table users' data/app.db",
    ],
    allow: [
      'mysqldump -S/var/run/mysqld/mysqld.sock app',
      'pg_restore --clean -f new.sql app.dump',
      'pg_restore -c -f - app.dump',
      'pg_restore -tcart -d app app.dump',
      'etcdctl get --prefix del',
      'pg_resetwal -n data',
      "psql -L new.log -c 'select 1'",
      'redis-cli --eval x.lua',
    ],
  });
});
