import type { Localized } from '../common/localized';

/** The reasons of `setting` records. */
export const settingTexts = {
  paused: (minutes: number) => ({ en: `Paused for ${minutes} min`, zh: `已暂停 ${minutes} 分钟` }),
  resumed: { en: 'Resumed', zh: '已恢复' },
  pauseEnded: { en: 'The pause ended', zh: '暂停已结束' },
  pauseEndedByStrict: { en: 'The strict level ended the pause', zh: '严格级别已结束暂停' },
  granted: ({ en, zh }: Localized, minutes?: number) =>
    minutes === undefined
      ? { en: `Allowed ${en} for this session`, zh: `已在本会话中允许${zh}` }
      : { en: `Allowed ${en} for ${minutes} min`, zh: `已允许${zh}，为期 ${minutes} 分钟` },
  grantExpired: ({ en, zh }: Localized) => ({ en: `The grant for ${en} expired`, zh: `授权已到期：${zh}` }),
  grantRevoked: ({ en, zh }: Localized) => ({ en: `Revoked the grant for ${en}`, zh: `已撤销授权：${zh}` }),
  exemptedSessionFiles: {
    en: "Set exemptSessionFiles in the user's policy",
    zh: '已在用户策略中设置 exemptSessionFiles',
  },
  appliedSuggestion: ({ en, zh }: Localized) => ({
    en: `Changed the user's policy: ${en}`,
    zh: `已更改用户策略：${zh}`,
  }),
  clearedLog: { en: 'Cleared the log', zh: '已清空日志' },
  clearedLearning: { en: 'Cleared what was learned from answers', zh: '已清除从答复中学到的内容' },
};

/** How a call that a rule objected to was decided. It stands before the objection in the record's reason. */
export const remarks = {
  paused: { en: 'Let through while paused', zh: '暂停期间放行' },
  granted: { en: 'Covered by a grant', zh: '已有授权' },
  approved: { en: 'Allowed by the user', zh: '用户已允许' },
  denied: { en: 'Denied by the user', zh: '用户已拒绝' },
  timedOut: { en: 'No answer in time', zh: '未及时答复' },
  allowedOnTimeout: { en: 'No answer in time, so the policy allowed it', zh: '未及时答复，已按策略允许' },
  withdrawn: { en: 'Cancelled before it was decided', zh: '在作出决定前已取消' },
  nobody: { en: 'Nobody could be asked', zh: '无人可以审批' },
  editorOnly: { en: 'Needs approval in VS Code', zh: '需要在 VS Code 中审批' },
  changed: { en: 'The files or the policy changed while it waited', zh: '等待期间文件或策略已改变' },
  fault: { en: 'The guard failed', zh: '防护程序出错' },
  invalid: { en: 'Invalid arguments', zh: '参数无效' },
} satisfies Record<string, Localized>;

/** How the model is told that a call did not run. */
export const refusals = {
  rejected: 'Tool Guard blocked this call.',
  denied: 'The user denied this call.',
  timedOut: 'This call needs approval, and the user did not answer in time.',
  withdrawn: 'This call was cancelled, or Tool Guard was unloaded, before it was decided. It did not run.',
  nobody:
    'This call needs approval, and nobody can be asked. The user can approve it with the workspace open in VS Code ' +
    'and the Tool Guard extension installed, or allow it in their Tool Guard policy.',
  editorOnly:
    'Only the user can loosen Tool Guard, and only in VS Code. Ask them to open the workspace there with the ' +
    'Tool Guard extension installed.',
  changed:
    'The files or the policy changed while this call waited, so its approval no longer holds and it did not run.',
  invalid: 'The arguments are not valid:',
  fault: 'Tool Guard failed while checking this call, so it did not run. Tell the user the cause:',
};

export const notices = {
  blocked: (tool: string, reason: string) => ({
    en: `⚠️ Tool Guard blocked ${tool}. ${reason}`,
    zh: `⚠️ Tool Guard 已拦截 ${tool}。${reason}`,
  }),
  waiting: (tool: string, { en, zh }: Localized, place: 'editor' | 'chat') => ({
    en: `⏳ ${tool} is waiting for your approval ${place === 'editor' ? 'in VS Code' : 'in this chat'}: ${en}`,
    zh: `⏳ ${tool} 正在等待你在${place === 'editor' ? ' VS Code ' : '本对话'}中审批：${zh}`,
  }),
};
