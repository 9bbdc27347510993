import { field } from '../common/values';
import { isLooserLevel, LEVELS } from '../common/decision';
import { expandTilde, resolveText, toPortable } from '../common/paths';
import { Disk } from '../effects/disk/disk';
import type { FileSystem } from '../effects/disk/file-system';
import { Places } from '../rules/support/places';
import { textArgument } from './arguments';
import { todayBlockCount } from './audit/counters';
import { MINUTE } from './clock';
import type { CallRequest } from './connection';
import { DEFAULT_PAUSE_MINUTES, isDuration, LONGEST_PAUSE_MINUTES } from './durations';
import type { GuardOptions } from './options';
import { levelOf, policyView } from './policy-view';
import type { Session } from './session';

const DEFAULT_BLOCKS = 10;
const LONGEST_PATH = 4096;
const NOT_APPROVED = { success: false, reason: 'This would loosen the guard, and the user has not approved it.' };

/** Its message is for the model. */
export class InvalidArguments extends Error {}

/** A `guard_*` call whose arguments are read. `approved` says whether the human allowed it in the editor. */
export interface Order {
  /** The real path that it would add to the whitelist. */
  folder?: string;
  carryOut(approved: boolean): unknown;
}

type ModelTool = (request: CallRequest, session: Session, options: GuardOptions) => Order;

const TOOLS: Record<string, ModelTool> = {
  guard_status: (_, session, { clock }) => ({
    carryOut() {
      const { level, enabled, rules } = policyView(session.state.workspace, session.policy());
      const switchedOn = Object.entries(rules).flatMap(([name, isOn]) => (enabled && isOn ? [name] : []));
      return {
        securityLevel: level,
        paused: session.state.pausedUntil !== null,
        activeRules: [...switchedOn, 'selfProtection'],
        todayBlockCount: todayBlockCount(session.state, clock.now()),
      };
    },
  }),

  guard_stats: (_, session) => ({ carryOut: () => session.state.counters }),

  guard_recent_blocks({ args }, session) {
    const limit = field(args, 'limit') ?? DEFAULT_BLOCKS;
    if (typeof limit !== 'number' || !Number.isInteger(limit) || limit < 1) {
      throw new InvalidArguments('limit must be a whole number from 1.');
    }
    return { carryOut: () => session.state.recentBlocks.slice(0, limit) };
  },

  guard_set_level({ args }, session) {
    const level = LEVELS.find((it) => it === textArgument(args, 'level').trim().toLowerCase());
    if (!level) throw new InvalidArguments(`level must be one of ${LEVELS.join(', ')}.`);
    return {
      carryOut(approved) {
        const current = levelOf(session.policy());
        if (isLooserLevel(level, current) && !approved) return { ...NOT_APPROVED, newLevel: current };
        // A value of the session's own would hide a project file that is tightened later.
        if (level !== current) session.change({ setting: 'level', level });
        return { success: true, newLevel: level };
      },
    };
  },

  guard_pause({ args }, session) {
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

  guard_resume: (_, session) => ({
    carryOut() {
      session.resume();
      return { success: true };
    },
  }),

  guard_whitelist_add(request, session, { fileSystem }) {
    const path = realPathArgument(request, session, fileSystem);
    return {
      folder: path,
      carryOut(approved) {
        if (!approved) return NOT_APPROVED;
        session.change({ setting: 'whitelist', path, listed: true });
        return { success: true };
      },
    };
  },

  guard_whitelist_remove(request, session, { fileSystem, agents }) {
    const path = realPathArgument(request, session, fileSystem);
    return {
      carryOut() {
        const { workspace, settings } = session.state;
        const whitelist = session.policy().policy.rules.pathWhitelist;
        if (!whitelist.paths.includes(path))
          return { success: false, reason: 'That folder is not one that was added to the whitelist.' };
        // Off the whitelist, a folder in the temp folder would be scratch, which commands may change freely.
        const without = { ...whitelist, paths: whitelist.paths.filter((other) => other !== path) };
        const isScratch = new Places(workspace, without, {
          agent: agents[0],
          agents,
          environment: session.link.info.environment,
          fileSystem,
        }).isScratch(path);
        if (isScratch && !settings.whitelist?.[path]) return NOT_APPROVED;
        session.change({ setting: 'whitelist', path, listed: false });
        return { success: true };
      },
    };
  },
};

/** Undefined for any other tool. Throws `InvalidArguments`. */
export function readOrder(request: CallRequest, session: Session, options: GuardOptions): Order | undefined {
  return Object.hasOwn(TOOLS, request.tool) ? TOOLS[request.tool]?.(request, session, options) : undefined;
}

function realPathArgument({ args, cwd, workspace }: CallRequest, session: Session, fileSystem: FileSystem): string {
  const { home, platform } = session.link.info.environment;
  const written = toPortable(textArgument(args, 'path'), platform);
  if (written.trim() === '' || written.length > LONGEST_PATH || /[\0*]/.test(written)) {
    throw new InvalidArguments('path must name one folder.');
  }
  const absolute = resolveText(cwd ?? workspace, expandTilde(written, home));
  return new Disk(fileSystem, platform).locate(absolute).path;
}
