// What a filter leaves of a patch or of a long description, where that decides whether a secret is shown.
import { isConnectionName, isSecretName } from '../../secrets/names';
import type { Origin, PatchOrigin, Value } from '../core/value';

type EnvironmentOrigin = Extract<Origin, { kind: 'environment' }>;

const SEARCH = /^(?:g?[ef]?grep|rg|ag|ack|findstr|select-string|sls)$/;
const DROPS_LINES = /^(?:g?(?:tail|sed|awk|cut|sort|uniq|tac|tr)|[mn]awk|perl|select(?:-object)?|where(?:-object)?)$/;
/** `sed -n 1,80p` and `Select-Object -First 80` do what `head` does. */
const KEEPS_START = /^(?:1,\d+p|\d+q|-first)$/i;
const HEADER_PATTERN = /^\^?(?:diff\b[ a-z-]*|(?:\\?\+){3} ?|--- ?|commit ?|Author:? ?|Date:? ?)$/;

const PASSES_ON = /^(?:g?(?:cat|sort)|tee|less|more|nl|bat|json_pp|out-string|out-host)$/;
const QUERY = /^(?:jq|gojq|jaq|yq)$/;
/** A query for all of a container, or for a part that has its variables in it. */
const WHOLE_QUERY = /^\.(?:\[\d*\])?(?: ?\| ?)?(?:\.?(?:Config|Spec|services(?:\.[\w-]+)?))?$/;
const VARIABLES_FIELD = /^(?:pm2_)?env(?:ironment)?$/i;
/** So few lines at either end of a description are a heading or an error. */
const LINES_OF_HEADING = 10;
/** `docker inspect` prints a container's state and its host's settings well before its variables. */
const LINES_OF_STATE = 60;

/** A program's or cmdlet's output. A patch in it is marked if it may have lost its headers, and variables that were filtered out are dropped. */
export function afterFilter<T extends Value>(name: string, words: readonly Value[], input: Value, output: T): T {
  if (!output.origins.some(isNarrowable)) return output;
  const texts = words.map(({ text }) => text);
  const isPiped = input.origins.some(isNarrowable);
  const origins = output.origins.flatMap((origin): Origin[] => {
    if (origin.kind === 'patch') return cutPatch(origin, name, texts);
    const isDropped = isDescription(origin) && isPiped && !keepsVariables(origin, name, texts);
    return isDropped ? [] : [origin];
  });
  return { ...output, origins };
}

function isNarrowable(origin: Origin): boolean {
  return origin.kind === 'patch' || isDescription(origin);
}

function isDescription(origin: Origin): origin is EnvironmentOrigin {
  return origin.kind === 'environment' && origin.isAmongSettings === true;
}

function cutPatch(patch: PatchOrigin, name: string, words: readonly string[]): Origin[] {
  const isSearch = SEARCH.test(name);
  if (isSearch && words.every((word) => /^-[EeFin]+$/.test(word) || HEADER_PATTERN.test(word))) return [];
  const cuts = isSearch || (DROPS_LINES.test(name) && !words.some((word) => KEEPS_START.test(word)));
  return [cuts ? { ...patch, isCut: true } : patch];
}

/** Whether a filter shows the variables in a description. Those that a narrower one shows by chance are left to masking. */
function keepsVariables({ command = [] }: EnvironmentOrigin, name: string, words: readonly string[]): boolean {
  const operands = words.filter((word) => word[0] !== '-');
  const text = words.join(' ');
  if (SEARCH.test(name)) return operands.some(asksForVariables) || words.includes('-v');
  const start = name === 'sed' ? /^-n 1,(\d+)p$/.exec(text) : null;
  if (start || /^g?(?:head|tail)$/.test(name)) {
    const lines = text === '' ? LINES_OF_HEADING : Number((start ?? /^-(?:n ?)?(\d+)$/.exec(text))?.[1] ?? Infinity);
    const startsWithState = !name.endsWith('tail') && command.includes('inspect') && !command.includes('service');
    return lines > (startsWithState ? LINES_OF_STATE : LINES_OF_HEADING);
  }
  if (!QUERY.test(name)) return PASSES_ON.test(name) || text === '-m json.tool';
  const showsNames = operands.some((query) => /split\("="\) ?(?:\| ?\.)?\[0\]|\b(?:keys|length)\b/.test(query));
  return (operands.some(asksForVariables) && !showsNames) || operands.every((query) => WHOLE_QUERY.test(query));
}

/** Only the last field of a path counts, so `.services.auth.ports` asks for no secret. */
function asksForVariables(pattern: string): boolean {
  return (pattern.match(/\w+(?!\w|\.\w)/g) ?? []).some(
    (word) =>
      VARIABLES_FIELD.test(word) ||
      isConnectionName(word) ||
      // A search in lower case is usually one with `-i`.
      isSecretName(word === word.toLowerCase() ? word.toUpperCase() : word),
  );
}
