import { field } from '../../common/values';
import { type Adapter, commonCall, type HookInput, permissionDecision, textWithNote } from '../hooks/adapter';

/** VS Code's own agent loads the same hook file, and speaks in Claude Code's form. */
const isFromEditor = (input: HookInput): boolean => 'hook_event_name' in input && !('toolName' in input);

export const copilotAdapter: Adapter = {
  session(input, { COPILOT_PROJECT_DIR }, startedIn) {
    if (!isFromEditor(input))
      return { sessionId: input.parentAgentId ?? input.sessionId, workspace: COPILOT_PROJECT_DIR || input.cwd };
    const sessionId = input.session_id ?? input.sessionId ?? 'editor';
    return { profile: 'copilot-editor', sessionId, workspace: input.cwd ?? startedIn };
  },
  call(input) {
    if (isFromEditor(input)) return commonCall(input);
    const { toolName, toolArgs, cwd } = input;
    return { tool: toolName, args: typeof toolArgs === 'string' ? argumentsIn(toolArgs) : toolArgs, cwd };
  },
  deny: (reason, input) => decided('deny', reason, input),
  ask: (question, input) => decided('ask', question, input),
  progress: (message, input) => (isFromEditor(input) ? undefined : { type: 'progress', message }),
  output: (input) => field(input.toolResult, 'textResultForLlm'),
  replace: (output, note, { toolResult }) => ({
    modifiedResult: {
      resultType: field(toolResult, 'resultType') ?? 'success',
      textResultForLlm: textWithNote(output, note),
    },
  }),
};

function decided(decision: 'deny' | 'ask', reason: string, input: HookInput): object {
  // Whether VS Code's prompt shows in its own bypass mode has not been seen.
  if (isFromEditor(input)) return permissionDecision('deny', reason);
  return { permissionDecision: decision, permissionDecisionReason: reason };
}

/** A patch comes as bare text, and other arguments may come as JSON in a text. */
function argumentsIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return { input: text };
  }
}
