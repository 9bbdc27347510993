// The answers that a card offers, for the chat, the modal, the notification and the panel alike.
import type { Language, Localized } from '../common/localized';
import { oneLine } from '../common/visible';
import type { Card } from '../guard/approvals/card';

export interface AnswerChoice {
  kind: 'deny' | 'once' | 'session' | 'always';
  /** Says all that the answer allows, for a card's wide buttons. */
  label: string;
  /** For the chat and a modal, which show `meaning` too. */
  name: string;
  /** For a notification, whose buttons share one row. */
  briefName: string;
  /** What the answer allows beyond this call. */
  meaning?: string;
}

type Wording = Pick<AnswerChoice, 'kind'> & {
  label: Localized;
  name?: Localized;
  briefName?: Localized;
  meaning?: Localized;
};

const DENY: Wording = { kind: 'deny', label: { en: 'Deny', zh: '拒绝' } };
const ONCE: Wording = { kind: 'once', label: { en: 'Allow once', zh: '允许一次' } };
const WHEN_NOTHING_IS_LOST: Wording = {
  kind: 'session',
  label: { en: 'Allow when nothing is lost, for this session', zh: '本会话内，无损失时允许' },
  name: { en: 'Allow when nothing is lost', zh: '无损失时允许' },
  meaning: { en: 'lasts for this session', zh: '在本会话内有效' },
};
const ALWAYS: Wording = {
  kind: 'always',
  label: { en: 'Always allow calls that lose nothing', zh: '始终允许无损失的调用' },
  name: { en: 'Always', zh: '始终允许' },
  meaning: { en: 'never asks again when nothing is lost', zh: '今后在没有损失时都不再询问' },
};

function forSession({ en, zh }: Localized): Wording {
  return {
    kind: 'session',
    label: { en: `Allow ${en} for this session`, zh: `本会话内允许${zh}` },
    name: { en: 'Allow for this session', zh: '本会话内允许' },
    briefName: { en: 'For session', zh: '本会话内允许' },
    meaning: { en: `allows ${en}`, zh: `包括${zh}` },
  };
}

/** Deny comes first, because a modal gives its first button the focus. */
export function answersOf({ scope, nothingLost, offersAlways }: Card, language: Language): AnswerChoice[] {
  const wordings = [
    DENY,
    ONCE,
    ...(scope ? [nothingLost ? WHEN_NOTHING_IS_LOST : forSession(scope)] : []),
    ...(offersAlways ? [ALWAYS] : []),
  ];
  return wordings.map(({ kind, label, name = label, briefName = name, meaning }) => ({
    kind,
    label: oneLine(label[language]),
    name: name[language],
    briefName: briefName[language],
    ...(meaning && { meaning: oneLine(meaning[language]) }),
  }));
}

/** The question above the lengths of a timed grant. Undefined if the card offers none. */
export function timedQuestion({ scope }: Card, language: Language): string | undefined {
  return scope && oneLine({ en: `Allow ${scope.en} for`, zh: `允许${scope.zh}，时长：` }[language]);
}
