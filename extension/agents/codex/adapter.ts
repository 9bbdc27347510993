import { type Adapter, commonCall, permissionDecision, textWithNote } from '../hooks/adapter';

/** Codex takes `allow` and `ask` for failures of the hook, so it is only ever told to deny. */
export const codexAdapter: Adapter = {
  // The input's `cwd` is the call's own `workdir`, which may be anywhere. The hook itself starts in the project.
  session: (input, _, startedIn) => ({ sessionId: input.session_id, workspace: startedIn }),
  call: commonCall,
  deny: (reason) => permissionDecision('deny', reason),
  output: (input) => input.tool_response,
  replace: (output, note) => ({ decision: 'block', reason: textWithNote(output, note) }),
};
