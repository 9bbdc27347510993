type Bucket<V> = ReadonlyMap<string, V>;
type Row<V> = readonly (Bucket<V> | undefined)[];

const WIDTH = 32;
// Unpredictable, so that a script cannot crowd its names into one bucket.
const SEED = Math.floor(Math.random() * 2 ** 32);

function hash(key: string): number {
  let value = SEED;
  for (let index = 0; index < key.length; index++) value = Math.imul(value ^ key.charCodeAt(index), 0x01000193);
  return Math.imul(value ^ (value >>> 15), 0x85ebca6b) >>> 22;
}

/** An immutable map whose versions share their buckets, so that a branch costs only what it changes. */
export class Table<V> {
  constructor(private readonly rows: readonly (Row<V> | undefined)[] = []) {}

  get(key: string): V | undefined {
    if (this.rows.length === 0) return undefined;
    const slot = hash(key);
    return this.rows[Math.floor(slot / WIDTH)]?.[slot % WIDTH]?.get(key);
  }

  /** The same with a key set, or removed if `value` is undefined. */
  with(key: string, value: V | undefined): Table<V> {
    if (this.get(key) === value) return this;
    const slot = hash(key);
    const rows = this.rows.slice();
    const row = rows[Math.floor(slot / WIDTH)]?.slice() ?? [];
    const bucket = new Map(row[slot % WIDTH]);
    if (value === undefined) bucket.delete(key);
    else bucket.set(key, value);
    row[slot % WIDTH] = bucket;
    rows[Math.floor(slot / WIDTH)] = row;
    return new Table(rows);
  }

  /** The keys whose values are not the very same in both. */
  differences(other: Table<V>): string[] {
    const keys: string[] = [];
    for (let row = 0; row < WIDTH; row++) {
      if (this.rows[row] === other.rows[row]) continue;
      for (let column = 0; column < WIDTH; column++) {
        const mine = this.rows[row]?.[column];
        const theirs = other.rows[row]?.[column];
        if (mine === theirs) continue;
        for (const [key, value] of mine ?? []) if (theirs?.get(key) !== value) keys.push(key);
        for (const key of theirs?.keys() ?? []) if (!mine?.has(key)) keys.push(key);
      }
    }
    return keys;
  }

  keys(): string[] {
    return this.differences(new Table()).sort();
  }
}
