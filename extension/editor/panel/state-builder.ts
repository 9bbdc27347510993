import type { Snapshot } from '../../guard/snapshot';
import type { Environment } from '../../common/environment';
import type { Guard } from '../../guard/guard';
import type { PolicyStore } from '../../policy/store';
import type { AgentView } from '../../presentation/agents';
import { cardView } from '../../presentation/card-view';
import { auditQuery, recordView } from '../../presentation/record-view';
import { ruleSwitches } from '../../presentation/rule-names';
import { statusOf } from '../../presentation/status';
import { folderViews } from '../../presentation/views';
import { namerFor } from '../chats';
import { language } from '../localize';
import type { LogQuery } from '../../presentation/intent';
import {
  LOG_PAGE_SIZE,
  type LogView,
  type Mask,
  type PanelState,
  type SuggestionView,
  type Tab,
} from '../../presentation/panel-state';
import { suggestionView } from './suggestion-view';

const MOST_BLOCKS = 5;

/** Remembers one result, until it is asked for under another key. */
function latest<T>(): (key: unknown, compute: () => Promise<T>) => Promise<T> {
  let known: { key: string; value: T } | undefined;
  return async (parts, compute) => {
    const key = JSON.stringify(parts);
    if (known?.key !== key) known = { key, value: await compute() };
    return known.value;
  };
}

/** Gathers what the page draws. What is costly is fetched only for the tab that shows it, and only if it has changed. */
export class StateBuilder {
  tab: Tab = 'overview';
  query: LogQuery = {};
  bridgeProblem: string | undefined;
  private policyRevision = 0;
  private readonly latestLog = latest<LogView>();
  private readonly latestSuggestions = latest<SuggestionView[]>();
  private readonly latestMasks = latest<Mask[]>();

  readonly dispose: () => void;

  constructor(
    private readonly guard: Guard,
    private readonly policies: PolicyStore,
    private readonly environment: Environment,
  ) {
    this.dispose = policies.onChange(() => this.policyRevision++);
  }

  async build(snapshot: Snapshot, agents: AgentView[]): Promise<PanelState> {
    const { tab, bridgeProblem } = this;
    const [suggestions, masks, log] = await Promise.all([
      tab === 'overview' ? this.suggestions(snapshot) : [],
      tab === 'rules' ? this.masks(snapshot) : [],
      tab === 'activity' ? this.log(snapshot) : undefined,
    ]);
    const { cards, recentBlocks, ...rest } = snapshot;
    const nameOf = namerFor(snapshot);
    return {
      now: Date.now(),
      tab,
      snapshot: rest,
      status: statusOf(snapshot, agents),
      cards: cards.map((card) => cardView(card, nameOf, language)),
      recentBlocks: recentBlocks.slice(0, MOST_BLOCKS).map((record) => recordView(record, nameOf, language)),
      chatNames: Object.fromEntries(snapshot.sessions.map((session) => [session.key, nameOf(session)])),
      switches: ruleSwitches(language),
      bridgeProblem,
      agents,
      suggestions,
      masks,
      log,
    };
  }

  private suggestions({ learningRevision }: Snapshot): Promise<SuggestionView[]> {
    return this.latestSuggestions([learningRevision, this.policyRevision], async () =>
      (await this.guard.learning.suggestions()).map(suggestionView),
    );
  }

  private masks(snapshot: Snapshot): Promise<Mask[]> {
    const { policies, environment } = this;
    const workspaces = folderViews(snapshot).map(({ workspace }) => workspace);
    return this.latestMasks([workspaces, this.policyRevision], async () =>
      workspaces.flatMap((workspace) =>
        policies.explain({ workspace, environment }).masked.map(({ setting, by }) => ({
          workspace,
          folder: by.source,
          key: by.key,
          value: String(by.value),
          file: setting.source,
          fileValue: String(setting.value),
        })),
      ),
    );
  }

  private log(snapshot: Snapshot): Promise<LogView> {
    const { query } = this;
    const { audit } = this.guard;
    // Only the first page of the window's own log follows new calls.
    const isLive = !query.offset && !query.day;
    return this.latestLog([query, isLive && snapshot.auditRevision], async () => {
      const { records, total, dropped, tools, sessions } = await audit.query({
        ...auditQuery(query),
        limit: LOG_PAGE_SIZE,
      });
      const nameOf = namerFor(snapshot, sessions.toReversed());
      return {
        query,
        records: records.map((record) => recordView(record, nameOf, language)),
        total,
        dropped,
        tools,
        chats: sessions.map((chat) => ({ id: chat.id, name: nameOf(chat) })),
        keptDays: await audit.keptDays(),
      };
    });
  }
}
