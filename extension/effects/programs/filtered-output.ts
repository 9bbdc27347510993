// What a filter leaves of a patch or of a long description, where that decides whether a secret is shown.
import { isConnectionName, SECRET_HINT } from '../../secrets/names';
import type { Origin, Value } from '../core/value';

const SEARCH = /^(?:g?[ef]?grep|rg|ag|ack|findstr|select-string|sls)$/;
const DROPS_LINES = /^(?:g?(?:tail|sed|awk|cut|sort|uniq|tac|tr)|[mn]awk|perl|select(?:-object)?|where(?:-object)?)$/;
/** `sed -n 1,80p` and `Select-Object -First 80` do what `head` does. */
const KEEPS_START = /^(?:1,\d+p|\d+q|-first)$/i;
const HEADER_PATTERN = /^\^?(?:diff\b[ a-z-]*|(?:\\?\+){3} ?|--- ?|commit ?|Author:? ?|Date:? ?)$/;

const PASSES_ON = /^(?:g?(?:cat|sort)|tee|less|more|nl|bat|json_pp|out-string|out-host)$/;
const QUERY = /^(?:jq|gojq|jaq|yq)$/;
/** A query for all of a container, or for a part that has its variables in it. */
const WHOLE_QUERY = /^\.(?:\[\d*\])?(?: ?\| ?)?(?:\.?(?:Config|Spec|services(?:\.[\w-]+)?))?$/;

/** The output of a program or cmdlet, with the origins that its kind of filtering changes. */
export function afterFilter<T extends Value>(name: string, words: readonly Value[], input: Value, output: T): T {
  if (!output.origins.some(isNarrowable)) return output;
  const texts = words.map(({ text }) => text);
  const isPiped = input.origins.some(isNarrowable);
  const origins = output.origins.flatMap((origin): Origin[] => {
    if (origin.kind === 'patch') return cutPatch(origin, name, texts);
    return isNarrowable(origin) && isPiped && !keepsVariables(name, texts) ? [] : [origin];
  });
  return { ...output, origins };
}

function isNarrowable(origin: Origin): boolean {
  return origin.kind === 'patch' || (origin.kind === 'environment' && origin.isAmongSettings === true);
}

function cutPatch(patch: Extract<Origin, { kind: 'patch' }>, name: string, words: readonly string[]): Origin[] {
  const isSearch = SEARCH.test(name);
  if (isSearch && words.every((word) => /^-[EeFin]+$/.test(word) || HEADER_PATTERN.test(word))) return [];
  const cuts = isSearch || (DROPS_LINES.test(name) && !words.some((word) => KEEPS_START.test(word)));
  return [cuts ? { ...patch, isCut: true } : patch];
}

/** What a narrower filter lets through by chance is left to masking. */
function keepsVariables(name: string, words: readonly string[]): boolean {
  const operands = words.filter((word) => word[0] !== '-');
  const asksForThem = operands.some((word) => /\benv/i.test(word) || SECRET_HINT.test(word) || isConnectionName(word));
  if (SEARCH.test(name)) return asksForThem || words.includes('-v');
  // Ten lines at either end are a heading or an error.
  if (/^g?(?:head|tail)$/.test(name)) return !/^(?:-(?:n ?)?(?:\d|10))?$/.test(words.join(' '));
  if (!QUERY.test(name)) return PASSES_ON.test(name);
  const showsNames = operands.some((query) => /split\("="\) ?(?:\| ?\.)?\[0\]|\b(?:keys|length)\b/.test(query));
  return (asksForThem && !showsNames) || operands.every((query) => WHOLE_QUERY.test(query));
}
