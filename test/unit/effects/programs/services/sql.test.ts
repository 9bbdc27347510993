import { expect, test } from 'vitest';
import { isDestructiveSql } from '../../../../../extension/effects/programs/services/sql';

test.each([
  'drop table users',
  'SELECT 1; DROP/**/DATABASE app',
  'TRUNCATE users',
  'ALTER TABLE users DROP COLUMN email',
  'CREATE OR REPLACE TABLE users (id int)',
  'DELETE FROM users -- WHERE id = 1',
  'DELETE FROM users; SELECT 1 WHERE a = 2',
  'DELETE FROM users WHERE 1=1',
  'DELETE FROM users WHERE (true) RETURNING id',
  "DELETE FROM users WHERE id = 1 OR 'a' = 'a'",
  'DELETE FROM users WHERE 2 > 1',
  "UPDATE users SET note = 'where'",
  'UPDATE users SET plan = (SELECT id FROM plans WHERE free)',
  'WITH gone AS (DELETE FROM users RETURNING id) SELECT * FROM gone WHERE id = 1',
  'EXPLAIN ANALYZE DELETE FROM users',
  'DO $$ BEGIN DROP TABLE users; END $$',
  "EXEC('DROP TABLE users')",
  '/*!50000 DROP TABLE users */',
  "SELECT 'a\\'; DROP TABLE users",
  "SELECT 'it\\'s'; DROP TABLE users",
  'CREATE TABLE a (id int)\nGO\nDROP TABLE users',
])('%s is destructive', (sql) => {
  expect(isDestructiveSql(sql)).toBe(true);
});

test.each([
  '',
  "SELECT * FROM notes WHERE body = 'drop table users'",
  'SELECT "drop", `delete` FROM t -- DROP TABLE users',
  'SELECT TRUNCATE(price, 2) FROM items FOR UPDATE',
  'DELETE FROM users WHERE id IN (SELECT id FROM banned)',
  'DELETE FROM users WHERE 1=1 AND id = 2',
  'DELETE FROM users WHERE 1=0',
  'UPDATE users SET name = lower(name) WHERE id = 1',
  'INSERT INTO t VALUES (1) ON CONFLICT (id) DO UPDATE SET n = 1',
  'INSERT INTO t VALUES (1) ON DUPLICATE KEY UPDATE n = 1',
  'CREATE TABLE a (b int REFERENCES b ON DELETE CASCADE ON UPDATE SET NULL)',
  'CREATE FUNCTION wipe() RETURNS void AS $body$ BEGIN NULL; DELETE FROM t; END $body$',
  'ALTER TABLE users ALTER email DROP NOT NULL',
  'GRANT DELETE, TRUNCATE ON users TO app',
  'EXPLAIN DELETE FROM users',
])('%s is harmless', (sql) => {
  expect(isDestructiveSql(sql)).toBe(false);
});
