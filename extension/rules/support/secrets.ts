import { braceExpand } from 'minimatch';
import type { Environment } from '../../common/environment';
import type { PathTest } from '../../common/globs';
import { memoize } from '../../common/memoize';
import { baseName, isWithin, join } from '../../common/paths';
import type { AgentProfile } from '../../effects/core/agent';
import type { SessionMemory } from '../../effects/core/memory';
import type { Descendant, Disk, Entry } from '../../effects/disk/disk';
import { nameMatcher } from '../../effects/disk/glob';
import type { Origin, SearchFilter } from '../../effects/core/value';
import { recall } from '../../effects/disk/ownership';
import type { Policy } from '../../policy/policy';
import { sensitivityTest } from '../../secrets/sensitive-paths';
import type { Stakes } from '../../stakes/stakes';
import type { RuleContext } from '../rule';
import { guardedPlaces, placesOf } from './agent-places';
import { ANY_NAME, globsIn } from './globs';

export const sensitivityUnder = memoize(sensitivityTest);

interface Surroundings {
  environment: Environment;
  agents: readonly AgentProfile[];
  exists(path: string): boolean;
  /** For a file that is sensitive unless it is committed: whether it is taken to hold no secret. */
  isCleared: PathTest;
}

export function sensitiveTest(policy: Policy, { environment, agents, exists, isCleared }: Surroundings): PathTest {
  const { guardHome, platform } = environment;
  const sensitivityOf = sensitivityUnder(policy.rules.sensitiveFiles.patterns);
  return (path) => {
    const sensitivity = sensitivityOf(path, exists);
    return (
      sensitivity === 'always' ||
      isWithin(path, guardHome, platform) ||
      guardedPlaces(agents, environment).isCredential(path) ||
      (sensitivity === 'unlessCommitted' && !isCleared(path))
    );
  };
}

/** Any account's home on another machine, and the folder in which a command starts there. */
const REMOTE_HOME = /^\/(?:root|home\/[^/]+|Users\/[^/]+|remote\/folder|~)(?=\/)/;
/** Certificates, public keys and the list of accounts, which are looked at in any work on a server. */
const PUBLIC_ON_SERVER =
  /^\/etc\/passwd$|\/(?:authorized_keys|known_hosts|[^/]+\.pub|(?:ca|cert|chain|fullchain|ca-bundle)\.pem)$|^\/etc\/ssl\/certs\//;

/** Whether data is that of a sensitive file on another machine. The guard cannot know what is committed there. */
export function isRemoteSecret(origin: Origin, { policy, environment }: RuleContext): boolean {
  if (origin.kind !== 'remoteFile' || PUBLIC_ON_SERVER.test(origin.path)) return false;
  const sensitivityOf = sensitivityUnder(policy.rules.sensitiveFiles.patterns);
  const path = origin.path.replace(REMOTE_HOME, () => environment.home);
  // A wildcard there is not expanded, and `.env*` may stand for `.env`.
  return [path, path.replace(/\*+$/, '')].some((it) => sensitivityOf(it, () => false) !== 'never');
}

/** The same as globs, for a process that has no policy. */
export function sensitiveGlobs(policy: Policy, environment: Environment, agents: readonly AgentProfile[]): string[] {
  const credentials = agents.flatMap((agent) => placesOf(agent, environment).credentials);
  return [...policy.rules.sensitiveFiles.patterns, ...globsIn(environment.guardHome, ['**']), ...credentials];
}

/** Whether a file holds only what git has, and what the session itself has typed into it. */
export function isCommittedOrOwn(path: string, stakes: Stakes, memory: SessionMemory): boolean {
  const { entry } = stakes.disk.locate(path);
  const written = entry && recall(entry, stakes.disk, memory);
  if (written?.isLiteral) return true;
  if (stakes.repositories.holding(path)?.isCommitted(path)) return true;
  return entry !== undefined && written?.created === false && !written.origins && stakes.isTheSessions(entry);
}

/** A folder is sensitive by what it would hold, not by its name: `.env` is also a name for a virtual environment. */
export function isSensitiveFolder(path: string, isSensitive: PathTest): boolean {
  return isSensitive(join(path, ANY_NAME));
}

/** Packages ship test keys and certificate lists, which are nobody's secrets, and are most of a large project's files. */
const NOT_SEARCHED = /^(node_modules|site-packages)$/;

export type SecretSearch = { found: string; relative: string } | 'none' | 'tooLarge';

/**
 * The first sensitive file under a folder that a search or archive with this filter would reach. A thorough search has
 * a large budget of its own, which is worth its time where giving up would mean a prompt.
 */
export function findSecretIn(
  disk: Disk,
  folder: Entry,
  path: string,
  isSensitive: PathTest,
  filter: SearchFilter = {},
  { isThorough = false } = {},
): SecretSearch {
  if (NOT_SEARCHED.test(folder.name)) return 'none';
  const includes = filter.include?.map(lastNameMatcher) ?? [];
  const excludes = filter.exclude?.map((glob) => nameMatcher(glob.replace(/^(\*\*|\.)\/|\/$/g, ''))) ?? [];
  let result: SecretSearch = 'none';
  const { prefix = '', globs = [] } = filter.excludePaths ?? {};
  const excludedPaths = globs.map((glob) => nameMatcher(glob));
  const visit = ({ relative, depth, entry }: Descendant): 'skip' | 'stop' | undefined => {
    const { name, type, fresh, backing } = entry;
    const isFolder = type === 'directory';
    if (isFolder && (NOT_SEARCHED.test(name) || depth >= (filter.maxDepth ?? Infinity))) return 'skip';
    if (excludedPaths.some((matches) => matches(prefix + relative + (isFolder ? '/' : '')))) return 'skip';
    const isIncluded = includes.some((matches) => matches(name));
    if (excludes.some((matches) => matches(name)) || (filter.skipsHidden && name[0] === '.' && !isIncluded))
      return 'skip';
    if (type !== 'file' || (includes.length > 0 && !isIncluded) || (fresh && backing === undefined)) return undefined;
    if (!isSensitive(backing ?? join(path, relative))) return undefined;
    result = { found: join(path, relative), relative };
    return 'stop';
  };
  const search = (): boolean => disk.walk(folder, visit, { passesClosed: true, isGlance: true });
  const isComplete = isThorough ? disk.withBudgetFor('secrets', search) : search();
  return isComplete ? result : 'tooLarge';
}

function lastNameMatcher(glob: string): (name: string) => boolean {
  const alternatives = braceExpand(glob).map((pattern) => nameMatcher(baseName(pattern)));
  return (name) => alternatives.some((matches) => matches(name));
}
