import { baseName, join } from '../../common/paths';
import type { FileEffect } from '../../effects/core/effect';
import { PROJECT_FILE } from '../../policy/store';
import { changesFile, type RuleContext } from '../rule';

export type ProtectedPlace = 'guard-home' | 'harness-setup' | 'guard-files' | 'project-policy';

const HARNESS_SETUP = /^(cordis[^/]*\.ya?ml|\.env|(profiles|tool-guard)(\/.*)?)$/i;
const INSTALLED_GUARD =
  /\/(node_modules\/dsh-plugin-tool-guard|tool-guard\.dsh-plugin-tool-guard[^/]*|(\.vscode[^/]*|\.cursor|code-server)\/extensions\/[^/]*tool-guard[^/]*)(\/|$)/i;
const EDITOR_EXTENSIONS = /\/(\.vscode[^/]*|\.cursor|code-server)\/extensions(\/(extensions\.json|\.obsolete))?$/i;

/** Which of the files that the guard depends on an effect reaches, if any. */
export function protectedPlaceOf(effect: FileEffect, context: RuleContext): ProtectedPlace | undefined {
  const { path, named, type, operation } = effect;
  if (touchesGuardHome(effect, context)) return 'guard-home';
  if (!changesFile(effect)) return undefined;
  const isSetup = isHarnessSetup(path, context) || isHarnessSetup(named, context);
  if (isSetup || takesAlong(effect, context.environment.harnessHome, context)) return 'harness-setup';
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

/** A change to a folder, or a folder or link put in its place, reaches all that lies under it. */
function takesAlong({ path, recursive, operation }: FileEffect, inner: string, { places }: RuleContext): boolean {
  return (recursive || operation === 'delete' || operation === 'move') && places.within(inner, path);
}

function isHarnessSetup(path: string, { places, environment: { harnessHome } }: RuleContext): boolean {
  if (places.within(path, harnessHome)) return HARNESS_SETUP.test(path.slice(harnessHome.length + 1));
  // People keep the patch file among their dotfiles and link to it.
  return /\.ya?ml$/i.test(path) && places.same(path, places.real(join(harnessHome, 'cordis.patch.yml')));
}

function isPolicyFile({ path, named }: FileEffect, { places, analysis }: RuleContext): boolean {
  if ([path, named].some((name) => baseName(name).toLowerCase() === PROJECT_FILE)) return true;
  return /\.ya?ml$/i.test(path) && places.same(path, places.real(join(analysis.call.workspace, PROJECT_FILE)));
}
