import type { Analysis } from '../effects/core/call';
import { Places } from '../rules/support/places';
import { withheldLines } from '../rules/support/search-results';
import type { FilterRequest } from './connection';
import type { GuardOptions } from './options';
import type { Session } from './session';

const MOST_BASES = 32;

/** The folders against which the call's search results are read; undefined if it does not search. */
export function noteSearches({ effects, call }: Analysis, session: Session): string[] | undefined {
  const found = new Set<string>();
  for (const effect of effects) {
    if (effect.kind === 'file' && effect.operation === 'search') found.add(effect.base ?? call.cwd ?? call.workspace);
  }
  if (found.size === 0) return undefined;
  const bases = [...found];
  const known = session.state.searchBases;
  const added = bases.filter((base) => !known.includes(base));
  if (added.length > 0) session.update({ searchBases: structuredClone(known.concat(added).slice(-MOST_BASES)) });
  return bases.map((base) => session.state.searchBases.find((it) => it === base) ?? structuredClone(base));
}

/** Whether a call's result may repeat the results of an earlier search. */
export function mayHoldSearchResults(
  { effects, call, tool }: Analysis,
  session: Session,
  { fileSystem, agents }: GuardOptions,
): boolean {
  if (session.state.searchBases.length === 0) return false;
  if (tool.showsEarlierOutput) return true;
  const whitelist = session.policy(call.workspace).policy.rules.pathWhitelist;
  const places = new Places(call.workspace, whitelist, {
    agent: agents[0],
    agents,
    environment: session.link.info.environment,
    fileSystem,
  });
  return effects.some((effect) => effect.kind === 'file' && places.isSavedOutput(effect.path));
}

/** The indexes of the lines to withhold. A call that began under another Guard is known by its session's searches. */
export function filter({ callId, lines }: FilterRequest, session: Session, options: GuardOptions): number[] {
  const { searchBases } = session.state;
  const clearance = session.calls.clearances.get(callId);
  const { workspace } = clearance ?? session.state;
  if (!clearance && searchBases.length === 0) throw new Error('No search is known that these lines could come from.');
  session.refresh();
  if (session.isPausedIn(workspace)) return [];
  const surroundings = {
    agents: options.agents,
    environment: session.link.info.environment,
    fileSystem: options.fileSystem,
    policy: session.policy(workspace),
  };
  const withheld = withheldLines(lines, clearance?.searchBases ?? searchBases, surroundings);
  const count = withheld.length;
  if (count > 0) {
    const reason = {
      en: `Withheld ${count} ${count === 1 ? 'line' : 'lines'} from sensitive files`,
      zh: `已隐去来自敏感文件的 ${count} 行`,
    };
    session.record({
      kind: 'withheld',
      workspace,
      turnIndex: clearance?.turnIndex ?? 0,
      toolName: clearance?.tool ?? 'tool-guard',
      args: { withheldLines: count },
      decision: 'allow',
      matchedRule: 'sensitiveFiles',
      reason: reason[options.language],
      blocked: false,
    });
  }
  return withheld;
}
