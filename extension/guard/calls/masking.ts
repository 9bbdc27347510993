// The Guard's part in masking: it says how a result is to be masked, and learns what was. It never sees the result.
import type { Analysis } from '../../effects/core/call';
import { policiesOf } from '../../policy/in-force';
import { analysisOf } from '../../rules/judge';
import { isInForce } from '../../rules/judging';
import { sensitiveFiles } from '../../rules/sensitive-files';
import { Places } from '../../rules/support/places';
import { isCommittedOrOwn, sensitiveGlobs } from '../../rules/support/secrets';
import { namesListedBy } from '../../rules/support/settings-files';
import type { MaskingPlan } from '../../secrets/masking';
import { Repositories } from '../../stakes/git/repositories';
import { Stakes } from '../../stakes/stakes';
import type { Params } from '../connection';
import type { Session } from '../sessions/session';
import { shownToolName } from './redactor';
import { textShownBy } from './shown-text';

const MOST_BASES = 32;
const MOST_MASKS = 500;
const OUTPUT_FILE = /\.(?:log|out)$/;

/** The part of a plan that depends on the call. */
export type ResultKind = Omit<MaskingPlan, 'sensitive'>;

/** What a call's result may hold. The folders of its searches are kept, as a later result may repeat their lines. */
export function resultKindOf(analysis: Analysis, session: Session): ResultKind {
  const { effects, call, tool } = analysis;
  const folder = call.cwd ?? call.workspace;
  const files = effects.filter((effect) => effect.kind === 'file');
  // A copy, because a slice would keep the whole call's text alive.
  const searched = files.filter((it) => it.operation === 'search').map(({ base }) => structuredClone(base ?? folder));
  const known = session.state.searchBases;
  if (searched.some((base) => !known.includes(base))) {
    session.update({ searchBases: [...new Set([...known, ...searched])].slice(-MOST_BASES) });
  }
  const isFileTool = files.length > 0 && !effects.some(({ kind }) => kind === 'opaque');
  const readsOutput = isFileTool ? files.some(({ path }) => isOutputFile(path, call.workspace, session)) : false;
  const repeated = tool.showsEarlierOutput || readsOutput ? known : [];
  const mayShowAnything = readsOutput || searched.length > 0;
  return {
    folders: [...new Set([...(searched.length > 0 ? searched : [folder]), ...repeated])].slice(0, MOST_BASES),
    isSearch: searched.length + repeated.length > 0,
    ...(mayShowAnything ? { isOutput: true } : textShownBy(analysis, isFileTool)),
    listsNames: namesListedBy(analysis),
  };
}

function isOutputFile(path: string, workspace: string, session: Session): boolean {
  if (OUTPUT_FILE.test(path)) return true;
  const situation = session.situation(workspace);
  const places = new Places(workspace, situation.policy.policy.rules.pathWhitelist, situation);
  return places.isSavedOutput(path) || places.isAgentOwn(path) || places.isScratch(path);
}

/** With no window, each hook has a Guard of its own, which must work out anew what kind of result the call has. */
export async function recallCall({ callId, toolCall }: Params<'maskingPlan'>, session: Session): Promise<void> {
  if (!toolCall || session.calls.allowed.has(callId)) return;
  const { tool, workspace } = toolCall;
  const situation = session.situation(workspace);
  const analysis = await analysisOf(toolCall, situation);
  session.calls.allowed.set(callId, {
    tool,
    workspace,
    turnIndex: session.turns,
    result: resultKindOf(analysis, session),
  });
}

/** Undefined where masking is off. A call that this Guard did not let through is taken for any earlier output. */
export function maskingPlan({ callId, workspace }: Params<'maskingPlan'>, session: Session): MaskingPlan | undefined {
  const { policy, environment, agents } = session.situation(workspace);
  const policies = session.isPausedIn(workspace) ? (policy.floor ? [policy.floor.judged] : []) : policiesOf(policy);
  const inForce = policies.filter((it) => isInForce(sensitiveFiles.descriptor, it));
  if (inForce.length === 0) return undefined;
  const { searchBases } = session.state;
  const kind = session.calls.allowed.get(callId)?.result ?? {
    folders: [...new Set([workspace, ...searchBases])],
    isSearch: searchBases.length > 0,
    isOutput: true,
  };
  return { ...kind, sensitive: inForce.map((it) => sensitiveGlobs(it, environment, agents)) };
}

export function committedAmong({ paths }: Params<'committedAmong'>, session: Session): Promise<string[]> {
  const { fileSystem, environment, memory } = session.situation();
  const repositories = new Repositories(fileSystem, environment);
  const stakes = new Stakes(repositories, memory, fileSystem, environment.platform);
  return repositories.gather(() => paths.filter((path) => isCommittedOrOwn(path, stakes, memory)));
}

export function noteMasked({ callId, count, names }: Params<'noteMasked'>, session: Session): void {
  const { memory, workspace } = session.state;
  const { masks = [] } = memory;
  const added = names.filter((name) => !masks.includes(name));
  if (added.length > 0) {
    session.saveMarks('masks', added);
    session.update({ memory: { ...memory, masks: [...new Set([...masks, ...names])].slice(-MOST_MASKS) } });
  }
  const call = session.calls.allowed.get(callId);
  const reason = {
    en: `Masked ${count} ${count === 1 ? 'secret' : 'secrets'} in the result`,
    zh: `已遮蔽结果中的 ${count} 处机密`,
  };
  session.record({
    kind: 'withheld',
    workspace: call?.workspace ?? workspace,
    turnIndex: call?.turnIndex ?? 0,
    toolName: shownToolName(call?.tool ?? 'tool-guard'),
    args: { masked: count },
    decision: 'allow',
    matchedRule: 'sensitiveFiles',
    reason: reason[session.options.language],
    blocked: false,
  });
}
