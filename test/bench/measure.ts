import fs from 'node:fs';

export interface Row {
  measure: string;
  result: string;
  target?: string;
  met?: boolean;
}

export interface CorpusRow {
  command: string;
  /** The workspace that it was run in. */
  cwd?: string;
  run?: string;
}

export const PASSES = ['cold', 'warm'];

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export const median = (values: number[]) => percentile(values, 0.5);

export function milliseconds(value: number): string {
  return value < 1 ? `${(value * 1000).toFixed(0)} µs` : `${value.toFixed(value < 100 ? 2 : 0)} ms`;
}

/** The time of each run, in milliseconds, one run after another. */
export async function timeEach<T>(items: T[], run: (item: T, index: number) => unknown): Promise<number[]> {
  const times = [];
  for (const [index, item] of items.entries()) {
    const start = performance.now();
    await run(item, index);
    times.push(performance.now() - start);
  }
  return times;
}

/** Reads JSON Lines of `CorpusRow`, or the bash calls of a file of test cases. */
export function readCorpus(file: string): CorpusRow[] {
  const rows = fs
    .readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return rows.map((row) => (row.tool === 'bash' ? row.args : row)).filter(({ command }) => typeof command === 'string');
}
