import type { Localized } from '../../common/localized';

/** The reasons of `setting` records. */
export const settingTexts = {
  paused: (minutes: number) => ({ en: `Paused for ${minutes} min`, zh: `已暂停 ${minutes} 分钟` }),
  resumed: { en: 'Resumed', zh: '已恢复' },
  pauseEnded: { en: 'The pause ended', zh: '暂停已结束' },
  pauseEndedByPolicy: { en: 'The policy ended the pause', zh: '策略已结束暂停' },
  pauseEndedByStrict: { en: 'The strict level ended the pause', zh: '严格级别已结束暂停' },
  granted: ({ en, zh }: Localized, minutes?: number) =>
    minutes === undefined
      ? { en: `Allowed ${en} for this session`, zh: `已在本会话中允许${zh}` }
      : { en: `Allowed ${en} for ${minutes} min`, zh: `已允许${zh}，为期 ${minutes} 分钟` },
  grantExpired: ({ en, zh }: Localized) => ({ en: `The grant for ${en} expired`, zh: `授权已到期：${zh}` }),
  grantRevoked: ({ en, zh }: Localized) => ({ en: `Revoked the grant for ${en}`, zh: `已撤销授权：${zh}` }),
  exemptedRecoverable: {
    en: "Always allows calls that lose nothing (exemptRecoverable in the user's policy)",
    zh: '始终允许无损失的调用（用户策略中的 exemptRecoverable）',
  },
  appliedSuggestion: ({ en, zh }: Localized) => ({
    en: `Changed the user's policy: ${en}`,
    zh: `已更改用户策略：${zh}`,
  }),
  clearedLog: { en: 'Cleared the log', zh: '已清空日志' },
  clearedLearning: { en: 'Cleared what was learned from answers', zh: '已清除从答复中学到的内容' },
};
