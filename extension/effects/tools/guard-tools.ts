import { HARMLESS_TOOL, type Tool } from './tool';

const looking: Tool = { ...HARMLESS_TOOL, onlyLooksAtGuard: true };

/** The effects of the `guard_*` tools, for an agent that is offered them. */
export const guardToolEffects: Record<string, Tool> = {
  guard_status: looking,
  guard_stats: looking,
  guard_recent_blocks: looking,
  guard_resume: HARMLESS_TOOL,
  guard_whitelist_remove: HARMLESS_TOOL,
  guard_set_level: {
    follow: (context, { level }) =>
      context.report({ kind: 'guardChange', change: { setting: 'level', level: String(level) } }),
  },
  guard_pause: { follow: (context) => context.report({ kind: 'guardChange', change: { setting: 'pause' } }) },
  guard_whitelist_add: {
    subject: 'path',
    follow: (context, { path }) =>
      context.report({ kind: 'guardChange', change: { setting: 'whitelist', path: String(path) } }),
  },
};
