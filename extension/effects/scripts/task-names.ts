import { isInProjectScript } from '../core/cause';
import type { Context } from '../core/context';
import { literal, type Value } from '../core/value';
import { judgeOutwardName } from '../programs/services/task-names';
import { databaseHazards } from '../programs/services/sql';

const DOES_NOTHING = /^(echo|printf|true|:|exit|cd)$/;
const DATABASE = /^(db|database|prisma|supabase|flyway|liquibase|migrate|postgres|mysql|mongo)$/;
const WIPES = /^(drop|reset|wipe|nuke|purge|fresh|truncate|destroy)$/;

/** Whether a name such as `db:reset`, `drop-database` or `flywayClean` says that its task wipes a database. */
function wipesDatabase({ text }: Value): boolean {
  if (!/^[a-z][\w:-]*$/.test(text)) return false;
  const parts = text.split(/[:_-]|(?<=[a-z])(?=[A-Z])/).map((part) => part.toLowerCase());
  if (/^(test|lint|build)$/.test(parts[0] ?? '')) return false;
  const wipes = parts.some((part) => WIPES.test(part)) || (parts.includes('flyway') && parts.includes('clean'));
  return wipes && parts.some((part) => DATABASE.test(part));
}

/**
 * Follows tasks, and judges them by their names where no command of theirs was seen. A name that wipes a database
 * counts even then, because `db:reset` may be `tsx reset.ts`, in which nothing shows.
 */
export function withNames(
  context: Context,
  names: readonly Value[],
  follow: () => Value,
  args?: readonly Value[],
): Value {
  const { effects } = context.trace;
  const start = effects.length;
  const output = follow();
  // Inside a project's script, a name alone is not definite.
  if (isInProjectScript(context.state)) return output;
  const inner = effects.slice(start);
  const programs = inner.flatMap((effect) => (effect.kind === 'run' ? (effect.words[0] ?? '') : []));
  const isSaid = inner.some((effect) => effect.kind === 'hazard' && effect.hazard.class === 'irreversible');
  const isIdle = programs.length > 0 && programs.every((name) => DOES_NOTHING.test(name));
  if (!isSaid && !isIdle && names.some(wipesDatabase)) context.hazard(databaseHazards.reset);
  if (programs.length > 0) return output;
  // The runner's own words may make it a dry run, or name an environment.
  const words = [...(args ?? []), ...(context.state.run?.words.slice(1) ?? []).map(literal)].filter(
    ({ text }) => text !== '--',
  );
  for (const name of names) judgeOutwardName(context, name, words);
  return output;
}

export function judgeUnreadScript(context: Context, name: Value, args: readonly Value[]): void {
  const isInstalled = /(^|[/\\])node_modules[/\\]/.test(name.text);
  if (!isInstalled && !isInProjectScript(context.state)) judgeOutwardName(context, name, args);
}
