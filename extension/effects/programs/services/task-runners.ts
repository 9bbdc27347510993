import type { Context } from '../../core/context';
import { derived, literal, type Value, withText } from '../../core/value';
import type { Family, Program } from '../program';
import { runUnlisted } from '../unlisted';
import { databaseHazards } from './sql';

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

/** What a project's task does is beyond sight, but its name may say it. */
export function judgeTaskNames(context: Context, names: readonly Value[]): void {
  if (names.some(wipesDatabase)) context.hazard(databaseHazards.reset);
}

/** The scripts in `package.json`, if the session wrote its text. */
function writtenScripts({ files }: Context): Map<string, Value> {
  const manifest = files.script(literal('package.json'));
  try {
    const scripts = manifest ? Object.entries(JSON.parse(manifest.text).scripts ?? {}) : [];
    return new Map(scripts.map(([name, text]) => [name, withText(manifest ?? derived(), String(text))]));
  } catch {
    // A package manager refuses such a manifest too.
    return new Map();
  }
}

/** `SCRIPT [ARGUMENT]...`, as the package managers of Node run it. */
export function runPackageScript(context: Context, [name, ...words]: readonly Value[]): Value {
  if (!name) return derived();
  const scripts = writtenScripts(context);
  if (!scripts.has(name.text)) {
    if (name.text === 'env') return context.spawn([name, ...words]);
    judgeTaskNames(context, [name]);
    return runUnlisted(context, [name, ...words]);
  }
  const args = [literal('sh'), ...words.filter(({ text }) => text !== '--')];
  const outputs = ['pre', '', 'post'].flatMap((prefix) => {
    const script = scripts.get(prefix + name.text);
    if (!script) return [];
    return context.interpret('bash', prefix ? script : withText(script, `${script.text} "$@"`), args);
  });
  return derived(...outputs);
}

export const runsTasks: Program = (context, words) => {
  const looks = words.some(({ text }) => /^(-[hlnm]|--(help|list|dry-run|dry|show|summary)|help)$/.test(text));
  if (!looks) judgeTaskNames(context, words);
  return runUnlisted(context, words);
};

export const taskRunnerFamily: Family = {
  programs: { 'just task gradle gradlew mvn mvnw sbt invoke poe turbo run-s npm-run-all': runsTasks },
};
