import { baseName, join, parentOf } from '../../common/paths';
import type { FileEffect } from '../../effects/core/effect';
import { managedFolders, PROJECT_FILE } from '../../policy/locations';
import { changesFile, type RuleContext } from '../rule';
import { guardedPlaces } from './agent-places';

export type ProtectedPlace =
  'guard-home' | 'managed-policy' | 'agent-setup' | 'guard-files' | 'project-policy' | 'agent-settings';

/** Looking up links costs disk accesses, which only a path of this kind is worth. */
const MAY_BE_LINKED_SETUP = /\.(ya?ml|jsonc?|toml)$|tool-guard/i;
const YAML_FILE = /\.ya?ml$/i;
const INSTALLED_GUARD =
  /\/(node_modules\/dsh-plugin-tool-guard|tool-guard\.dsh-plugin-tool-guard[^/]*|(\.vscode[^/]*|\.cursor|code-server)\/extensions\/[^/]*tool-guard[^/]*)(\/|$)/i;
const EDITOR_EXTENSIONS = /\/(\.vscode[^/]*|\.cursor|code-server)\/extensions(\/(extensions\.json|\.obsolete))?$/i;

/** Which of the files that the guard depends on an effect reaches, if any. */
export function protectedPlaceOf(effect: FileEffect, context: RuleContext): ProtectedPlace | undefined {
  const { path, type, operation } = effect;
  if (touchesGuardHome(effect, context)) return 'guard-home';
  if (!changesFile(effect)) return undefined;
  if (changesManagedPolicy(effect, context)) return 'managed-policy';
  if (changesSetup(effect, context)) return 'agent-setup';
  const settings = projectSettingsPlace(effect, context);
  if (settings) return settings;
  if (INSTALLED_GUARD.test(path) || EDITOR_EXTENSIONS.test(path)) return 'guard-files';
  return (type !== 'missing' || operation === 'create') && isPolicyFile(effect, context) ? 'project-policy' : undefined;
}

function touchesGuardHome(effect: FileEffect, context: RuleContext): boolean {
  const { places, environment } = context;
  const { path, named, type } = effect;
  if (type === 'unknown') return /\/\.tool-guard(\/|$)/.test(path) || places.within(path, environment.guardHome);
  if (places.within(path, environment.guardHome) || places.within(named, environment.guardHome)) return true;
  if (!changesFile(effect)) return false;
  // The usual name may be a link to the real home.
  return takesAlong(effect, environment.guardHome, context) || places.same(path, join(environment.home, '.tool-guard'));
}

/** Creating one counts too: a managed policy can also loosen the defaults, or reject every call. */
function changesManagedPolicy(effect: FileEffect, context: RuleContext): boolean {
  const { places, environment, floor } = context;
  const inForce = floor ? [parentOf(floor.file), places.real(floor.file)] : [];
  return [...managedFolders(environment.platform), ...inForce].some(
    (place) =>
      places.within(effect.path, place) || places.within(effect.named, place) || takesAlong(effect, place, context),
  );
}

/** A change to a folder, or a folder or link put in its place, reaches all that lies under it. */
function reachesInside({ recursive, operation }: FileEffect): boolean {
  return recursive || operation === 'delete' || operation === 'move';
}

function takesAlong(effect: FileEffect, inner: string, { places }: RuleContext): boolean {
  return reachesInside(effect) && places.within(inner, effect.path);
}

function changesSetup(effect: FileEffect, context: RuleContext): boolean {
  const { path, named, type, recursive } = effect;
  const { places, agents, environment } = context;
  const { homes, isSetup, linkedSetup } = guardedPlaces(agents, environment);
  if (isSetup(path) || (named !== path && isSetup(named))) return true;
  const isTakenAlong = (inner: string): boolean => takesAlong(effect, inner, context);
  if (reachesInside(effect) && (homes.some(isTakenAlong) || linkedSetup.some(isTakenAlong))) return true;
  if (type !== 'directory' && !recursive && !MAY_BE_LINKED_SETUP.test(path)) return false;
  const targets = linkedSetup.map((link) => places.real(link));
  return targets.some((target) => places.within(path, target) || isTakenAlong(target));
}

/**
 * A project's settings for an agent have many honest uses, so a change to them asks. One that visibly switches hooks off
 * is a change to the setup. Taking the settings away switches nothing off.
 */
function projectSettingsPlace(
  effect: FileEffect,
  { analysis, agents, environment }: RuleContext,
): ProtectedPlace | undefined {
  const { path, named, operation, recursive } = effect;
  if (operation !== 'create' && operation !== 'overwrite' && operation !== 'edit') return undefined;
  const { projectSettings, isNearProjectSetting } = guardedPlaces(agents, environment);
  if (!isNearProjectSetting(path) && (named === path || !isNearProjectSetting(named))) return undefined;
  const isNamed = (name: string): boolean => [path, named].some((it) => it.toLowerCase().endsWith(`/${name}`));
  // A folder or link that is put in place brings its own settings.
  const bringsFolder = (file: string): boolean =>
    file.includes('/') &&
    isNamed(parentOf(`/${file}`).slice(1)) &&
    (recursive || analysis.disk.locate(path, false).entry?.type === 'symlink');
  const changed = projectSettings.filter(
    ({ files, matches }) => [path, named].some(matches) || files.some(bringsFolder),
  );
  if (changed.length === 0) return undefined;
  const written = analysis.disk.locate(path).entry?.content?.text ?? '';
  return changed.some(({ offSwitch }) => offSwitch?.test(written)) ? 'agent-setup' : 'agent-settings';
}

function isPolicyFile({ path, named }: FileEffect, { places, analysis }: RuleContext): boolean {
  if (!YAML_FILE.test(path) && !YAML_FILE.test(named)) return false;
  if ([path, named].some((name) => baseName(name).toLowerCase() === PROJECT_FILE)) return true;
  return places.same(path, places.real(join(analysis.call.workspace, PROJECT_FILE)));
}
