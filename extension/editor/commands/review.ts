import type { Prompts } from '../approvals/prompts';
import { language } from '../localize';
import { inform } from '../notifications/messages';
import type { Services } from '../services';
import { sessionText } from '../../presentation/format';
import { headline } from '../../presentation/prompt-text';
import { pick } from './pick';

/** Answers a waiting call by keyboard alone, and without the panel. */
export async function reviewPending({ feed }: Services, prompts: Prompts): Promise<void> {
  const { cards } = feed.snapshot();
  if (cards.length === 0) return inform({ en: 'No call is waiting for approval.', zh: '没有等待审批的调用。' });
  const options = cards.map((value) => ({
    value,
    label: headline(value, language),
    description: `${value.tool} · ${sessionText(value.workspace, value.sessionId)}`,
  }));
  const card = cards.length === 1 ? cards[0] : await pick({ en: 'Which call?', zh: '查看哪一次调用？' }, options);
  if (card) await prompts.showModal(card);
}
