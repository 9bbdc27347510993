import type { Context } from '../core/context';
import type { Effect } from '../core/effect';
import { hasOrigin, UNKNOWN, type Value } from '../core/value';
import type { Doubt, Valued } from './options';

/** Enough for every mix of three unlisted options, or for each of eight alone. */
const MAX_READINGS = 8;

/**
 * Follows a command as if its unlisted options took no values, and returns that result. Then it follows the other
 * readings for the harm that the first one hides, as `-t` hides `FLUSHALL` in `redis-cli -t 5 FLUSHALL`.
 */
export function followReadings<Parsed extends { doubts: readonly Doubt[] }, Result>(
  { trace, stdin }: Context,
  parse: (valued: Valued) => Parsed,
  follow: (parsed: Parsed) => Result,
): Result {
  const first = parse([]);
  const { effects, disk } = trace;
  const start = effects.length;
  const result = follow(first);
  if (first.doubts.length === 0) return result;
  const known = new Set(effects.slice(start).map(identityOf));
  for (const reading of otherReadings(first, parse)) {
    const from = effects.length;
    trace.spend(10);
    disk.perhaps(() => follow(reading));
    for (const effect of effects.splice(from)) {
      if (isMisreading(effect, stdin)) continue;
      if (!known.has(identityOf(effect))) effects.push(effect);
      known.add(identityOf(effect));
    }
  }
  return result;
}

/** The same for a program. If only a later reading prints a download, that is its output: it may be piped to a shell. */
export function inEachReading<Parsed extends { doubts: readonly Doubt[] }>(
  context: Context,
  parse: (valued: Valued) => Parsed,
  follow: (parsed: Parsed) => Value,
): Value {
  let download: Value | undefined;
  const first = followReadings(context, parse, (parsed) => {
    const output = follow(parsed);
    if (hasOrigin(output, 'download')) download ??= output;
    return output;
  });
  return download ?? first;
}

/** Those with the fewest values first. Past the limit comes only the one in which every unlisted option has one. */
function otherReadings<Parsed extends { doubts: readonly Doubt[] }>(
  first: Parsed,
  parse: (valued: Valued) => Parsed,
): Parsed[] {
  const readings = [{ valued: [] as Doubt[], parsed: first }];
  for (const { valued, parsed } of readings) {
    for (const doubt of parsed.doubts.filter((it) => it > (valued.at(-1) ?? -1))) {
      if (readings.length > MAX_READINGS) return [...readings.slice(1).map((it) => it.parsed), parse('all')];
      readings.push({ valued: [...valued, doubt], parsed: parse([...valued, doubt]) });
    }
  }
  return readings.slice(1).map(({ parsed }) => parsed);
}

/** A doubtful reading may take its input, or an argument in a variable, for code. That is too remote a harm to ask about. */
function isMisreading(effect: Effect, input: Value): boolean {
  if (effect.kind !== 'unknown') return false;
  if (effect.subject !== 'command') return effect.subject === 'syntax';
  return input.text !== '' || (effect.run?.words.some((word) => word.includes(UNKNOWN)) ?? true);
}

function identityOf(effect: Effect): string {
  switch (effect.kind) {
    case 'file':
      return `${effect.operation} ${effect.recursive} ${effect.path}`;
    case 'run':
      return effect.words.join('\0');
    case 'hazard':
      return JSON.stringify([effect.hazard.id, effect.target]);
    case 'network':
      // One reading may fetch from the address that another uploads to.
      return JSON.stringify([effect.url.text, effect.body.origins, effect.headers.origins]);
    case 'unknown':
      return effect.subject;
    default:
      return 'path' in effect ? `${effect.kind} ${effect.path}` : effect.kind;
  }
}
