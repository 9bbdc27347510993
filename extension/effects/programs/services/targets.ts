import { isWithin } from '../../../common/paths';
import type { Context } from '../../core/context';
import { addressOf, isLoopback } from '../../core/network';
import { joinTargets, NO_TARGET, type Target, type TargetKind, type TargetPart } from '../../core/target';
import { concat, isKnown, literal, UNKNOWN, type Value, withText } from '../../core/value';
import { isDashedValue } from '../options';

/** Works out from a program's words and variables where its changes land. */
export type TargetReader = (context: Context, words: readonly Value[]) => Target;

/**
 * Where a program is told each part of its target, such as `{ app: '-a --app $FLY_APP', folder: '.' }`. The first kind
 * of source that is given counts: an option, `1` for the first operand or `*` for all, a variable, `@setting` for what an earlier command chose, `.` for the folder
 * it runs in, or `=name` for a default. `--prod=production` is a flag that stands for a name.
 */
export type TargetNames = Partial<Record<TargetKind, string>>;

/** The names under which Compose files and Docker reach services on the same machine. */
const LOCAL_HOST =
  /^(local|db|database|postgres(ql)?|pg|mysql|mariadb|mongo(db)?|redis|localstack|minio|registry|verdaccio|mail(hog|pit|catcher))$|\.(test|localhost\.localstack\.cloud)$|\.(docker|containers|minikube|lima)\.internal$|^localhost\.localstack\.cloud$/;
const LOCAL_CLUSTER =
  /^((kind|k3d|colima|minikube)(-.*)?|docker-(for-)?desktop|rancher-desktop|orbstack|microk8s|crc-.*|local|localhost)$/;
/** A variable such as `$TEST_DATABASE_URL` says where it leads. */
const LOCAL_VARIABLE = /^\$(\w*_)?(LOCAL|TEST)(_|$)/i;

const LONGEST_ADDRESS = 4000;

/** A word that is too long to be a name or an address is not taken apart. */
function bounded(value: Value): Value {
  return value.text.length > LONGEST_ADDRESS ? literal(UNKNOWN) : value;
}

/** A word as a target's name: an inherited variable in it is shown as `$NAME`. */
export function nameOf(value: Value): string {
  const { text, origins } = bounded(value);
  const [origin, other] = origins;
  const isOneVariable = origin?.kind === 'variable' && !other && text.split(UNKNOWN).length === 2;
  return isOneVariable ? text.replace(UNKNOWN, () => `$${origin.name}`) : text;
}

export function named(kind: TargetKind, ...names: (Value | string | undefined)[]): Target {
  const texts = names.map((name) => (typeof name === 'object' ? nameOf(name) : name));
  return { parts: texts.flatMap((name): TargetPart[] => (name ? [{ kind, name }] : [])) };
}

export const REMOTE: Target = { parts: [], place: 'remote' };
export const LOCAL: Target = { parts: [], place: 'local' };

/** The machine in a URL, `host:port` or `user@host`. A socket's path is on this one. */
export function hostTarget(word: Value, kind: TargetKind = 'host'): Target {
  const address = bounded(word);
  if (/^(\/|unix:|npipe:|file:|\.\.?(\/|$)|$)/.test(address.text)) return LOCAL;
  const host = addressOf(address.text).host;
  const name = host ?? nameOf(withText(address, address.text.replace(/^([\w+]+:\/\/)?([^/]*@)?|[/?].*/gs, '')));
  const isLocal = host === undefined ? LOCAL_VARIABLE.test(name) : isLoopback(host) || LOCAL_HOST.test(host);
  // What is read from a file is known by that file's name.
  const files =
    host === undefined ? address.origins.flatMap((it) => (it.kind === 'file' ? fileName(it.path) : [])) : [];
  return joinTargets(named(kind, name), named('settings', ...files), isLocal ? LOCAL : REMOTE);
}

function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function clusterTarget(name: Value): Target {
  return joinTargets(named('context', name), LOCAL_CLUSTER.test(name.text) ? LOCAL : REMOTE);
}

/** The folder that a command runs in, from the workspace: its own settings choose the target. */
export function folderTarget({ cwd = UNKNOWN, trace: { workspace, environment } }: Context): Target {
  const isInside = isWithin(cwd, workspace, environment.platform);
  return named('folder', isInside ? cwd.slice(workspace.length + 1) || '.' : cwd);
}

/** The values of some options, attached or in the next word. It needs no table of the program's other options. */
export function optionValues(words: readonly Value[], flags: readonly string[]): Value[] {
  const values: Value[] = [];
  for (const [index, word] of words.entries()) {
    const { text } = word;
    if (text === '--') break;
    const flag = flags.find(
      (it) => text.startsWith(it) && (it.length === 2 || /^([=:]|$)/.test(text.slice(it.length))),
    );
    if (flag === undefined) continue;
    const value = text === flag ? words[index + 1] : withText(word, text.slice(flag.length).replace(/^[=:]/, ''));
    if (value && (value.text[0] !== '-' || isDashedValue(value.text))) values.push(value);
  }
  return values;
}

/** Flags that take no value in any of the programs whose operands name a target. */
const SWITCH =
  /^(-[yq]|--(yes|quiet|force(-[\w-]+)?|cleanup-on-fail|rollback-on-failure|devel|skip-crds|install|all|all-tags|wait|atomic|debug|verbose|squash|merge|rebase|admin|auto|delete-branch|remote|local|public|private|check|diff|prune|cascade|create-namespace|reuse-values|recursive|no-[\w-]+))$/;

/** Whether a word is an option that may take the next one as its value. */
export function mayTakeValue(text = ''): boolean {
  return /^-[^=]+$/.test(text) && !SWITCH.test(text);
}

/** The words that are neither options nor, as far as one can tell without the program's table, their values. */
export function likelyOperands(words: readonly Value[]): Value[] {
  const end = words.findIndex(({ text }) => text === '--');
  const own = end > 0 ? words.slice(0, end) : words;
  return own.filter(({ text }, index) => text[0] !== '-' && !mayTakeValue(own[index - 1]?.text));
}

/** A setting whose name ends in a dot belongs to the folder. */
export function selectionKey({ cwd }: Context, setting: string): string {
  return setting.endsWith('.') ? `${setting}${cwd}` : setting;
}

/** What an earlier call chose is only a name, never proof of a local place: that call may have failed. */
function selected({ trace }: Context, key: string): (Value | string)[] {
  return [trace.selections.get(key) ?? trace.memory.selections?.[key] ?? []].flat();
}

function valuesFrom(context: Context, words: readonly Value[], source: string): (Value | string)[] {
  if (source === '1') return likelyOperands(words).slice(0, 1);
  if (source === '*') return [concat(likelyOperands(words), ' ')].filter(({ text }) => text);
  if (source[0] === '@') return selected(context, selectionKey(context, source.slice(1)));
  if (source[0] === '=') return [source.slice(1)];
  if (source[0] === '$') return [context.state.variables(source.slice(1)) ?? []].flat().filter(({ text }) => text);
  const [flag = '', meaning] = source.split('=');
  if (meaning === undefined) return optionValues(words, [flag]);
  return words.some(({ text }) => text === flag || text === `${flag}=true`) ? [meaning] : [];
}

function partsOf(context: Context, words: readonly Value[], kind: TargetKind, sources: string): Target {
  const list = sources.split(/\s+/);
  const given = list.filter((it) => it[0] === '-').flatMap((source) => valuesFrom(context, words, source));
  const fallbacks = list.filter((it) => /^[^-.]/.test(it)).map((source) => valuesFrom(context, words, source));
  const values = given.length > 0 ? given : (fallbacks.find(({ length }) => length > 0) ?? []);
  const targets = values.map((value) => {
    if (typeof value === 'string') return named(kind, value);
    if (kind === 'context') return clusterTarget(value);
    const isAddress = kind === 'host' || (kind === 'registry' && /[:/]/.test(value.text));
    return isAddress ? hostTarget(value, kind) : named(kind, withoutSecrets(value));
  });
  return joinTargets(...targets, list.includes('.') ? folderTarget(context) : NO_TARGET);
}

/** A name loses the sign-in and query of a URL, and the value of a `NAME=value`. */
function withoutSecrets(value: Value): Value {
  return withText(value, bounded(value).text.replace(/(?<=:\/\/)[^/]*@|[?=].*/gs, ''));
}

export function targetFrom(names: TargetNames, ...fixed: Target[]): TargetReader {
  return (context, words) => {
    const entries = Object.entries(names) as [TargetKind, string][];
    context.trace.spend((entries.length * words.length) / 4);
    return joinTargets(...entries.map(([kind, sources]) => partsOf(context, words, kind, sources)), ...fixed);
  };
}

/** The target of a service that is on another machine unless the call shows a local stand-in. */
export function hostedTarget(names: TargetNames): TargetReader {
  const read = targetFrom(names);
  return (context, words) => {
    const target = read(context, words);
    return { ...target, place: target.place ?? 'remote' };
  };
}

/** A database on this machine keeps its name: `shop_production` on `localhost` may be a tunnel's end. */
function unlessLocal(target: Target): Target {
  return target.place === 'local' ? { parts: target.parts } : target;
}

export function databaseHost(address: Value): Target {
  return unlessLocal(hostTarget(address));
}

const CONNECTION_KEYS =
  /(?:^|[;\s?&])(host|service|server|data source|address|dbname|database(?:name)?|initial catalog) ?= ?(?:tcp:)?([^;\s,&\\]+)/gi;

/** The server and database in a URL, a connection string, or a word that is just a database's name. */
export function databaseTarget(word: Value): Target {
  const value = bounded(word);
  const text = value.text.replace(/^(jdbc:|db:(?=\w+:))/, '');
  if (/^(sqlite\d?|file|h2|duckdb):/.test(text)) return named('database', fileName(text.replace(/^\w+:|\?.*/g, '')));
  const keys = [...text.matchAll(CONNECTION_KEYS)].map(([, key = '', name = '']) =>
    /^(db|database|initial)/i.test(key) ? named('database', name) : databaseHost(withText(value, localized(name))),
  );
  const [, server, database] = /^[\w+]+:\/\/(?:.*@)?([^/?;,]*)[^/?;]*(?:\/([^?;]*))?/s.exec(text) ?? [];
  if (server !== undefined)
    return joinTargets(databaseHost(withText(value, server)), named('database', database), ...keys);
  if (keys.length > 0) return joinTargets(...keys);
  // An unknown word may be a whole URL, unless a variable's name says that it is a database's name.
  const mayBeUrl = /^\uFFFF+$/.test(text) && !/^\$\w*(NAME|_DB|DATABASE)$/i.test(nameOf(value));
  return mayBeUrl
    ? databaseHost(value)
    : named('database', isKnown(value) ? text.slice(text.lastIndexOf('@') + 1) : value);
}

/** SQL Server's own spellings of this machine. */
export function localized(server: string): string {
  return /^(\.|\(local(db)?\))(\\|$)/i.test(server) ? 'localhost' : server.replace(/^tcp:|[\\,].*/g, '');
}
