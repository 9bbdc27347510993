import { agentHome } from '../../agents/environment';
import type { Snapshot } from '../../guard/snapshot';
import { patchFileIn, readPatchFile } from '../../agents/harness/install/profiles';
import { uncommittedFiles } from '../approvals/uncommitted';
import type { Services } from '../services';
import { folderViews } from '../../presentation/status';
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

  constructor(private readonly services: Services) {
    services.context.subscriptions.push({ dispose: services.policies.onChange(() => this.policyRevision++) });
  }

  async build(snapshot: Snapshot): Promise<PanelState> {
    const { tab, bridgeProblem } = this;
    const [uncommitted, suggestions, masks, log] = await Promise.all([
      this.uncommitted(snapshot),
      tab === 'overview' ? this.suggestions(snapshot) : [],
      tab === 'rules' ? this.masks(snapshot) : [],
      tab === 'activity' ? this.log(snapshot) : undefined,
    ]);
    const isMounted = snapshot.connections.length > 0 || this.isMounted();
    return { now: Date.now(), tab, snapshot, bridgeProblem, isMounted, uncommitted, suggestions, masks, log };
  }

  private isMounted(): boolean {
    try {
      return readPatchFile(patchFileIn(agentHome(this.services.environment, 'harness')))
        .guardRows()
        .some(({ disabled }) => !disabled);
    } catch {
      // Connect Harness and Doctor both name what is wrong with the file.
      return false;
    }
  }

  private async uncommitted({ cards }: Snapshot): Promise<PanelState['uncommitted']> {
    return Object.fromEntries(await Promise.all(cards.map(async (card) => [card.id, await uncommittedFiles(card)])));
  }

  private suggestions({ learningRevision }: Snapshot): Promise<SuggestionView[]> {
    return this.latestSuggestions([learningRevision, this.policyRevision], async () =>
      (await this.services.guard.learning.suggestions()).map(suggestionView),
    );
  }

  private masks(snapshot: Snapshot): Promise<Mask[]> {
    const { policies, environment } = this.services;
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

  private log({ auditRevision }: Snapshot): Promise<LogView> {
    const { query } = this;
    const { audit } = this.services.guard;
    // Only the first page of the window's own log follows new calls.
    const isLive = !query.offset && !query.day;
    return this.latestLog([query, isLive && auditRevision], async () => ({
      query,
      page: await audit.query({ ...query, limit: LOG_PAGE_SIZE }),
      keptDays: await audit.keptDays(),
    }));
  }
}
