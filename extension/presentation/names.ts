// What the panel, the palette and the prompts call things.
import type { Level } from '../common/decision';
import type { Localized } from '../common/localized';
import type { FileOperation } from '../effects/core/effect';
import type { AuditDecision } from '../guard/audit/record';

interface Described {
  name: Localized;
  description: Localized;
}

export const LEVEL_WORDS: Record<Level, Described> = {
  loose: {
    name: { en: 'Loose', zh: '宽松' },
    description: {
      en: 'Stops only catastrophic commands and tampering with the guard.',
      zh: '只拦截灾难性命令和对防护本身的篡改。',
    },
  },
  standard: {
    name: { en: 'Standard', zh: '标准' },
    description: {
      en: 'Blocks danger, and asks before work is lost.',
      zh: '拦截危险操作，在可能丢失数据前先询问。',
    },
  },
  strict: {
    name: { en: 'Strict', zh: '严格' },
    description: {
      en: 'Also asks before every command and every change. Cannot be paused.',
      zh: '每条命令、每次修改都先询问，且不能暂停。',
    },
  },
};

/** How a record ended. A record that is no call has its kind in place of a decision. */
export type Outcome = AuditDecision | 'cancelled' | 'withheld' | 'setting' | 'connection';

export const OUTCOME_NAMES: Record<Outcome, Localized> = {
  allow: { en: 'Allowed', zh: '已放行' },
  reject: { en: 'Rejected', zh: '已拦截' },
  approve_allow: { en: 'Approved', zh: '已批准' },
  approve_deny: { en: 'Denied', zh: '已拒绝' },
  timeout: { en: 'No answer', zh: '未答复' },
  cancelled: { en: 'Cancelled', zh: '已取消' },
  withheld: { en: 'Withheld', zh: '已隐去' },
  setting: { en: 'Settings', zh: '设置' },
  connection: { en: 'Connections', zh: '连接' },
};

export const OUTCOMES = Object.keys(OUTCOME_NAMES) as Outcome[];

export const OPERATION_NAMES: Record<FileOperation, Localized> = {
  read: { en: 'Read', zh: '读取' },
  copy: { en: 'Copy', zh: '复制' },
  search: { en: 'Search', zh: '搜索' },
  list: { en: 'List', zh: '列出' },
  execute: { en: 'Run', zh: '运行' },
  mention: { en: 'Use', zh: '使用' },
  create: { en: 'Create', zh: '创建' },
  overwrite: { en: 'Overwrite', zh: '覆盖' },
  edit: { en: 'Edit', zh: '编辑' },
  delete: { en: 'Delete', zh: '删除' },
  empty: { en: 'Empty', zh: '清空' },
  move: { en: 'Move', zh: '移动' },
  permissions: { en: 'Permissions', zh: '更改权限' },
};

/** The lengths offered for a pause or a timed grant. */
export const MINUTE_CHOICES = [5, 10, 30, 60] as const;
