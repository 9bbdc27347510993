import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod/mini';
import { withFileLock } from '../../common/file-lock';
import type { Monitor } from '../monitor';
import { type Edit, EDIT_KINDS } from './edits';
import type { Lesson } from './lesson';
import { withoutUnknownArguments } from './stored-commands';

const MOST_LESSONS = 500;
const MOST_DISMISSED = 200;

const choices = z.array(z.array(z.tuple([z.enum(Object.keys(EDIT_KINDS) as Edit[0][]), z.string()])));
const schema = z.object({
  version: z.literal(1),
  lessons: z.array(
    z.object({
      at: z.number(),
      workspace: z.string(),
      tool: z.string(),
      allowed: z.boolean(),
      subject: z.string(),
      allowing: choices,
      rejecting: choices,
    }),
  ),
  dismissed: z.array(z.string()),
});

interface Learned {
  /** Oldest first. */
  lessons: Lesson[];
  /** The ids of suggestions that the human does not want. */
  dismissed: string[];
}

/** The lessons of all hosts, in one file. It is read afresh each time, as another host may have written it. */
export class AnswerHistory {
  revision = 0;
  private readonly file: string;
  private wasRead = false;

  constructor(
    guardHome: string,
    private readonly monitor: Monitor,
  ) {
    this.file = path.join(guardHome, 'learning.json');
  }

  read(): Learned {
    this.wasRead = true;
    let learned: Learned = { lessons: [], dismissed: [] };
    this.monitor.attempt('learning', () => {
      const stored = this.load();
      learned = cleaned(stored);
      // An earlier release kept commands that may hold a password.
      if (!isDeepStrictEqual(learned, stored)) this.save((latest) => latest);
    });
    return learned;
  }

  /** Reading cleans an earlier release's file, which should not wait until somebody looks at the suggestions. */
  readOnce(): void {
    if (!this.wasRead) this.read();
  }

  add(lesson: Lesson | undefined): void {
    if (lesson)
      this.change(({ lessons, dismissed }) => ({ lessons: [...lessons, lesson].slice(-MOST_LESSONS), dismissed }));
  }

  dismiss(id: string): void {
    this.change(({ lessons, dismissed }) => ({ lessons, dismissed: [...dismissed, id].slice(-MOST_DISMISSED) }));
  }

  clear(): void {
    fs.rmSync(this.file, { force: true });
    this.read();
    this.changed();
  }

  /** A file that cannot be read is not written over. */
  private change(edit: (learned: Learned) => Learned): void {
    this.monitor.attempt('learning', () => this.save(edit));
    this.changed();
  }

  private save(edit: (learned: Learned) => Learned): void {
    withFileLock(this.file, () =>
      writeFileAtomic.sync(this.file, JSON.stringify({ version: 1, ...cleaned(edit(this.load())) }), { mode: 0o600 }),
    );
  }

  private changed(): void {
    this.revision++;
    this.monitor.changes.emit();
  }

  private load(): Learned {
    if (!fs.existsSync(this.file)) return { lessons: [], dismissed: [] };
    const text = fs.readFileSync(this.file, 'utf8').trim();
    try {
      return schema.parse(JSON.parse(text));
    } catch (cause) {
      throw new Error(`${this.file} is damaged or from a later release. Clear what was learned to start anew.`, {
        cause,
      });
    }
  }
}

function cleaned(learned: Learned): Learned {
  return { ...learned, lessons: learned.lessons.map(withoutUnknownArguments) };
}
