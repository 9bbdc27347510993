import { type Anchor, isReadOnlyInside } from './anchor';
import { floorOf, isLocked, type ManagedSettings } from './floor';
import { applyLayers, defaultPolicy, type Layer, type Place } from './layers';
import { loosens, READ_ONLY, waitsForTrust } from './loosening';
import type { EffectivePolicy, Floor, Policy, PolicyProblem } from './policy';
import { describeSetting, type Setting } from './settings';

export interface ProjectLayer extends Layer {
  folder: string;
  /** What the human is asked to trust: the text, and where the links among its whitelisted folders lead. */
  content: string;
}

/** The layers for one workspace, but for the built-in one. */
export interface Stack {
  managed?: ManagedSettings;
  /** The user's file and the plugin's config. */
  base: Layer[];
  /** The nearest project file that is trusted. */
  trusted?: ProjectLayer;
  /** The project files that are nearer than that, the nearest first. */
  untrusted: ProjectLayer[];
  /** The outermost folder first. */
  overrides: Layer[];
  problems: PolicyProblem[];
  blocker?: PolicyProblem;
}

/** What the judge uses, and the layers that it was made of. Every view of the policy is derived from this. */
export interface Resolution {
  stack: Stack;
  effective: EffectivePolicy;
  /** The layers of `effective.policy`, with only the settings that count. */
  layers: Layer[];
  /** The same for `effective.withUntrusted`. */
  layersWithUntrusted?: Layer[];
  /** The settings of the nearest project file that count in full only with trust. */
  needTrust: Setting[];
}

/** Among several untrusted files, none may undo what another tightens. Some settings both loosen and tighten. */
function countsAmongSeveral(setting: Setting, before: Policy, anchor: Anchor, isOutermost: boolean): boolean {
  if (setting.path[0] === 'tools') return isOutermost;
  if (setting.key === 'rules.network.allowedHosts') return !before.rules.network.enabled;
  if (setting.key === READ_ONLY) return isOutermost || isReadOnlyInside(setting, anchor);
  return !loosens(setting, before);
}

/** The outermost first. Alone, a file may loosen its own verdict, as only the stricter of the two verdicts counts. */
function untrustedLayers(base: Policy, files: readonly ProjectLayer[], place: Place): Layer[] {
  let before = base;
  return files.toReversed().map((file, index) => {
    const anchor = { folder: file.folder, environment: place.environment };
    const counts = (setting: Setting): boolean =>
      files.length === 1
        ? setting.key !== 'enable' || setting.value === true
        : countsAmongSeveral(setting, before, anchor, index === 0);
    const layer = { ...file, settings: file.settings.filter((it) => !waitsForTrust(it) && counts(it)) };
    before = applyLayers(before, [layer], place);
    return layer;
  });
}

export function anchorOf({ folder }: Layer, { workspace, environment }: Place): Anchor {
  return { folder: folder ?? workspace, environment };
}

function aboveFloor<T extends Layer>(layer: T, floor: Floor | undefined, place: Place): T {
  const anchor = anchorOf(layer, place);
  return { ...layer, settings: layer.settings.filter((setting) => !isLocked(setting, floor, anchor)) };
}

/**
 * Overrides may be reset and the user's own loosening undone after trust is given, so a setting is measured against
 * the built-in policy as well as the user's.
 */
function settingsNeedingTrust(file: Layer, baselines: readonly Policy[], place: Place): Setting[] {
  return file.settings.filter(
    (setting) =>
      waitsForTrust(setting) ||
      (baselines.some((before) => loosens(setting, before)) &&
        !isReadOnlyInside(setting, anchorOf(file, place), place.workspace)),
  );
}

export function resolveStack(stack: Stack, place: Place): Resolution {
  const { managed, problems, blocker } = stack;
  const builtIn = defaultPolicy(place);
  const managedLayers: Layer[] = managed ? [{ name: 'managed', source: managed.file, settings: managed.settings }] : [];
  const anchor = { folder: place.workspace, environment: place.environment, isGeneral: true };
  const floor = managed && floorOf(managed, applyLayers(builtIn, managedLayers, place), anchor);
  const unlocked = <T extends Layer>(layers: T[]): T[] => layers.map((layer) => aboveFloor(layer, floor, place));
  const base = [...managedLayers, ...unlocked(stack.base)];
  const overrides = unlocked(stack.overrides);
  const layers = [...base, ...unlocked(stack.trusted ? [stack.trusted] : []), ...overrides];
  const policy = applyLayers(builtIn, layers, place);
  const effective = { policy, problems, ...(floor && { floor }), ...(blocker && { blocker }) };
  const [nearest] = stack.untrusted;
  if (!nearest) return { stack, effective, layers, needTrust: [] };

  const basePolicy = applyLayers(builtIn, base, place);
  const layersWithUntrusted = [...base, ...untrustedLayers(basePolicy, unlocked(stack.untrusted), place), ...overrides];
  const { approval, audit } = policy;
  const withUntrusted = { ...applyLayers(builtIn, layersWithUntrusted, place), approval, audit };
  const needTrust = settingsNeedingTrust(nearest, [builtIn, basePolicy], place);
  const awaitingTrust = needTrust
    .filter((setting) => !isLocked(setting, floor))
    .map((setting) => ({ file: nearest.source, line: setting.line, text: describeSetting(setting) }));
  return { stack, effective: { ...effective, withUntrusted, awaitingTrust }, layers, layersWithUntrusted, needTrust };
}
