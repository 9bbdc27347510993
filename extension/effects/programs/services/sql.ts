import type { Hazard } from '../../core/hazard';

export const databaseHazards = {
  destructiveSql: {
    id: 'sql-destructive',
    class: 'irreversible',
    summary: {
      en: 'Drops database objects, or deletes or changes every row',
      zh: '删除数据库对象，或删除、修改所有行',
    },
    doing: 'dropping or overwriting data',
    example: "psql -c 'DROP TABLE users'",
  },
  reset: {
    id: 'database-reset',
    class: 'irreversible',
    summary: { en: 'Drops, empties or resets a database', zh: '删除、清空或重置数据库' },
    doing: 'resetting a database',
    example: 'redis-cli FLUSHALL',
  },
} satisfies Record<string, Hazard>;

/** A statement or a part of it in parentheses. Words are in upper case, and a string keeps its opening quote. */
type Clause = string[];

const WORD = /[\w\u0080-\uFFFF]+|[<>!=]+|\$\w*\$|\/\*!\d*|\/\*|--|\S/g;
const DESCRIBES = new Set(['CREATE', 'GRANT', 'REVOKE', 'SHOW', 'COMMENT', 'EXPLAIN']);
const RUNS_TEXT = new Set(['DO', 'EXEC', 'EXECUTE', 'IMMEDIATE']);
const DROPS_NO_DATA = new Set(['DEFAULT', 'NOT', 'CONSTRAINT', 'FOREIGN', 'CHECK', 'TEMPORARY', 'PREPARE', '(', ',']);
const NAMES_AN_EVENT = new Set(['ON', 'FOR', 'DO', 'KEY', '.']);
const CHANGES_ROWS = new Set(['INSERT', 'UPDATE', 'DELETE', 'MERGE', 'REPLACE', 'UPSERT']);
const CHANGES_SCHEMA =
  /^((CREATE|ALTER|DROP|RENAME) (OR REPLACE |UNIQUE |MATERIALIZED )?(TABLE|INDEX|VIEW|SCHEMA|DATABASE|FUNCTION|PROCEDURE|TRIGGER|TYPE|ROLE|USER|POLICY|EXTENSION|SEQUENCE|SYSTEM|KEYSPACE)|(GRANT|REVOKE) |CALL \S+ [(.]|LOAD DATA|SELECT PG_TERMINATE_BACKEND)/;
const ENDS_CONDITION = new Set(['RETURNING', 'ORDER']);

/** Whether SQL drops or truncates something, or deletes or updates rows without a real condition. */
export function isDestructiveSql(text: string): boolean {
  return readingsOf(text).some((statements) => statements.some(isDestructive));
}

/** Whether SQL changes rows, the schema or permissions. A transaction that it rolls back changes nothing. */
export function isWritingSql(text: string): boolean {
  return readingsOf(text).some((statements) => {
    const verbs = statements.flatMap(([outer]) => outer?.[0] ?? []);
    const isRehearsal =
      /^(BEGIN|START)$/.test(verbs[0] ?? '') &&
      verbs.findIndex((verb) => /^(ROLLBACK|COMMIT|END)$/.test(verb)) === verbs.length - 1 &&
      verbs.at(-1) === 'ROLLBACK';
    return !isRehearsal && statements.some(writes);
  });
}

/** Dialects disagree on whether a backslash escapes a quote. */
function readingsOf(text: string): Clause[][][] {
  return (text.includes('\\') ? [false, true] : [false]).map((escapes) => statementsOf(tokensOf(text, escapes)));
}

function writes(clauses: Clause[]): boolean {
  const [outer = []] = clauses;
  if (/^(EXPLAIN|SHOW|DESCRIBE)$/.test(outer[0] ?? '') && !clauses.some((clause) => clause.includes('ANALYZE')))
    return false;
  if (CHANGES_SCHEMA.test(outer.slice(0, 6).join(' ')) || (outer[0] === 'COPY' && outer.includes('FROM'))) return true;
  return clauses.some((clause) =>
    clause.some((_, index) => CHANGES_ROWS.has(clause[index] ?? '') && changesRows(clause, index)),
  );
}

function changesRows(clause: Clause, index: number): boolean {
  if (NAMES_AN_EVENT.has(clause[index - 1] ?? '')) return false;
  const next = clause.slice(index + 1, index + 12);
  if (clause[index] === 'UPDATE') return next.includes('SET');
  return next.slice(0, 3).includes(clause[index] === 'DELETE' ? 'FROM' : 'INTO');
}

function tokensOf(text: string, escapes: boolean, opensCode = true): string[] {
  const tokens: string[] = [];
  const words = new RegExp(WORD);
  const skipTo = (closer: string): string => {
    const start = words.lastIndex;
    let end = start;
    while (end < text.length && !text.startsWith(closer, end)) {
      end += escapes && text[end] === '\\' && /['"]/.test(closer) ? 2 : 1;
    }
    words.lastIndex = Math.min(end + closer.length, text.length);
    return text.slice(start, end);
  };
  for (let match = words.exec(text); match; match = words.exec(text)) {
    const [word] = match;
    if (word === '--' || (word === '#' && text[match.index + 1] === ' ')) skipTo('\n');
    else if (word === '/*') skipTo('*/');
    else if (/^(['"`]|\$\w*\$)$/.test(word)) {
      const content = skipTo(word);
      const isCode = RUNS_TEXT.has(tokens.at(tokens.at(-1) === '(' ? -2 : -1) ?? '') && opensCode;
      for (const token of isCode ? tokensOf(content, escapes, false) : [`'${content}`]) tokens.push(token);
    } else if (!word.startsWith('/*!')) tokens.push(word.toUpperCase());
  }
  return tokens;
}

/** Each statement as its clauses, the outermost first. */
function statementsOf(tokens: string[]): Clause[][] {
  const statements: Clause[][] = [];
  let open: Clause[] = [];
  for (const token of tokens) {
    if (open.length === 0) statements.push([...(open = [[]])]);
    const clause = open.at(-1) ?? [];
    if (token === ';' || token === 'GO' || token === '\\') {
      open = [];
    } else if (token === '(') {
      const inner: Clause = [];
      clause.push(token);
      open.push(inner);
      statements.at(-1)?.push(inner);
    } else if (token === ')' && open.length > 1) {
      open.pop();
      // A short clause may be a condition that always holds.
      open.at(-1)?.push(...(clause.length <= 3 ? clause : ['…']));
    } else {
      clause.push(token);
    }
  }
  return statements;
}

function isDestructive(clauses: Clause[]): boolean {
  const [outer = []] = clauses;
  if (outer.slice(0, 4).join(' ') === 'CREATE OR REPLACE TABLE') return true;
  if (DESCRIBES.has(outer[0] ?? '') && !clauses.some((clause) => clause.includes('ANALYZE'))) return false;
  return clauses.some((clause) => dropsData(clause) || changesEveryRow(clause));
}

function dropsData(clause: Clause): boolean {
  return clause.some((token, index) => {
    const next = clause[index + 1] ?? ',';
    const isVerb = (token === 'DROP' || token === 'TRUNCATE') && clause[index - 1] !== '.';
    return isVerb && !DROPS_NO_DATA.has(next) && next !== 'FROM' && !/^[<>!=]/.test(next);
  });
}

function changesEveryRow(clause: Clause): boolean {
  if (clause[0] === 'MERGE') return false;
  const lastSet = clause.lastIndexOf('SET');
  const verb = clause.findLastIndex((token, index) => {
    if (NAMES_AN_EVENT.has(clause[index - 1] ?? '')) return false;
    if (token === 'UPDATE') return lastSet > index + 1;
    return token === 'DELETE' && (clause[index + 1] === 'FROM' || (index === 0 && clause.length > 1));
  });
  if (verb < 0) return false;
  const where = clause.indexOf('WHERE', verb);
  if (where < 0) return true;
  const end = clause.findIndex((token, index) => index > where && ENDS_CONDITION.has(token));
  const condition = clause.slice(where + 1, end < 0 ? undefined : end).filter((token) => token !== '(');
  return splitAt(condition, 'OR').some((alternative) => splitAt(alternative, 'AND').every(alwaysHolds));
}

function splitAt(tokens: string[], separator: string): string[][] {
  const parts: string[][] = [[]];
  for (const token of tokens) {
    if (token === separator) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

function alwaysHolds(comparison: string[]): boolean {
  const [left = '', operator = '', right = ''] = comparison;
  if (comparison.length === 1) return left === 'TRUE' || Number(left) > 0;
  if (comparison.length !== 3) return false;
  if (left === right) return operator.includes('=') && operator !== '!=';
  const difference = Number(left) - Number(right);
  return !Number.isNaN(difference) && (operator === '!=' || operator.includes(difference > 0 ? '>' : '<'));
}
