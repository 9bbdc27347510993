// What kind of text a call shows, which decides how readily masking takes a value in it for a secret.
import type { Analysis } from '../../effects/core/call';
import type { Effect } from '../../effects/core/effect';
import { isCodeFile, kindOfFileIn } from '../../secrets/file-kinds';
import type { MaskingPlan } from '../../secrets/masking';

/** These print nothing but parts of their files and their own words. */
const VIEWER = /^(?:g?(?:cat|sed|awk|grep|head|tail)|[ef]grep|rg|nl|bat|wc|cd|ls|echo|get-content|gc|select-object)$/i;
const DESCRIBER = /^(?:kubectl|oc|helm|docker|podman|docker-compose)$/;
const DESCRIBES_SETTINGS = /^(?:kubectl|oc|helm) (?:.* )?(?:describe|get) |^\S+ (?:.* )?(?:inspect|config)(?: |$)/;

/** For a call that is no search and repeats no earlier output. `isFileTool` means that it runs no program. */
export function textShownBy({ effects, call }: Analysis, isFileTool: boolean): Pick<MaskingPlan, 'isOutput' | 'shows'> {
  const paths = effects.flatMap((it) => {
    if (it.kind === 'printed') return it.origin.kind === 'remoteFile' ? it.origin.path : [];
    return it.kind === 'file' && (isFileTool || it.operation === 'read') ? it.path : [];
  });
  const kinds = new Set(paths.map((path) => kindOfFileIn([call.workspace], path)));
  if ((kinds.size === 1 && kinds.has('settings')) || effects.some(describesSettings))
    return { isOutput: true, shows: 'settings' };
  const showsOnlyFiles = isFileTool || (paths.length > 0 && paths.every(isCodeFile) && effects.every(onlyViews));
  if (!showsOnlyFiles || kinds.has('settings') || kinds.has('data')) return { isOutput: true };
  return { isOutput: !isFileTool, shows: kinds.has('source') ? 'source' : 'sample' };
}

/** Such as `kubectl describe pod`, `helm get values` or what a filter leaves of `docker inspect`. */
function describesSettings(effect: Effect): boolean {
  if (effect.kind !== 'run' || !DESCRIBER.test(effect.words[0] ?? '')) return false;
  return DESCRIBES_SETTINGS.test(effect.words.slice(0, 12).join(' ').slice(0, 300));
}

function onlyViews(effect: Effect): boolean {
  if (effect.kind === 'run') return VIEWER.test(effect.words[0] ?? '');
  return effect.kind !== 'printed' && effect.kind !== 'environment' && effect.kind !== 'unknown';
}
