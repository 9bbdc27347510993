import { baseName, join } from '../../common/paths';
import type { AgentProfile } from '../../effects/core/agent';
import type { FileEffect } from '../../effects/core/effect';
import { PROJECT_FILE } from '../../policy/store';
import { changesFile, type RuleContext } from '../rule';
import { placesOf } from './agent-places';

export type ProtectedPlace = 'guard-home' | 'agent-setup' | 'guard-files' | 'project-policy';

const SETTINGS_FILE = /\.(ya?ml|jsonc?|toml)$/i;
const INSTALLED_GUARD =
  /\/(node_modules\/dsh-plugin-tool-guard|tool-guard\.dsh-plugin-tool-guard[^/]*|(\.vscode[^/]*|\.cursor|code-server)\/extensions\/[^/]*tool-guard[^/]*)(\/|$)/i;
const EDITOR_EXTENSIONS = /\/(\.vscode[^/]*|\.cursor|code-server)\/extensions(\/(extensions\.json|\.obsolete))?$/i;

/** Which of the files that the guard depends on an effect reaches, if any. */
export function protectedPlaceOf(effect: FileEffect, context: RuleContext): ProtectedPlace | undefined {
  const { path, type, operation } = effect;
  if (touchesGuardHome(effect, context)) return 'guard-home';
  if (!changesFile(effect)) return undefined;
  if (context.agents.some((agent) => changesSetup(effect, agent, context))) return 'agent-setup';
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

function changesSetup(effect: FileEffect, agent: AgentProfile, context: RuleContext): boolean {
  const { path, named } = effect;
  const { home, isSetup, linkedSetup } = placesOf(agent, context.environment);
  if (isSetup(path) || (named !== path && isSetup(named)) || takesAlong(effect, home, context)) return true;
  // Looking up a link costs a disk access, which only a settings file is worth.
  return SETTINGS_FILE.test(path) && linkedSetup.some((link) => context.places.same(path, context.places.real(link)));
}

function isPolicyFile({ path, named }: FileEffect, { places, analysis }: RuleContext): boolean {
  if ([path, named].some((name) => baseName(name).toLowerCase() === PROJECT_FILE)) return true;
  return /\.ya?ml$/i.test(path) && places.same(path, places.real(join(analysis.call.workspace, PROJECT_FILE)));
}
