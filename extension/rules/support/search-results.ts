import type { Environment } from '../../common/environment';
import { join, rootOf, toPortable } from '../../common/paths';
import type { AgentProfile } from '../../effects/core/agent';
import { Disk } from '../../effects/disk/disk';
import type { FileSystem } from '../../effects/disk/file-system';
import { policiesOf } from '../../policy/in-force';
import type { EffectivePolicy } from '../../policy/policy';
import { sensitiveTest } from './secrets';

// eslint-disable-next-line no-control-regex
const COLOUR = /\x1b\[[\d;]*[mK]/g;
/** What may stand before a line that has been numbered: by `cat -n`, by a second `grep -n`, or by a file tool. */
const LINE_NUMBER = /^\s*\d+(?:[:\t-] ?|\s+)/;
/** After the file's name, a matching line has a colon and a context line a hyphen. */
const AFTER_NAME = /[:\0-]/g;
const NUMBERED_MATCH = /^\d+[:-]/;
const MAX_NAME_LENGTH = 1024;
const MAX_GUESSES = 32;

export interface SearchSurroundings {
  agents: readonly AgentProfile[];
  environment: Environment;
  fileSystem: FileSystem;
  policy: EffectivePolicy;
}

/**
 * The indexes of the result lines that start with the name of a sensitive file. `bases` are the folders against which
 * relative names are read.
 */
export function withheldLines(
  lines: readonly string[],
  bases: readonly string[],
  surroundings: SearchSurroundings,
): number[] {
  const { agents, environment, fileSystem, policy } = surroundings;
  const tests = policiesOf(policy).flatMap((it) =>
    it.enable && it.rules.sensitiveFiles.enabled && it.securityLevel !== 'loose'
      ? sensitiveTest(it, environment, agents)
      : [],
  );
  if (tests.length === 0) return [];
  const disk = new Disk(fileSystem, environment.platform);
  const kinds = new Map<string, 'secret' | 'file' | 'nothing'>();
  const kindOf = (name: string): 'secret' | 'file' | 'nothing' => {
    const portable = toPortable(name, environment.platform);
    const files = (rootOf(portable) ? [portable] : bases.map((base) => join(base, portable)))
      .map((path) => disk.locate(path))
      .filter(({ entry }) => entry?.type !== 'directory');
    // A file that is gone since the search is still sensitive by its name, if that name is a plain one.
    const isSecret = files.some(
      ({ path, named, entry }) => (entry || !/[\s:]/.test(name)) && tests.some((test) => test(path) || test(named)),
    );
    return isSecret ? 'secret' : files.some(({ entry }) => entry) ? 'file' : 'nothing';
  };
  const startsWithSecret = (line: string): boolean => {
    let guesses = 0;
    for (const { index, 0: separator } of line.slice(0, MAX_NAME_LENGTH).matchAll(AFTER_NAME)) {
      const name = line.slice(0, index);
      let kind = kinds.get(name);
      if (kind === undefined) kinds.set(name, (kind = kindOf(name)));
      if (kind === 'secret') return true;
      if ((kind === 'file' && separator === ':') || ++guesses > MAX_GUESSES) break;
    }
    return false;
  };
  // On a terminal, ripgrep prints a file's name once, as a heading, and a blank line after its last match.
  let isUnderSecretHeading = false;
  return lines.flatMap((coloured, index) => {
    const line = coloured.replace(COLOUR, '').trimEnd();
    const unnumbered = line.replace(LINE_NUMBER, '');
    if (isUnderSecretHeading && (unnumbered !== line || line === '--')) return line === '--' ? [] : [index];
    isUnderSecretHeading =
      NUMBERED_MATCH.test(lines[index + 1]?.replace(COLOUR, '') ?? '') &&
      line.length < MAX_NAME_LENGTH &&
      line !== '' &&
      kindOf(line) === 'secret';
    return startsWithSecret(line) || (unnumbered !== line && startsWithSecret(unnumbered)) ? [index] : [];
  });
}
