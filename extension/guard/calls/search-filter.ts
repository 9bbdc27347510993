import type { Analysis } from '../../effects/core/call';
import { Places } from '../../rules/support/places';
import { withheldLines } from '../../rules/support/search-results';
import type { Params } from '../connection';
import type { Session } from '../sessions/session';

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
export function mayHoldSearchResults({ effects, call, tool }: Analysis, session: Session): boolean {
  if (session.state.searchBases.length === 0) return false;
  if (tool.showsEarlierOutput) return true;
  const situation = session.situation(call.workspace);
  const places = new Places(call.workspace, situation.policy.policy.rules.pathWhitelist, situation);
  return effects.some((effect) => effect.kind === 'file' && places.isSavedOutput(effect.path));
}

/** The indexes of the lines to withhold. A call that began under another Guard is known by its session's searches. */
export function filterResult({ callId, lines }: Params<'filter'>, session: Session): number[] {
  const { searchBases } = session.state;
  const call = session.calls.allowed.get(callId);
  const { workspace } = call ?? session.state;
  if (!call && searchBases.length === 0) throw new Error('No search is known that these lines could come from.');
  session.refresh();
  if (session.isPausedIn(workspace)) return [];
  const withheld = withheldLines(lines, call?.searchBases ?? searchBases, session.situation(workspace));
  const count = withheld.length;
  if (count > 0) {
    const reason = {
      en: `Withheld ${count} ${count === 1 ? 'line' : 'lines'} from sensitive files`,
      zh: `已隐去来自敏感文件的 ${count} 行`,
    };
    session.record({
      kind: 'withheld',
      workspace,
      turnIndex: call?.turnIndex ?? 0,
      toolName: call?.tool ?? 'tool-guard',
      args: { withheldLines: count },
      decision: 'allow',
      matchedRule: 'sensitiveFiles',
      reason: reason[session.options.language],
      blocked: false,
    });
  }
  return withheld;
}
