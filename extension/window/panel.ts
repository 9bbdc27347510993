import type { Snapshot } from '../guard/snapshot';
import type { Guard } from '../guard/guard';
import type { PolicyStore } from '../policy/store';
import { cardView } from '../presentation/card-view';
import { auditQuery, recordView } from '../presentation/record-view';
import { ruleSwitches } from '../presentation/rule-names';
import { statusOf } from '../presentation/status';
import { folderViews } from '../presentation/views';
import { namerFor } from './chats';
import { type Intent, intentSchema, type LogQuery } from '../presentation/intent';
import {
  LOG_PAGE_SIZE,
  type LogView,
  type Mask,
  type PanelState,
  type SuggestionView,
  type Tab,
} from '../presentation/panel-state';
import type { WindowSetup } from './channel';
import { suggestionView } from './suggestion-view';
import type { Views } from './views';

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
export class Panel {
  bridgeProblem: string | undefined;
  private policyRevision = 0;
  private readonly latestLog = latest<LogView>();
  private readonly latestSuggestions = latest<SuggestionView[]>();
  private readonly latestMasks = latest<Mask[]>();

  constructor(
    private readonly guard: Guard,
    private readonly policies: PolicyStore,
    private readonly views: Views,
    private readonly setup: WindowSetup,
  ) {
    policies.onChange(() => this.policyRevision++);
  }

  /** Throws if the page asks for something that it may not. */
  readIntent(message: unknown): Intent {
    return intentSchema.parse(message);
  }

  async state(tab: Tab, query: LogQuery): Promise<PanelState> {
    const { views, bridgeProblem } = this;
    const { language } = this.setup;
    const snapshot = views.snapshot();
    const agents = views.agents(snapshot);
    const [suggestions, masks, log] = await Promise.all([
      tab === 'overview' ? this.suggestions(snapshot) : [],
      tab === 'rules' ? this.masks(snapshot) : [],
      tab === 'activity' ? this.log(snapshot, query) : undefined,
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
    const { policies } = this;
    const { environment } = this.setup;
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

  private log(snapshot: Snapshot, query: LogQuery): Promise<LogView> {
    const { language } = this.setup;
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
