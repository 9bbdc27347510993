import type { Prompts } from '../approvals/prompts';
import type { RemoteGuard } from '../guard-thread';
import { inform } from '../notifications/messages';
import { pick } from './pick';

/** Answers a waiting call by keyboard alone, and without the panel. */
export async function reviewPending(guard: RemoteGuard, prompts: Prompts): Promise<void> {
  const cards = await guard.views.cards();
  if (cards.length === 0) return inform({ en: 'No call is waiting for approval.', zh: '没有等待审批的调用。' });
  const options = cards.map((value) => ({ value, label: value.headline, description: value.tool, detail: value.chat }));
  const card = cards.length === 1 ? cards[0] : await pick({ en: 'Which call?', zh: '查看哪一次调用？' }, options);
  if (card) await prompts.showModal(card);
}
