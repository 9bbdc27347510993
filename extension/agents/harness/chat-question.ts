import type { Language, Localized } from '../../common/localized';
import type { Answer, Card } from '../../guard/approvals/card';
import { cardText } from '../../presentation/card-text';
import type { Question } from './harness-api';

interface Choice {
  answer: Answer;
  label: Localized;
  description?: Localized;
}

const QUESTION: Localized = { en: 'Allow this tool call?', zh: '允许这次工具调用吗？' };
const DENY: Choice = {
  answer: { kind: 'deny' },
  label: { en: 'Deny', zh: '拒绝' },
  description: { en: 'Or type a note for the agent below.', zh: '也可以在下方给智能体留言。' },
};
const ONCE: Choice = { answer: { kind: 'once' }, label: { en: 'Allow once', zh: '允许一次' } };
const SESSION: Choice = { answer: { kind: 'session' }, label: { en: 'Allow for this session', zh: '本次会话内允许' } };
const ALWAYS: Choice = {
  answer: { kind: 'always' },
  label: { en: 'Always', zh: '始终允许' },
  description: { en: 'Never ask about files that a session created itself.', zh: '不再询问会话自己创建的文件。' },
};

function choicesOf({ scope, offersAlways }: Card): Choice[] {
  return [DENY, ONCE, ...(scope ? [{ ...SESSION, description: scope }] : []), ...(offersAlways ? [ALWAYS] : [])];
}

export function questionFor(card: Card, language: Language): Question {
  return {
    id: card.id,
    header: 'Tool Guard',
    question: QUESTION[language],
    detail: codeBlock(cardText(card, language)),
    options: choicesOf(card).map(({ label, description }) => ({
      label: label[language],
      ...(description && { description: description[language] }),
    })),
  };
}

/** Whatever is not a click on an allowing choice denies, and typed text goes to the model as a note. */
export function answerOf(card: Card, language: Language, reply?: { selected: string[]; custom?: string }): Answer {
  if (reply?.custom?.trim()) return { kind: 'deny', note: reply.custom };
  return (choicesOf(card).find(({ label }) => label[language] === reply?.selected[0]) ?? DENY).answer;
}

/** Markdown that shows the text as it is: the fence is longer than any run of backticks inside. */
function codeBlock(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}\n${text}\n${fence}`;
}
