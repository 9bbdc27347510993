import { createHash } from 'node:crypto';
import type { Localized } from '../common/localized';
import { memoize } from '../common/memoize';
import type { UnknownEffect } from '../effects/core/effect';
import type { Analysis } from '../effects/core/call';
import type { Objection } from './finding';
import type { Rule, RuleContext } from './rule';

type Subject = UnknownEffect['subject'] | 'host';

const SPELL_IT_OUT = 'Write the command out with literal names, so that it can be checked.';

const SUBJECTS: Record<Subject, Localized & { id: string; advice?: string }> = {
  command: {
    id: 'unknown-command',
    en: 'Runs something that cannot be worked out in advance',
    zh: '运行无法事先确定的内容',
  },
  typedInput: {
    id: 'unchecked-input',
    en: 'Starts an interactive program, and what this agent types into it is not checked',
    zh: '启动交互式程序，而该智能体向其输入的内容不会被检查',
    advice: 'Give the program its commands or its input on the command line.',
  },
  syntax: {
    id: 'syntax-error',
    en: 'Has a syntax error, so what it runs is unclear',
    zh: '含有语法错误，无法确定会运行什么',
    advice: 'Fix the syntax, most often a quote or bracket that is not closed.',
  },
  arguments: {
    id: 'unknown-arguments',
    en: 'Has arguments that cannot be understood',
    zh: '参数无法理解',
    advice: "Send the arguments as the tool's schema describes them.",
  },
  overwrite: {
    id: 'unknown-overwrite',
    en: 'Writes a file whose name cannot be worked out',
    zh: '写入名称无法确定的文件',
  },
  delete: { id: 'unknown-delete', en: 'Deletes files whose names cannot be worked out', zh: '删除名称无法确定的文件' },
  recursiveDelete: {
    id: 'unknown-recursive-delete',
    en: 'Deletes a whole folder whose name cannot be worked out',
    zh: '递归删除名称无法确定的文件夹',
  },
  escape: {
    id: 'code-escape',
    en: 'Runs code that reaches past the tool bindings',
    zh: '运行绕过工具绑定的代码',
    advice: 'Use only the tool bindings in this code.',
  },
  host: { id: 'unknown-host', en: 'Contacts a host that cannot be worked out', zh: '连接无法确定的主机' },
};

export const unknown: Rule = {
  descriptor: {
    name: 'unknown',
    title: { en: 'Unknown effect', zh: '效果未知' },
    description: { en: 'Calls whose effect cannot be worked out', zh: '无法确定效果的调用' },
    grantable: true,
  },
  checks: {
    unknown: ({ subject }, context) => onUnknown(subject, context),
    network: ({ host }, context) =>
      host === undefined && context.policy.rules.network.enabled ? onUnknown('host', context) : undefined,
  },
};

function onUnknown(subject: Subject, { level, analysis }: RuleContext): Objection | undefined {
  const urgent = subject === 'recursiveDelete';
  if (level === 'loose' && !urgent) return undefined;
  const { id, en, zh, advice = SPELL_IT_OUT } = SUBJECTS[subject];
  const label = { en: 'this exact command', zh: '这条完全相同的命令' };
  // The same words may delete something else next time.
  const isGrantable = ['command', 'typedInput', 'overwrite', 'host'].includes(subject);
  const scope = isGrantable ? { key: `${id}:${fingerprint(analysis)}`, label } : undefined;
  return { id, decision: 'approve', urgent, summary: { en, zh }, advice, scope };
}

const fingerprint = memoize(({ call, source }: Analysis) =>
  createHash('sha256')
    .update(JSON.stringify([call.tool, source || call.args]))
    .digest('base64url'),
);
