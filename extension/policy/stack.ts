import { isWithin } from '../common/paths';
import { type Anchor, anchorSettings } from './anchor';
import { applyLayers, defaultLayer, defaultPolicy, type Layer, type LayerName, type Place } from './layers';
import { loosens, waitsForTrust } from './loosening';
import type { EffectivePolicy, Policy, PolicyProblem } from './policy';
import { identityOf, isListEntry, lastOfEach, type Setting } from './settings';

interface ProjectLayer extends Layer {
  folder: string;
  /** What trust is given to: the text, and where the links among its whitelisted folders lead. */
  content: string;
}

/** The layers for one workspace, but for the built-in one. */
export interface Stack {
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

interface ExplainedSetting extends Setting {
  layer: LayerName;
  source: string;
}

export interface Explanation {
  /** Each value and each entry of a list, as it was written, with the layer that it comes from. */
  settings: ExplainedSetting[];
  /** Values in files that an override hides. `by.source` is the folder to reset. */
  masked: { setting: ExplainedSetting; by: ExplainedSetting }[];
  /** The nearest project file, if it is not trusted. */
  untrusted?: {
    file: string;
    content: string;
    settings: Setting[];
    /** Those that count only with trust: all that loosens, and `approval` and `audit`. */
    needTrust: Setting[];
    /** Project files further up, which no longer apply once this one is trusted. */
    replaces: string[];
  };
  problems: PolicyProblem[];
  blocker?: PolicyProblem;
}

function trustedLayers({ base, trusted, overrides }: Stack): Layer[] {
  return [...base, ...(trusted ? [trusted] : []), ...overrides];
}

/** Among several untrusted files, none may undo what another tightens. Some settings both loosen and tighten. */
function countsAmongSeveral(setting: Setting, before: Policy, anchor: Anchor, isOutermost: boolean): boolean {
  if (setting.path[0] === 'tools') return isOutermost;
  switch (setting.key) {
    case 'rules.network.allowedHosts':
      return !before.rules.network.enabled;
    case 'rules.pathWhitelist.readOnly':
      return (
        isOutermost ||
        anchorSettings([setting], anchor).every(({ value }) =>
          isWithin(value as string, anchor.folder, anchor.environment.platform),
        )
      );
    default:
      return !loosens(setting, before);
  }
}

/** Alone, an untrusted file may loosen its own verdict, as only the stricter of the two counts. */
function applyUntrusted(base: Policy, layers: readonly ProjectLayer[], place: Place): Policy {
  return layers.reduceRight((before, layer) => {
    const anchor = { folder: layer.folder, environment: place.environment };
    const settings = layer.settings.filter((setting) =>
      layers.length === 1
        ? setting.key !== 'enable' || setting.value
        : countsAmongSeveral(setting, before, anchor, layer === layers.at(-1)),
    );
    return applyLayers(before, [{ ...layer, settings }], place);
  }, base);
}

export function effectivePolicyOf(stack: Stack, place: Place): EffectivePolicy {
  const { base, untrusted, overrides, problems, blocker } = stack;
  const builtIn = defaultPolicy(place);
  const policy = applyLayers(builtIn, trustedLayers(stack), place);
  const effective = { policy, problems, ...(blocker && { blocker }) };
  if (untrusted.length === 0) return effective;
  const withFiles = applyUntrusted(applyLayers(builtIn, base, place), untrusted, place);
  const { approval, audit } = policy;
  return { ...effective, withUntrusted: { ...applyLayers(withFiles, overrides, place), approval, audit } };
}

function explained({ name, source, settings }: Layer): ExplainedSetting[] {
  return settings.map((setting) => ({ ...setting, layer: name, source }));
}

function explainUntrusted(stack: Stack, place: Place): Explanation['untrusted'] {
  const [nearest, ...outer] = stack.untrusted;
  if (!nearest) return undefined;
  // Overrides may be reset and the user's own loosening undone after trust is given, so neither may hide a setting.
  const builtIn = defaultPolicy(place);
  const baselines = [builtIn, applyLayers(builtIn, stack.base, place)];
  return {
    file: nearest.source,
    content: nearest.content,
    settings: [...nearest.settings],
    needTrust: nearest.settings.filter(
      (setting) => waitsForTrust(setting) || baselines.some((before) => loosens(setting, before)),
    ),
    replaces: [...outer, ...(stack.trusted ? [stack.trusted] : [])].map(({ source }) => source),
  };
}

export function explanationOf(stack: Stack, place: Place): Explanation {
  const settings = lastOfEach([defaultLayer(), ...trustedLayers(stack)].flatMap(explained));
  const winners = new Map(settings.map((setting) => [identityOf(setting), setting]));
  const files = [...stack.base, stack.untrusted[0] ?? stack.trusted].filter((layer) => layer !== undefined);
  const masked = files.flatMap(explained).flatMap((setting) => {
    const by = winners.get(identityOf(setting));
    return by?.layer === 'override' && !isListEntry(setting) && by.value !== setting.value ? [{ setting, by }] : [];
  });
  return {
    settings,
    masked,
    untrusted: explainUntrusted(stack, place),
    problems: stack.problems,
    blocker: stack.blocker,
  };
}
