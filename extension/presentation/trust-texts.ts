import type { Localized } from '../common/localized';

export const TRUST_QUESTION: Localized = {
  en: "Let this project's policy loosen the guard?",
  zh: '允许此项目的策略放宽防护吗？',
};

export const NOTHING_TO_TRUST: Localized = {
  en: 'No project policy is waiting for trust. What only tightens applies without it.',
  zh: '没有等待信任的项目策略。只收紧防护的设置无需信任即可生效。',
};
