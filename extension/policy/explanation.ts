import { sortBy } from 'es-toolkit';
import type { Level } from '../common/decision';
import { isReadOnlyInside, rebased } from './anchor';
import { isLocked } from './floor';
import { isEnabled, levelOf } from './in-force';
import { defaultLayer, type Layer, type LayerName, type Place } from './layers';
import { loosens, onlyTightens, waitsForTrust } from './loosening';
import type { EffectivePolicy } from './policy';
import { keysAt } from './schema-lookup';
import { identityOf, isListEntry, lastOfEach, type Setting } from './settings';
import { anchorOf, type Resolution } from './stack';

export interface ExplainedSetting extends Setting {
  layer: LayerName;
  source: string;
}

export interface UntrustedFile {
  file: string;
  content: string;
  settings: Setting[];
  /** Those that count in full only with trust: all that loosens, and `approval` and `audit`. */
  needTrust: Setting[];
  /** Project files further up, which no longer apply once this one is trusted. */
  replaces: string[];
}

/** The policy for people. Relative paths start at the workspace, whichever file they were written in. */
export interface Explanation extends Pick<EffectivePolicy, 'problems' | 'blocker' | 'floor'> {
  /** Each value and each entry of a list that is in force, with the layer that it comes from. */
  settings: ExplainedSetting[];
  level: Level;
  isEnabled: boolean;
  /** Values in files that an override hides. `by.source` is the folder to reset. */
  masked: { setting: ExplainedSetting; by: ExplainedSetting }[];
  /** Settings that are ignored, because they would loosen the managed policy. */
  locked: ExplainedSetting[];
  /** What project files further up would loosen, if no untrusted file lay below them. */
  suspended: ExplainedSetting[];
  /** The nearest project file, if it is not trusted. */
  untrusted?: UntrustedFile;
}

function explained(layer: Layer, place: Place, settings = layer.settings): ExplainedSetting[] {
  const anchor = anchorOf(layer, place);
  return settings.map((it) => ({ ...rebased(it, anchor, place.workspace), layer: layer.name, source: layer.source }));
}

function merged(layers: readonly Layer[], place: Place): ExplainedSetting[] {
  return lastOfEach([defaultLayer(), ...layers].flatMap((layer) => explained(layer, place)));
}

function byIdentity(settings: readonly ExplainedSetting[]): Map<string, ExplainedSetting> {
  return new Map(settings.map((setting) => [identityOf(setting), setting]));
}

/** The judge takes the stricter of two verdicts, so what tightens either policy counts, and what loosens both. */
function settingsInForce(
  { stack, effective, layers, layersWithUntrusted }: Resolution,
  place: Place,
): ExplainedSetting[] {
  const first = merged(layers, place);
  const { withUntrusted } = effective;
  if (!withUntrusted || !layersWithUntrusted) return first;
  const second = merged(layersWithUntrusted, place);
  const others = byIdentity(second);
  const tightens = (setting: Setting): boolean =>
    onlyTightens(setting) || isReadOnlyInside(setting, { folder: place.workspace, environment: place.environment });
  const stricter = first.flatMap((setting) => {
    const other = others.get(identityOf(setting));
    if (isListEntry(setting)) return other || tightens(setting) ? setting : [];
    if (!other || waitsForTrust(setting) || setting.path[0] === 'tools') return setting;
    return loosens(setting, withUntrusted) ? other : setting;
  });
  const untrustedFiles = new Set(stack.untrusted.map(({ source }) => source));
  const added = second.filter((it) => untrustedFiles.has(it.source) && isListEntry(it) && tightens(it));
  return lastOfEach([...stricter, ...added]);
}

/** The last pattern that matches decides, and no other layer's exception reaches a managed one. */
function withManagedPatternsLast(settings: ExplainedSetting[], managed: ExplainedSetting[]): ExplainedSetting[] {
  const isPattern = ({ key }: Setting): boolean => key === 'rules.sensitiveFiles.patterns';
  const hasException = settings.some(
    (it) => isPattern(it) && !onlyTightens(it) && it.layer !== 'default' && it.layer !== 'managed',
  );
  return hasException ? lastOfEach([...settings, ...managed.filter(isPattern)]) : settings;
}

/** In the order of the format's keys, wherever each value came from. The entries of a list keep their order. */
function inKeyOrder(settings: readonly ExplainedSetting[]): ExplainedSetting[] {
  const rankOf = ({ path }: Setting): string =>
    path.map((step, depth) => String(keysAt(path.slice(0, depth)).indexOf(String(step)) + 1).padStart(2, '0')).join('');
  return sortBy(settings, [rankOf]);
}

export function explanationOf(resolution: Resolution, place: Place): Explanation {
  const { stack, effective, layers, needTrust } = resolution;
  const { problems, blocker, floor } = effective;
  const managed = layers.filter(({ name }) => name === 'managed').flatMap((layer) => explained(layer, place));
  const settings = inKeyOrder(withManagedPatternsLast(settingsInForce(resolution, place), managed));
  const winners = byIdentity(settings);
  const projectFiles = [...stack.untrusted, ...(stack.trusted ? [stack.trusted] : [])];
  const outer = projectFiles.slice(1);
  const lockedIn = (layer: Layer): Setting[] =>
    layer.settings.filter((it) => isLocked(it, floor, anchorOf(layer, place)));
  const unlockedIn = (layer: Layer): ExplainedSetting[] => {
    const locked = new Set(lockedIn(layer));
    return explained(
      layer,
      place,
      layer.settings.filter((it) => !locked.has(it)),
    );
  };
  const masked = [...stack.base, ...projectFiles].flatMap(unlockedIn).flatMap((setting) => {
    const by = winners.get(identityOf(setting));
    return by?.layer === 'override' && !isListEntry(setting) && by.value !== setting.value ? [{ setting, by }] : [];
  });
  const isSuspended = (it: Setting): boolean => !onlyTightens(it) && winners.get(identityOf(it))?.value !== it.value;
  const [untrusted] = stack.untrusted;
  return {
    settings,
    level: levelOf(effective),
    isEnabled: isEnabled(effective),
    masked,
    locked: [...stack.base, ...projectFiles, ...stack.overrides].flatMap((it) => explained(it, place, lockedIn(it))),
    suspended: outer.flatMap(unlockedIn).filter(isSuspended),
    untrusted: untrusted && {
      file: untrusted.source,
      content: untrusted.content,
      settings: [...untrusted.settings],
      needTrust,
      replaces: outer.map(({ source }) => source),
    },
    problems,
    blocker,
    floor,
  };
}
