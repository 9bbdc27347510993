// Two things that a session learns make the rules stricter for it: the files that it wrote are judged in full when they
// run, and its masks may not be written into a file. They rest on disk, so that a restart or a new hook knows them.
import fs from 'node:fs';
import path from 'node:path';
import { authorshipOf } from '../../effects/core/authorship';
import type { Analysis } from '../../effects/core/call';
import { markOfPath } from '../../effects/core/line-marks';
import type { SessionMemory } from '../../effects/core/memory';
import { MINUTE } from '../clock';
import { savedFileOf } from './saved-settings';
import type { Session } from './session';

const EXTENSION = '.marks';
const MOST_MARKS = 2000;
const KEPT_MS = 30 * 24 * 60 * MINUTE;

export type MarkKind = 'writtenEarlier' | 'masks';

/** The marks of the files whose whole text the call writes, unless the session has written them before. */
export function writtenMarks({ touched, disk }: Analysis, memory: SessionMemory): string[] {
  return [...touched].slice(0, MOST_MARKS).flatMap((file) => {
    const { entry } = disk.locate(file, false);
    const isNew = entry?.type === 'file' && memory.files[file]?.authorship !== 'whole';
    return isNew && authorshipOf(entry, disk, memory) === 'whole' ? markOfPath(file) : [];
  });
}

/** Lines are only appended, because hooks may run side by side. */
export function saveMarks(session: Session, kind: MarkKind, marks: readonly string[]): void {
  const file = savedFileOf(session, EXTENSION);
  if (!fs.existsSync(file)) {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    removeOld(path.dirname(file));
  }
  fs.appendFileSync(file, marks.map((mark) => `${kind} ${mark}\n`).join(''), { mode: 0o600 });
}

/** The session's memory with the saved marks; undefined if there are none. */
export function withSavedMarks(session: Session): SessionMemory | undefined {
  const file = savedFileOf(session, EXTENSION);
  if (!fs.existsSync(file)) return undefined;
  const lines = fs.readFileSync(file, 'utf8').split('\n');
  const { memory } = session.state;
  const marksOf = (kind: MarkKind): string[] => {
    const saved = lines.flatMap((line) => (line.startsWith(`${kind} `) ? line.slice(kind.length + 1) : []));
    return [...new Set([...saved, ...(memory[kind] ?? [])])].slice(-MOST_MARKS);
  };
  return { ...memory, writtenEarlier: marksOf('writtenEarlier'), masks: marksOf('masks') };
}

function removeOld(folder: string): void {
  for (const name of fs.readdirSync(folder).filter((it) => it.endsWith(EXTENSION))) {
    const file = path.join(folder, name);
    const changedAt = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - changedAt > KEPT_MS) fs.rmSync(file, { force: true });
  }
}
