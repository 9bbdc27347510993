import { escapeRegExp } from 'es-toolkit';
import { isConnectionName, isSecretName } from '../names';
import type { NamedSpan } from '../spans';
import { isPath, isPlaceholder } from '../values';
import { urlPasswords } from './by-shape';

const SHORTEST_VALUE = 6;
const SHORTEST_WORD = 8;
/** A line of a longer value, or the part of one before a cut, gives it away from this length. */
const SHORTEST_PART = 4;
const SHORTEST_LINE = 24;
const SOUGHT_LENGTH = 256;

type Variables = Readonly<Record<string, string | undefined>>;

/** The secrets in the agent's own environment, in the spellings in which programs print them. */
export class KnownValues {
  /** The variables' names by spelling. */
  private readonly names = new Map<string, string>();
  private readonly pattern: RegExp | undefined;

  constructor(variables: Variables) {
    const entries = Object.entries(variables).map(([name, value = '']) => ({ name, value: value.trim() }));
    const secrets = entries.flatMap(({ name, value }) => secretsIn(name, value).map((secret) => ({ name, secret })));
    const ordinary = entries.filter(({ name }) => !secrets.some((it) => it.name === name));
    const publicText = [...entries.map(({ name }) => name), ...ordinary.map(({ value }) => value)]
      .join(' ')
      .toLowerCase();
    for (const { name, secret } of secrets) {
      // A password that is also the name of the user, the project or a service would be found in ordinary text.
      const isWord = /^[a-z_-]+$|^\d+$/.test(secret);
      if (isWord && (secret.length < SHORTEST_WORD || publicText.includes(secret))) continue;
      for (const spelling of spellingsOf(secret)) if (!this.names.has(spelling)) this.names.set(spelling, name);
    }
    const starts = [...this.names.keys()].map((it) => it.slice(0, SOUGHT_LENGTH)).sort((a, b) => b.length - a.length);
    this.pattern = starts.length > 0 ? new RegExp(starts.map(escapeRegExp).join('|'), 'g') : undefined;
  }

  find(text: string): NamedSpan[] {
    if (!this.pattern) return [];
    return Array.from(text.matchAll(this.pattern), ({ index: start, 0: found }) => {
      const whole = this.names.has(found) ? found : [...this.names.keys()].find((it) => it.startsWith(found));
      const length = whole && text.startsWith(whole, start) ? whole.length : found.length;
      return { start, end: start + length, name: this.names.get(whole ?? found) ?? 'SECRET' };
    });
  }

  /** The start of a value at the very end of a text. */
  findCut(text: string): NamedSpan[] {
    return [...this.names].flatMap(([value, name]) => {
      const opening = value.slice(0, SHORTEST_PART);
      let start = text.indexOf(opening, text.length - value.length);
      while (start >= 0 && !value.startsWith(text.slice(start))) start = text.indexOf(opening, start + 1);
      return start < 0 ? [] : { start, end: text.length, name };
    });
  }
}

function secretsIn(name: string, value: string): string[] {
  const passwords = urlPasswords(value).map(({ start, end }) => value.slice(start, end));
  const inConnection = isConnectionName(name) ? /\b(?:password|pwd)=([^\s;&]+)/i.exec(value)?.[1] : undefined;
  const isWhole = isSecretName(name) && !isPath(value) && passwords.length === 0;
  return [...passwords, inConnection ?? '', isWhole ? value : ''].filter(
    (secret) => secret.length >= SHORTEST_VALUE && (secret.length > SOUGHT_LENGTH || !isPlaceholder(secret)),
  );
}

function spellingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  // The last characters of base64 depend on what follows, such as the line break of `echo`.
  const base64 = bytes.subarray(0, bytes.length - (bytes.length % 3)).toString('base64');
  const lines = secret.split(/\r?\n/).filter((line) => line.length >= SHORTEST_LINE && !/\s/.test(line));
  const decoded = new URLSearchParams(`x=${secret.replace(/[+&]/g, encodeURIComponent)}`).get('x') ?? secret;
  return [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(bytes.toString()),
    decoded,
    base64,
    ...lines,
  ].filter(({ length }) => length >= SHORTEST_VALUE);
}
