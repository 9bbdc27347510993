import { cardView } from '../../presentation/card-view';
import type { Prompts } from '../approvals/prompts';
import type { Feed } from '../feed';
import { namerFor } from '../chats';
import { language } from '../localize';
import { inform } from '../notifications/messages';
import { pick } from './pick';

/** Answers a waiting call by keyboard alone, and without the panel. */
export async function reviewPending(feed: Feed, prompts: Prompts): Promise<void> {
  const snapshot = feed.snapshot();
  const { cards } = snapshot;
  if (cards.length === 0) return inform({ en: 'No call is waiting for approval.', zh: '没有等待审批的调用。' });
  const nameOf = namerFor(snapshot);
  const options = cards.map((value) => {
    const { headline, tool, chat } = cardView(value, nameOf, language);
    return { value, label: headline, description: tool, detail: chat };
  });
  const card = cards.length === 1 ? cards[0] : await pick({ en: 'Which call?', zh: '查看哪一次调用？' }, options);
  if (card) await prompts.showModal(card);
}
