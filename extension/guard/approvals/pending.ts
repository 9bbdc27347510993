import type { TextChange } from '../../effects/core/text-change';
import type { OutcomeKind } from '../calls/outcome';
import { Deadline } from '../deadline';
import { isDuration, LONGEST_GRANT_MINUTES } from '../durations';
import type { Monitor } from '../monitor';
import type { GuardOptions } from '../options';
import type { Answer, Card } from './card';
import { LARGEST_DIFF } from './proposed-change';
import { redactedDiff } from './redacted-diff';

/** How a wait ended. `answer` is present if the human gave one. */
export interface Settlement {
  kind: OutcomeKind;
  answer?: Answer;
}

interface WaitOptions {
  change: TextChange | undefined;
  /** The prompter is given the card. */
  isShown: boolean;
  /** The card waits even if nobody can see it. */
  waitsUnseen: boolean;
}

interface Pending extends WaitOptions {
  card: Card;
  deadline: Deadline;
  settle(settlement: Settlement): void;
}

/** The cards that wait for a human. The first thing that happens to a card settles it; all that is later does nothing. */
export class PendingApprovals {
  private readonly pending = new Map<string, Pending>();

  constructor(
    private readonly options: Pick<GuardOptions, 'clock' | 'prompter'>,
    private readonly monitor: Monitor,
  ) {}

  /** Oldest first. */
  get cards(): Card[] {
    return Array.from(this.pending.values(), ({ card }) => card).sort((a, b) => a.createdAt - b.createdAt);
  }

  /** Rejects if the prompter fails. */
  wait(card: Card, signal: AbortSignal, options: WaitOptions): Promise<Settlement> {
    const { clock } = this.options;
    return new Promise((resolve, reject) => {
      const prompt = new AbortController();
      const close = (conclude: () => void): void => {
        if (!this.pending.delete(card.id)) return;
        entry.deadline.cancel();
        signal.removeEventListener('abort', cancel);
        conclude();
        prompt.abort();
        this.monitor.changes.emit();
      };
      const settle = (settlement: Settlement): void => close(() => resolve(settlement));
      const cancel = (): void => settle({ kind: 'cancelled' });
      const deadline = new Deadline(clock, card.expiresAt - clock.now(), {
        // Silence allows a call only if the human could have answered.
        passed: (waited) =>
          settle({ kind: waited && entry.isShown && card.onTimeout === 'allow' ? 'allowedOnTimeout' : 'timedOut' }),
        moved: () => {
          const shift = deadline.at - entry.card.expiresAt;
          entry.card = { ...entry.card, createdAt: entry.card.createdAt + shift, expiresAt: deadline.at };
          this.monitor.changes.emit();
        },
      });
      const entry: Pending = { ...options, card, deadline, settle };
      this.pending.set(card.id, entry);
      signal.addEventListener('abort', cancel);
      if (entry.isShown) this.prompt(entry, prompt.signal).catch((error: unknown) => close(() => reject(error)));
      this.monitor.changes.emit();
    });
  }

  answer(cardId: string, given: Answer): 'accepted' | 'tooLate' {
    this.pending.get(cardId)?.deadline.check();
    const entry = this.pending.get(cardId);
    if (!entry) return 'tooLate';
    const answer = asOffered(given, entry.card);
    entry.settle({ kind: answer.kind === 'deny' ? 'denied' : 'approved', answer });
    return 'accepted';
  }

  diff(cardId: string, currentText: string): { before: string; after: string } | undefined {
    const after = this.pending.get(cardId)?.change?.(currentText);
    if (after === undefined || currentText.length + after.length > LARGEST_DIFF) return undefined;
    return redactedDiff(currentText, after);
  }

  private async prompt(entry: Pending, signal: AbortSignal): Promise<void> {
    const reply = await this.options.prompter.ask(entry.card, signal);
    if (reply === 'dismissed') return;
    if (reply === 'leftToAgent') entry.settle({ kind: reply });
    else if (reply !== 'unavailable') this.answer(entry.card.id, reply);
    else if (entry.waitsUnseen) entry.isShown = false;
    else entry.settle({ kind: 'nobodyToAsk' });
  }
}

/** An answer allows no more than its card offered, and what is not understood denies. */
function asOffered(answer: Answer, { scope, offersAlways }: Card): Answer {
  const once = { kind: 'once' } as const;
  switch (answer.kind) {
    case 'once':
      return once;
    case 'session':
      return scope ? answer : once;
    case 'timed':
      return scope && isDuration(answer.minutes, LONGEST_GRANT_MINUTES) ? answer : once;
    case 'always':
      return offersAlways ? answer : once;
    default:
      return { kind: 'deny', note: answer.note };
  }
}
