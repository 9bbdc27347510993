// What the panel, the palette and the prompts call things.
import type { Level } from '../common/decision';
import type { Localized } from '../common/localized';
import type { FileOperation } from '../effects/core/effect';
import type { AuditDecision } from '../guard/audit/record';
import type { RuleName } from '../rules/finding';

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

export const RULE_WORDS: Record<RuleName, Described> = {
  dangerousCommands: {
    name: { en: 'Dangerous commands', zh: '危险命令' },
    description: { en: 'Wiping folders or disks, running downloads', zh: '清空目录或磁盘、运行下载的代码' },
  },
  irreversible: {
    name: { en: 'Irreversible actions', zh: '不可逆操作' },
    description: { en: 'Discarding git work, dropping data', zh: '丢弃 git 改动、销毁数据' },
  },
  sensitiveFiles: {
    name: { en: 'Sensitive files', zh: '敏感文件' },
    description: { en: '.env files, keys and credentials', zh: '.env 文件、密钥和凭据' },
  },
  pathWhitelist: {
    name: { en: 'Path whitelist', zh: '路径白名单' },
    description: { en: 'Files outside the workspace', zh: '工作区之外的文件' },
  },
  writeProtection: {
    name: { en: 'Write protection', zh: '写保护' },
    description: { en: 'Overwriting or deleting existing files', zh: '覆盖或删除已有文件' },
  },
  dataLeak: {
    name: { en: 'Data leaks', zh: '数据泄露' },
    description: { en: 'Sending secrets or files to other hosts', zh: '向其他主机发送机密或文件' },
  },
  network: {
    name: { en: 'Network', zh: '网络' },
    description: { en: 'Hosts that the policy does not list', zh: '策略中未列出的主机' },
  },
  level: {
    name: { en: 'Strict level', zh: '严格级别' },
    description: { en: 'Any command, code or unknown tool', zh: '任何命令、代码或未知工具' },
  },
  unknown: {
    name: { en: 'Unknown effect', zh: '效果未知' },
    description: { en: 'Calls whose effect cannot be worked out', zh: '无法确定效果的调用' },
  },
  selfProtection: {
    name: { en: 'Self-protection', zh: '自我保护' },
    description: { en: 'Always on', zh: '始终开启' },
  },
  custom: {
    name: { en: 'Custom rule', zh: '自定义规则' },
    description: { en: 'The rules in your policy files', zh: '你的策略文件中的规则' },
  },
  limit: {
    name: { en: 'Limit', zh: '超出限制' },
    description: { en: 'Calls too large to check', zh: '过大而无法检查的调用' },
  },
  policy: {
    name: { en: 'Invalid policy', zh: '策略无效' },
    description: { en: 'A policy file that cannot be read', zh: '无法读取的策略文件' },
  },
};

/** A record on disk may come from a release with other rules. */
export function ruleName(rule: string): Localized {
  return Object.hasOwn(RULE_WORDS, rule) ? RULE_WORDS[rule as RuleName].name : { en: rule, zh: rule };
}

export const DECISION_NAMES: Record<AuditDecision, Localized> = {
  allow: { en: 'Allowed', zh: '已放行' },
  reject: { en: 'Rejected', zh: '已拦截' },
  approve_allow: { en: 'Approved', zh: '已批准' },
  approve_deny: { en: 'Denied', zh: '已拒绝' },
  timeout: { en: 'No answer', zh: '未答复' },
};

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

export const ANSWER_NAMES = {
  deny: { en: 'Deny', zh: '拒绝' },
  once: { en: 'Allow once', zh: '允许一次' },
  always: { en: 'Always allow files a session created', zh: '始终允许会话自己创建的文件' },
} satisfies Record<string, Localized>;

export function sessionAnswerName(scope: Localized): Localized {
  return { en: `Allow ${scope.en} for this session`, zh: `本会话内允许${scope.zh}` };
}

/** The lengths offered for a pause or a timed grant. */
export const MINUTE_CHOICES = [5, 10, 30, 60] as const;
