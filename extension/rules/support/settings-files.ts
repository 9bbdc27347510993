// What a call does with a settings file such as `.env`, where that is less than showing it.
import { memoize } from '../../common/memoize';
import type { Analysis } from '../../effects/core/call';
import type { FileEffect, GlimpseEffect } from '../../effects/core/effect';
import { hasOrigin } from '../../effects/core/value';
import type { MaskingPlan } from '../../secrets/masking';
import { isSettingsFile } from '../../secrets/sensitive-paths';

/** These pass on lines or parts of lines, so all that they do with a file can be followed. */
const LINE_FILTER = /^(?:g?(?:cat|cut|sed|awk|grep|head|tail|sort)|[ef]grep|[mn]awk|rg|uniq|wc|diff|comm|cd)$/;
const OTHER_READER = /^(?:xargs|(?:ba|z)?sh|get-content|gc|type|select-string|sls)$/i;
const LOADER = /^(?:export|source|\.|eval|env|declare|typeset)$/;
const SETS_POWERSHELL_VARIABLES = /\benv:|SetEnvironmentVariable/i;
const CAPTURE = /\w=["']?(?:\$\(|`)/;

const factsOf = memoize(({ effects, source }: Analysis) => {
  const programs = effects.flatMap((effect) => (effect.kind === 'run' ? (effect.words[0] ?? '') : []));
  const shown = effects.flatMap((effect) =>
    effect.kind === 'printed' ? [effect.origin] : effect.kind === 'content' ? effect.content.origins : [],
  );
  return {
    glimpses: effects.filter((effect) => effect.kind === 'glimpse'),
    shownFiles: new Set(shown.flatMap((origin) => (origin.kind === 'file' ? origin.path : []))),
    loads: programs.some((program) => LOADER.test(program)) || CAPTURE.test(source),
    splitsLines: programs.some((program) => /^(?:read|mapfile|readarray)$/.test(program)),
    savesOutput: effects.some((it) => it.kind === 'content' && hasOrigin(it.content, 'output')),
    onlyFilters: programs.every((program) => LINE_FILTER.test(program)),
  };
});

/** How much of a settings file a read gives away. Undefined if its values are printed or saved, or in doubt. */
export function useOfSettings(effect: FileEffect, analysis: Analysis): GlimpseEffect['shows'] | 'loaded' | undefined {
  const path = effect.entry?.backing ?? effect.path;
  const program = effect.run?.words[0];
  const isByShell =
    effect.via === 'command' && (program === undefined || LINE_FILTER.test(program) || OTHER_READER.test(program));
  if (effect.operation !== 'read' || !isByShell || !isSettingsFile(path)) return undefined;
  const { glimpses, shownFiles, loads, splitsLines } = factsOf(analysis);
  if (shownFiles.has(path)) return undefined;
  const shows = glimpses.filter((it) => it.path === path).map((it) => it.shows);
  const reads = analysis.effects.filter(
    (it) => it.kind === 'file' && it.operation === 'read' && it.path === effect.path,
  );
  if (shows.length < reads.length) return loads ? 'loaded' : undefined;
  if (shows.includes('firstFields') && SETS_POWERSHELL_VARIABLES.test(analysis.source)) return 'loaded';
  if (splitsLines && shows.includes('firstFields')) return undefined;
  return (['firstFields', 'names', 'count'] as const).find((it) => shows.includes(it));
}

/** Whether the call saves what a program prints. Masking does not reach a file. */
export function savesOutput(analysis: Analysis): boolean {
  return factsOf(analysis).savesOutput;
}

export function namesListedBy(analysis: Analysis): MaskingPlan['listsNames'] {
  if (!analysis.effects.some((effect) => effect.kind === 'glimpse' && effect.shows === 'firstFields')) return undefined;
  const readsOthers = analysis.effects.some(
    (effect) => effect.kind === 'file' && !isSettingsFile(effect.path) && !effect.path.startsWith('/dev/'),
  );
  return factsOf(analysis).onlyFilters && !readsOthers ? 'alone' : 'amongOtherOutput';
}
