import fs from 'node:fs';
import { once } from 'es-toolkit';
import { type Language, languageOf, type Localized } from '../common/localized';
import { visible } from '../common/visible';

export const language: Language = languageOf(process.env.LC_ALL || process.env.LC_MESSAGES || process.env.LANG);

export function say(text: Localized, prefix = ''): void {
  console.log(visible(prefix + text[language]));
}

/** A reader such as `head` may close the pipe early. */
export const output = once(() => process.stdout.on('error', () => process.exit()));

/** As much as a pipe takes in one piece. */
const SHORT_BYTES = 4096;

/** Prints a process's only text. Loading Node's streams would be a tenth of the run, but a Windows console needs them. */
export function printOnly(text: string): void {
  if (Buffer.byteLength(text) >= SHORT_BYTES || process.platform === 'win32') return console.log(text);
  try {
    fs.writeSync(1, `${text}\n`);
  } catch {
    // The pipe is full or closed, both of which a stream handles.
    console.log(text);
  }
}
