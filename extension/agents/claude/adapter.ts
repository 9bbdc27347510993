import { type Adapter, commonCall, permissionDecision } from '../hooks/adapter';

/** Their results hold the whole file for the screen, while the model is told only that they worked. */
const WRITING_TOOLS = ['Write', 'Edit'];

export const claudeAdapter: Adapter = {
  session: (input, { CLAUDE_PROJECT_DIR, CLAUDE_PID }) => ({
    sessionId: input.session_id,
    // The input's `cwd` follows the shell.
    workspace: CLAUDE_PROJECT_DIR,
    pid: Number(CLAUDE_PID) || undefined,
  }),
  call: commonCall,
  deny: (reason) => permissionDecision('deny', reason),
  ask: (question) => permissionDecision('ask', question),
  output: (input) => (WRITING_TOOLS.includes(String(input.tool_name)) ? undefined : input.tool_response),
  replace: (output, note) => ({
    hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput: output, additionalContext: note },
  }),
};
