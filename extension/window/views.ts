import fs from 'node:fs/promises';
import { baseName } from '../common/paths';
import type { Localized } from '../common/localized';
import { oneLine } from '../common/visible';
import type { Card } from '../guard/approvals/card';
import { LARGEST_DIFF } from '../guard/approvals/proposed-change';
import type { Guard } from '../guard/guard';
import type { Snapshot } from '../guard/snapshot';
import { lockMessage } from '../policy/floor';
import type { AgentView } from '../presentation/agents';
import { type CardView, cardView } from '../presentation/card-view';
import { chatOf } from '../presentation/chat-names';
import { type Status, statusOf } from '../presentation/status';
import { folderViews, policyProblems } from '../presentation/views';
import { RULE_DESCRIPTORS } from '../rules/all-rules';
import type { RuleDescriptor } from '../rules/rule';
import type { AgentSetups } from './agent-setups';
import type { Block, WindowSetup } from './channel';
import { namerFor } from './chats';

/** What the status bar and the panel's badge show. */
export interface Summary {
  status: Status;
  pending: number;
  hasPolicyError: boolean;
}

export interface Comparison {
  /** The file's name. */
  name: string;
  before: string;
  after: string;
}

const STRICT_REFUSES = { en: 'The guard cannot be paused at the strict level.', zh: '严格级别下不能暂停防护。' };
const POLICY_REFUSES = { en: 'The policy says allowPause: false.', zh: '策略中设置了 allowPause: false。' };

/** The Guard's state as the editor shows it. */
export class Views {
  constructor(
    private readonly guard: Guard,
    private readonly setups: AgentSetups,
    private readonly setup: WindowSetup,
  ) {}

  snapshot(): Snapshot {
    return this.guard.snapshot(this.setup.folders);
  }

  summary(): Summary {
    const snapshot = this.snapshot();
    return {
      status: statusOf(snapshot, this.agents(snapshot)),
      pending: snapshot.cards.length,
      hasPolicyError: policyProblems(snapshot).some(({ severity }) => severity === 'error'),
    };
  }

  /** An agent that is connected to this window is guarded, however its plugin was mounted. */
  agents({ connections }: Snapshot): AgentView[] {
    return this.setups.views.map((view) =>
      view.state === 'notConnected' && connections.some(({ agent }) => agent === view.id)
        ? { ...view, state: 'guarded' }
        : view,
    );
  }

  /** The cards that wait, oldest first. */
  cards(): CardView[] {
    const snapshot = this.snapshot();
    const nameOf = namerFor(snapshot);
    return snapshot.cards.map((card) => cardView(card, nameOf, this.setup.language));
  }

  viewOf(card: Card): CardView {
    return cardView(card, namerFor(this.guard.snapshot([])), this.setup.language);
  }

  chatName(block: Block): string {
    return namerFor(this.guard.snapshot([]))(chatOf(block));
  }

  /** What an overwrite or edit would change. The file is read only now, because the human has asked to see it. */
  async change(cardId: string): Promise<Comparison | 'tooLarge' | undefined> {
    const file = this.snapshot().cards.find(({ id }) => id === cardId)?.diffPath;
    if (!file) return undefined;
    const stats = await fs.stat(file).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw error;
    });
    if (stats && (!stats.isFile() || stats.size > LARGEST_DIFF)) return 'tooLarge';
    const texts = this.guard.diff(cardId, stats ? await fs.readFile(file, 'utf8') : '');
    return texts && { name: oneLine(baseName(file)), ...texts };
  }

  /** Why no session can be paused, if none can. */
  pauseRefusal(): Localized | undefined {
    const snapshot = this.snapshot();
    const { canPause, level } = statusOf(snapshot);
    if (canPause) return undefined;
    const lock = folderViews(snapshot)
      .flatMap(({ locks }) => locks)
      .find(({ key }) => key === 'allowPause');
    return level === 'strict' ? STRICT_REFUSES : lock ? lockMessage(lock.key, lock.file) : POLICY_REFUSES;
  }

  grantableRules(): RuleDescriptor[] {
    return RULE_DESCRIPTORS.filter(({ grantable }) => grantable);
  }
}
