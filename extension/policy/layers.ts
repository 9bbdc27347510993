import defaultData from '../../policies/default.yaml?data';
import type { Environment } from '../common/environment';
import { anchorSettings } from './anchor';
import { isLocked } from './floor';
import type { EffectivePolicy, Policy } from './policy';
import type { PolicyPatch } from './schema';
import { assign, type Setting, settingsOf } from './settings';

export type { PolicyPatch };

export interface Place {
  /** A real, portable path. */
  workspace: string;
  environment: Environment;
}

/** From the first to the one that wins. A session's own changes come on top, through `applyPatch`. */
export type LayerName = 'default' | 'managed' | 'user' | 'plugin' | 'project' | 'override';

export interface Layer {
  name: LayerName;
  /** The file, or the folder that an override is for. */
  source: string;
  /** Where its relative paths start, if not at the workspace. */
  folder?: string;
  settings: readonly Setting[];
}

let builtIn: { policy: Policy; layer: Layer } | undefined;

/** The built-in file has every key, as a test checks. */
function defaults(): { policy: Policy; layer: Layer } {
  if (builtIn) return builtIn;
  const policy = structuredClone(defaultData) as Policy & PolicyPatch;
  delete policy.version;
  const layer: Layer = { name: 'default', source: 'default.yaml', settings: settingsOf(policy) };
  // Its one list with entries needs an anchor, so it comes from the layer.
  policy.rules.sensitiveFiles.patterns = [];
  return (builtIn = { policy, layer });
}

export function defaultLayer(): Layer {
  return defaults().layer;
}

export function applyLayers(
  policy: Policy,
  layers: readonly (Partial<Layer> & Pick<Layer, 'settings'>)[],
  place: Place,
): Policy {
  const { workspace, environment } = place;
  const anchored = layers.flatMap(({ name, settings, folder = workspace }) =>
    anchorSettings(settings, {
      folder,
      environment,
      isGeneral: name === 'managed' || name === 'user' || name === 'plugin',
    }),
  );
  return assign(structuredClone(policy), anchored);
}

export function defaultPolicy(place: Place): Policy {
  return applyLayers(defaults().policy, [defaultLayer()], place);
}

/** Lays a valid patch over a policy: its values win, and its lists add up. What is locked is left out. */
export function applyPatch(effective: EffectivePolicy, patch: PolicyPatch, place: Place): EffectivePolicy {
  const settings = settingsOf(patch).filter((setting) => !isLocked(setting, effective.floor));
  if (settings.length === 0) return effective;
  const apply = (policy: Policy): Policy => applyLayers(policy, [{ settings }], place);
  const { policy, withUntrusted } = effective;
  return { ...effective, policy: apply(policy), ...(withUntrusted && { withUntrusted: apply(withUntrusted) }) };
}
