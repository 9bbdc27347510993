import type { Language, Localized } from '../../common/localized';
import type { Answer, Card } from '../../guard/approvals/card';
import { type AnswerChoice, answersOf } from '../../presentation/answers';
import { cardView } from '../../presentation/card-view';
import { chatText } from '../../presentation/prompt-text';
import type { Question } from './harness-api';

const QUESTION: Localized = { en: 'Allow this tool call?', zh: '允许这次工具调用吗？' };
const NOTE_HINT: Localized = { en: 'Or type a note for the agent below.', zh: '也可以在下方给智能体留言。' };

export function questionFor(card: Card, language: Language): Question {
  // The question stands in its own chat, which therefore needs no name.
  const view = cardView(card, () => '', language);
  return {
    id: card.id,
    header: 'Tool Guard',
    question: QUESTION[language],
    detail: codeBlock(chatText(view, language)),
    options: view.answers.map((choice) => {
      const description = descriptionOf(choice, language);
      return { label: choice.name, ...(description && { description }) };
    }),
  };
}

function descriptionOf({ kind, meaning }: AnswerChoice, language: Language): string | undefined {
  if (kind === 'deny') return NOTE_HINT[language];
  return meaning && { en: `This ${meaning}.`, zh: `${meaning}。` }[language];
}

/** Whatever is not a click on an allowing choice denies, and typed text goes to the model as a note. */
export function answerOf(card: Card, language: Language, reply?: { selected: string[]; custom?: string }): Answer {
  if (reply?.custom?.trim()) return { kind: 'deny', note: reply.custom };
  return { kind: answersOf(card, language).find(({ name }) => name === reply?.selected[0])?.kind ?? 'deny' };
}

/** Markdown that shows the text as it is: the fence is longer than any run of backticks inside. */
function codeBlock(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}\n${text}\n${fence}`;
}
