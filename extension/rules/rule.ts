import type { Level } from '../common/decision';
import type { Environment } from '../common/environment';
import type { PathTest } from '../common/globs';
import type { Localized } from '../common/localized';
import { parentOf } from '../common/paths';
import type { Analysis } from '../effects/core/call';
import { accessOf, type Effect, type FileEffect, type FileOperation } from '../effects/core/effect';
import type { SessionMemory } from '../effects/core/memory';
import type { Floor, Policy } from '../policy/policy';
import type { Stakes } from '../stakes/stakes';
import type { GrantScope, Objection, RuleName } from './finding';
import type { Agents } from './support/agent-places';
import { isSystemFolder, type Places } from './support/places';

export interface RuleContext extends Agents {
  analysis: Analysis;
  policy: Policy;
  floor?: Floor;
  level: Level;
  environment: Environment;
  memory: SessionMemory;
  places: Places;
  isSensitive: PathTest;
  /** What git's records say. Asking may cost a run of git, so a rule asks only when the answer matters. */
  stakes: Stakes;
}

/** What a rule is, as plain data. A rule whose name is a key of the policy's `rules` has a switch. */
export interface RuleDescriptor {
  name: RuleName;
  title: Localized;
  /** What it is about, in a few words. */
  description: Localized;
  /** The loosest level at which it judges. Without one, it judges at every level. */
  fromLevel?: Level;
  /** It asks, and a timed grant may cover all that it asks about. */
  grantable?: boolean;
  /** What counts inside somebody else's script: all that it finds, or the objections that are `definite`. Otherwise nothing. */
  inProjectScripts?: 'all' | 'definite';
  holdsWhilePaused?: boolean;
  /** It judges even under `enable: false`. */
  holdsWhileDisabled?: boolean;
}

export type Check<Judged = Effect> = (effect: Judged, context: RuleContext) => Objection | undefined;

export interface Rule {
  descriptor: RuleDescriptor;
  /** Called for each effect of their kind, while the rule is in force. They do no I/O beyond the simulated disk. */
  checks: { [Kind in Effect['kind']]?: Check<Extract<Effect, { kind: Kind }>> };
}

const READS: ReadonlySet<FileOperation> = new Set(['read', 'copy', 'search']);

/** Emptying a folder does not count, because each thing in it has a delete of its own. */
export function changesFile(effect: FileEffect): boolean {
  return accessOf(effect) !== 'read' && effect.operation !== 'empty';
}

export function readsFile({ operation }: FileEffect): boolean {
  return READS.has(operation);
}

/**
 * A grant for one kind of operation, such as "deleting files", in a folder and below it. One for home, a system folder
 * or a parent of the workspace does not reach below: that would be nearly everything.
 */
export function folderScope(key: string, doing: Localized, folder: string, context: RuleContext): GrantScope {
  const { places, environment, analysis } = context;
  const shown = places.show(folder);
  const where = shown === '.' ? { en: 'this workspace', zh: '此工作区' } : { en: shown, zh: ` ${shown} ` };
  const label = { en: `${doing.en} in ${where.en}`, zh: `在${where.zh}中${doing.zh}` };
  const holdsMuch =
    isSystemFolder(folder) || [environment.home, analysis.call.workspace].some((it) => places.within(it, folder));
  return holdsMuch && shown !== '.' ? { key: `${key}:${folder}`, label } : { key, folder, label };
}

/** The folder that a grant for this effect is about: a folder's own, or a file's parent. */
export function folderOf({ path, type }: FileEffect): string {
  return type === 'directory' ? path : parentOf(path);
}
