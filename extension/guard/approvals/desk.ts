import type { TextChange } from '../../effects/core/text-change';
import { Deadline } from '../deadline';
import { isDuration, LONGEST_GRANT_MINUTES } from '../durations';
import type { Monitor } from '../monitor';
import type { GuardOptions } from '../options';
import { redact } from '../../secrets/redact';
import type { Answer, Card } from './card';
import { LARGEST_DIFF } from './proposed-change';

export type Settlement =
  | Answer
  /** `waited` is false if the machine slept or the clock jumped, so that the human may never have seen the card. */
  | { kind: 'timeout'; waited: boolean }
  | { kind: 'withdrawn' }
  | { kind: 'unavailable' };

interface Pending {
  card: Card;
  change: TextChange | undefined;
  deadline: Deadline;
  settle(settlement: Settlement): void;
}

/** The cards that wait for a human. The first thing that happens to a card settles it; all that is later does nothing. */
export class Desk {
  private readonly pending = new Map<string, Pending>();

  constructor(
    private readonly options: Pick<GuardOptions, 'clock' | 'prompter'>,
    private readonly monitor: Monitor,
  ) {}

  get cards(): Card[] {
    return Array.from(this.pending.values(), ({ card }) => card);
  }

  /** Rejects if the prompter fails. */
  ask(card: Card, signal: AbortSignal, change?: TextChange): Promise<Settlement> {
    if (signal.aborted) return Promise.resolve({ kind: 'withdrawn' });
    return new Promise((resolve, reject) => {
      const prompt = new AbortController();
      const close = (conclude: () => void): void => {
        if (!this.pending.delete(card.id)) return;
        entry.deadline.cancel();
        signal.removeEventListener('abort', withdraw);
        conclude();
        prompt.abort();
        this.monitor.changes.emit();
      };
      const settle = (settlement: Settlement): void => close(() => resolve(settlement));
      const withdraw = (): void => settle({ kind: 'withdrawn' });
      const deadline = new Deadline(this.options.clock, card.expiresAt - card.createdAt, {
        passed: (waited) => settle({ kind: 'timeout', waited }),
        moved: () => {
          const shift = deadline.at - entry.card.expiresAt;
          entry.card = { ...entry.card, createdAt: entry.card.createdAt + shift, expiresAt: deadline.at };
          this.monitor.changes.emit();
        },
      });
      const entry: Pending = { card, change, deadline, settle };
      this.pending.set(card.id, entry);
      signal.addEventListener('abort', withdraw);
      this.prompt(entry, prompt.signal).catch((error: unknown) => close(() => reject(error)));
      this.monitor.changes.emit();
    });
  }

  answer(cardId: string, answer: Answer): 'accepted' | 'tooLate' {
    this.pending.get(cardId)?.deadline.check();
    const entry = this.pending.get(cardId);
    entry?.settle(asOffered(answer, entry.card));
    return entry ? 'accepted' : 'tooLate';
  }

  withdraw(sessionKey: string): void {
    for (const { card, settle } of this.pending.values()) {
      if (card.sessionKey === sessionKey) settle({ kind: 'withdrawn' });
    }
  }

  diff(cardId: string, currentText: string): { before: string; after: string } | undefined {
    const after = this.pending.get(cardId)?.change?.(currentText);
    if (after === undefined || currentText.length + after.length > LARGEST_DIFF) return undefined;
    return { before: redact(currentText), after: redact(after) };
  }

  private async prompt({ card, settle }: Pending, signal: AbortSignal): Promise<void> {
    const reply = await this.options.prompter.ask(card, signal);
    if (reply === 'unavailable') settle({ kind: reply });
    else if (reply !== 'dismissed') this.answer(card.id, reply);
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
