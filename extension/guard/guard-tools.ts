// The tools with which the model looks at and steers the guard. A plugin loads this file to offer them, so it imports
// nothing heavy.
import { isLooserLevel, LEVELS } from '../common/decision';
import { field, textField } from '../common/values';
import type { GuardChangeEffect } from '../effects/core/effect';
import type { Tool, ToolArguments } from '../effects/tools/tool';
import { todayBlockCount } from './audit/counters';
import { MINUTE } from './clock';
import type { CallRequest } from './connection';
import { DEFAULT_PAUSE_MINUTES, isDuration, LONGEST_PAUSE_MINUTES } from './durations';
import type { Session } from './sessions/session';

const DEFAULT_BLOCKS = 10;
const LONGEST_PATH = 4096;
const NOT_APPROVED = { success: false, reason: 'This would loosen the guard, and the user has not approved it.' };
const NEEDS_APPROVAL =
  'The user must approve it in VS Code. Call it only when they ask, never to get a blocked call through.';
const FOLDER = {
  properties: { path: { type: 'string', description: 'A folder: absolute, or relative to the workspace.' } },
  required: ['path'],
};

/** Its message is for the model. */
export class InvalidArguments extends Error {}

/** A `guard_*` call whose arguments have been read. */
export interface GuardToolAction {
  /** The real path that it would add to the whitelist. */
  folder?: string;
  /** `approved` says whether the human allowed it in the editor. */
  carryOut(approved: boolean): unknown;
}

interface GuardTool {
  /** For the model, with the JSON Schema of the arguments and the result. */
  description: string;
  properties?: Record<string, object>;
  required?: string[];
  returns?: 'array';
  /** For the rules. */
  effects: Tool;
  /** Throws `InvalidArguments`. */
  read(request: CallRequest, session: Session): GuardToolAction;
}

const ONLY_TIGHTENS: Tool = { ignoresArguments: true, follow: () => undefined };
const ONLY_LOOKS: Tool = { ...ONLY_TIGHTENS, onlyLooksAtGuard: true };

function changing(changeOf: (args: ToolArguments) => GuardChangeEffect['change'], subject?: string): Tool {
  return { subject, follow: (context, args) => context.report({ kind: 'guardChange', change: changeOf(args) }) };
}

export const GUARD_TOOLS: Readonly<Record<string, GuardTool>> = {
  guard_status: {
    description: `Show the status of Tool Guard, the firewall for tool calls, in this session: security level, whether
      it is paused, active rules, and how many calls were blocked today. For "show the security status", "is the guard
      on", "查看安全状态", "当前安全级别", "防护开着吗".`,
    effects: ONLY_LOOKS,
    read: (_, session) => ({
      carryOut() {
        const { level, enabled, rules, pausedUntil } = session.view();
        const switchedOn = Object.entries(rules).flatMap(([name, isOn]) => (enabled && isOn ? [name] : []));
        return {
          securityLevel: level,
          paused: pausedUntil !== null,
          activeRules: [...switchedOn, 'selfProtection'],
          todayBlockCount: todayBlockCount(session.state, session.options.clock.now()),
        };
      },
    }),
  },

  guard_stats: {
    description: `Count this session's tool calls by what Tool Guard decided: checked, allowed, rejected, approved,
      timed out. For "security statistics", "how many calls were blocked", "安全统计", "拦截了多少次".`,
    effects: ONLY_LOOKS,
    read: (_, session) => ({ carryOut: () => session.state.counters }),
  },

  guard_recent_blocks: {
    description: `List the calls that Tool Guard blocked in this session, newest first, with time, tool, rule and reason.
      For "what was blocked today", "why was that refused", "今天拦截了什么", "最近的拦截记录", "为什么被拦截".`,
    properties: { limit: { type: 'integer', description: 'At most this many records.' } },
    returns: 'array',
    effects: ONLY_LOOKS,
    read({ args }, session) {
      const limit = field(args, 'limit') ?? DEFAULT_BLOCKS;
      if (typeof limit !== 'number' || !Number.isInteger(limit) || limit < 1) {
        throw new InvalidArguments('limit must be a whole number from 1.');
      }
      return { carryOut: () => session.state.recentBlocks.slice(0, limit) };
    },
  },

  guard_set_level: {
    description: `Set Tool Guard's security level for this session: loose (宽松) stops only catastrophes, standard (标准)
      also protects secrets and files, strict (严格) asks before every command and write. For "switch the level", "be
      stricter", "切换安全级别", "切换到严格模式". A stricter level applies at once. For a looser one: ${NEEDS_APPROVAL}`,
    properties: { level: { type: 'string', enum: LEVELS } },
    required: ['level'],
    effects: changing(({ level }) => ({ setting: 'level', level: String(level) })),
    read({ args }, session) {
      const level = LEVELS.find((it) => it === textField(args, 'level')?.trim().toLowerCase());
      if (!level) throw new InvalidArguments(`level must be one of ${LEVELS.join(', ')}.`);
      return {
        carryOut(approved) {
          const current = session.view().level;
          if (isLooserLevel(level, current) && !approved) return { ...NOT_APPROVED, newLevel: current };
          // A value of the session's own would hide a project file that is tightened later.
          if (level !== current) session.change({ setting: 'level', level });
          return { success: true, newLevel: level };
        },
      };
    },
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
    effects: changing(() => ({ setting: 'pause' })),
    read({ args }, session) {
      const minutes = field(args, 'durationMinutes') ?? DEFAULT_PAUSE_MINUTES;
      if (!isDuration(minutes, LONGEST_PAUSE_MINUTES)) {
        throw new InvalidArguments(`durationMinutes must be a number above 0 and at most ${LONGEST_PAUSE_MINUTES}.`);
      }
      return {
        carryOut(approved) {
          if (!approved) return NOT_APPROVED;
          const resumeAt = session.pause(minutes * MINUTE);
          if (resumeAt === undefined) return { success: false, reason: 'The strict level allows no pause.' };
          return { success: true, resumeAt: new Date(resumeAt).toISOString() };
        },
      };
    },
  },

  guard_resume: {
    description: `End a pause of Tool Guard in this session at once. For "turn the guard back on", "恢复防护", "结束放行".`,
    effects: ONLY_TIGHTENS,
    read: (_, session) => ({
      carryOut() {
        session.resume();
        return { success: true };
      },
    }),
  },

  guard_whitelist_add: {
    description: `Let this session work in a folder outside the workspace. For "allow access to this folder", "add it to
      the whitelist", "加入白名单", "允许访问这个目录". ${NEEDS_APPROVAL}`,
    ...FOLDER,
    effects: changing(({ path }) => ({ setting: 'whitelist', path: String(path) }), 'path'),
    read(request, session) {
      const path = folderArgument(request, session);
      return {
        folder: path,
        carryOut(approved) {
          if (!approved) return NOT_APPROVED;
          session.change({ setting: 'whitelist', path, listed: true });
          return { success: true };
        },
      };
    },
  },

  guard_whitelist_remove: {
    description: `Take back a folder that was added to this session's Tool Guard whitelist, at once. For "remove it from
      the whitelist", "移出白名单", "不再允许访问这个目录".`,
    ...FOLDER,
    effects: ONLY_TIGHTENS,
    read(request, session) {
      const path = folderArgument(request, session);
      return {
        carryOut() {
          if (!session.view().whitelist.includes(path)) {
            return { success: false, reason: 'That folder is not one that was added to the whitelist.' };
          }
          if (session.wouldBeScratch(path) && !session.state.settings.whitelist?.[path]) return NOT_APPROVED;
          session.change({ setting: 'whitelist', path, listed: false });
          return { success: true };
        },
      };
    },
  },
};

/** For the profile of an agent that is offered these tools. */
export function guardToolEffects(): Record<string, Tool> {
  return Object.fromEntries(Object.entries(GUARD_TOOLS).map(([name, { effects }]) => [name, effects]));
}

/** Undefined for any other tool. Throws `InvalidArguments`. */
export function readGuardToolCall(request: CallRequest, session: Session): GuardToolAction | undefined {
  const isOffered = Object.hasOwn(GUARD_TOOLS, request.tool) && Object.hasOwn(session.client.agent.tools, request.tool);
  return isOffered ? GUARD_TOOLS[request.tool]?.read(request, session) : undefined;
}

function folderArgument({ args, cwd, workspace }: CallRequest, session: Session): string {
  const written = textField(args, 'path') ?? '';
  if (written.trim() === '' || written.length > LONGEST_PATH || /[\0*]/.test(written)) {
    throw new InvalidArguments('path must name one folder.');
  }
  return session.realPathOf(written, cwd ?? workspace);
}
