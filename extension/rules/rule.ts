import type { Level } from '../common/decision';
import type { Environment } from '../common/environment';
import type { Localized } from '../common/localized';
import { parentOf } from '../common/paths';
import type { Analysis } from '../effects/core/call';
import type { Effect, FileEffect, FileOperation } from '../effects/core/effect';
import type { SessionMemory } from '../effects/core/memory';
import type { Policy } from '../policy/policy';
import type { Finding, GrantScope } from './finding';
import type { PathTest } from './support/globs';
import { isSystemFolder, type Places } from './support/places';

export interface RuleContext {
  analysis: Analysis;
  policy: Policy;
  level: Level;
  environment: Environment;
  memory: SessionMemory;
  places: Places;
  isSensitive: PathTest;
}

/** A finding without the effect, which the caller adds. It is not urgent unless it says so. */
export type Objection = Omit<Finding, 'effect' | 'urgent'> & { urgent?: boolean };

export type Rule = (effect: Effect, context: RuleContext) => Objection | undefined;

const CHANGES: ReadonlySet<FileOperation> = new Set(['create', 'overwrite', 'edit', 'delete', 'move', 'permissions']);
const READS: ReadonlySet<FileOperation> = new Set(['read', 'copy', 'search']);

export function changesFile({ operation }: FileEffect): boolean {
  return CHANGES.has(operation);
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
