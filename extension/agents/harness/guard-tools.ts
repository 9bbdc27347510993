import { LEVELS } from '../../common/decision';
import { DEFAULT_PAUSE_MINUTES, LONGEST_PAUSE_MINUTES } from '../../guard/durations';
import type { Execution, ToolDefinition } from './harness-api';

interface GuardTool {
  description: string;
  properties?: Record<string, object>;
  required?: string[];
  returns?: 'array';
}

const NEEDS_APPROVAL =
  'The user must approve it in VS Code. Call it only when they ask, never to get a blocked call through.';
const FOLDER = { path: { type: 'string', description: 'A folder: absolute, or relative to the workspace.' } };

const TOOLS: Record<string, GuardTool> = {
  guard_status: {
    description: `Show the status of Tool Guard, the firewall for tool calls, in this session: security level, whether
      it is paused, active rules, and how many calls were blocked today. For "show the security status", "is the guard
      on", "查看安全状态", "当前安全级别", "防护开着吗".`,
  },
  guard_stats: {
    description: `Count this session's tool calls by what Tool Guard decided: checked, allowed, rejected, approved,
      timed out. For "security statistics", "how many calls were blocked", "安全统计", "拦截了多少次".`,
  },
  guard_recent_blocks: {
    description: `List the calls that Tool Guard blocked in this session, newest first, with time, tool, rule and reason.
      For "what was blocked today", "why was that refused", "今天拦截了什么", "最近的拦截记录", "为什么被拦截".`,
    properties: { limit: { type: 'integer', description: 'At most this many records.' } },
    returns: 'array',
  },
  guard_set_level: {
    description: `Set Tool Guard's security level for this session: loose (宽松) stops only catastrophes, standard (标准)
      also protects secrets and files, strict (严格) asks before every command and write. For "switch the level", "be
      stricter", "切换安全级别", "切换到严格模式". A stricter level applies at once. For a looser one: ${NEEDS_APPROVAL}`,
    properties: { level: { type: 'string', enum: LEVELS } },
    required: ['level'],
  },
  guard_pause: {
    description: `Pause Tool Guard in this session: calls run unasked but are still logged, and the pause ends by itself.
      Refused at the strict level. For "let it through for a while", "pause the guard", "临时放行", "暂停防护".
      ${NEEDS_APPROVAL}`,
    properties: {
      durationMinutes: {
        type: 'number',
        description: `${DEFAULT_PAUSE_MINUTES} by default, at most ${LONGEST_PAUSE_MINUTES}.`,
      },
    },
  },
  guard_resume: {
    description: `End a pause of Tool Guard in this session at once. For "turn the guard back on", "恢复防护", "结束放行".`,
  },
  guard_whitelist_add: {
    description: `Let this session work in a folder outside the workspace. For "allow access to this folder", "add it to
      the whitelist", "加入白名单", "允许访问这个目录". ${NEEDS_APPROVAL}`,
    properties: FOLDER,
    required: ['path'],
  },
  guard_whitelist_remove: {
    description: `Take back a folder that was added to this session's Tool Guard whitelist, at once. For "remove it from
      the whitelist", "移出白名单", "不再允许访问这个目录".`,
    properties: FOLDER,
    required: ['path'],
  },
};

/** The tools with which the model looks at and steers the guard. The Guard validates their arguments and runs them. */
export function guardTools(run: (execution: Execution) => Promise<unknown>): ToolDefinition[] {
  return Object.entries(TOOLS).map(([name, { description, properties = {}, required, returns = 'object' }]) => ({
    name,
    description: description.replace(/\s+/g, ' '),
    parameters: { type: 'object', properties, ...(required && { required }) },
    output: { schema: { type: returns }, render: (_, value) => [{ type: 'text', text: JSON.stringify(value) }] },
    // The Harness refuses a result with an undefined property.
    execute: async (_, execution) => JSON.parse(JSON.stringify(await run(execution))) as unknown,
  }));
}
