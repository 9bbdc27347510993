type Bucket<V> = ReadonlyMap<string, V>;
type Rows<V> = readonly (readonly (Bucket<V> | undefined)[] | undefined)[];

const WIDTH = 32;
const MAX_RECENT = 8;
const NO_ROWS: Rows<never> = [];
// Unpredictable, so that a script cannot crowd its names into one bucket.
const SEED = Math.floor(Math.random() * 2 ** 32);

function hash(key: string): number {
  let value = SEED;
  for (let index = 0; index < key.length; index++) value = Math.imul(value ^ key.charCodeAt(index), 0x01000193);
  return Math.imul(value ^ (value >>> 15), 0x85ebca6b) >>> 22;
}

/**
 * An immutable map whose versions share their buckets, so that a branch costs only what it changes. The latest changes
 * wait in one small map, which is all that most commands need.
 */
export class Table<V> {
  constructor(
    private readonly recent: Bucket<V | undefined> = new Map(),
    private readonly rows: Rows<V> = NO_ROWS,
  ) {}

  get(key: string): V | undefined {
    const { recent, rows } = this;
    if (rows === NO_ROWS || recent.has(key)) return recent.get(key);
    const slot = hash(key);
    return rows[Math.floor(slot / WIDTH)]?.[slot % WIDTH]?.get(key);
  }

  /** The same with a key set, or removed if `value` is undefined. */
  with(key: string, value: V | undefined): Table<V> {
    if (this.get(key) === value) return this;
    const { recent, rows } = this;
    const hasRoom = recent.size < MAX_RECENT || recent.has(key);
    const next = new Map<string, V | undefined>();
    if (hasRoom) recent.forEach((it, name) => next.set(name, it));
    return new Table(next.set(key, value), hasRoom ? rows : withChanges(rows, recent));
  }

  /** The keys whose values are not the very same in both. */
  differences(other: Table<V>): string[] {
    const keys = new Set<string>();
    const compare = (_: unknown, key: string): unknown => this.get(key) === other.get(key) || keys.add(key);
    this.recent.forEach(compare);
    other.recent.forEach(compare);
    for (let row = 0; this.rows !== other.rows && row < WIDTH; row++) {
      if (this.rows[row] === other.rows[row]) continue;
      for (let column = 0; column < WIDTH; column++) {
        const mine = this.rows[row]?.[column];
        const theirs = other.rows[row]?.[column];
        if (mine === theirs) continue;
        mine?.forEach(compare);
        theirs?.forEach(compare);
      }
    }
    return [...keys];
  }

  keys(): string[] {
    return this.differences(new Table()).sort();
  }
}

function withChanges<V>(before: Rows<V>, changes: Bucket<V | undefined>): Rows<V> {
  const rows = before.slice();
  for (const [key, value] of changes) {
    const slot = hash(key);
    const row = rows[Math.floor(slot / WIDTH)]?.slice() ?? [];
    const bucket = new Map(row[slot % WIDTH]);
    if (value === undefined) bucket.delete(key);
    else bucket.set(key, value);
    row[slot % WIDTH] = bucket;
    rows[Math.floor(slot / WIDTH)] = row;
  }
  return rows;
}
