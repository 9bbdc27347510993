import type { GuardLink } from '../../bridge/client';
import { nodeFileSystem } from '../../effects/disk/file-system';
import { systemClock } from '../../guard/clock';
import type { HarnessInfo, HarnessPeer } from '../../guard/connection';
import { Guard } from '../../guard/guard';
import { PolicyStore } from '../../policy/store';
import { AGENTS, BUILT_INS } from '../profiles';
import type { Chat } from './chat';
import { warn } from './faults';
import type { Context } from './harness-api';

/** Gives what starts a Guard inside the Harness, for when no window is open. Closing the link disposes of the Guard. */
export function embeddedGuard(context: Context, info: HarnessInfo, chat: Chat): (peer: HarnessPeer) => GuardLink {
  return (peer) => {
    const { environment } = info;
    const policies = new PolicyStore(environment.guardHome, { watch: true, builtIns: BUILT_INS });
    const guard = new Guard({
      agents: AGENTS,
      clock: systemClock,
      fileSystem: nodeFileSystem,
      policies,
      environment,
      language: chat.language,
      log: (level, message) => level !== 'info' && warn(context, message),
      prompter: chat,
    });
    const connection = guard.connect(info, peer);
    return {
      check: (request, signal) => connection.check(request, signal),
      finish: (call) => connection.finish(call),
      filter: (request) => connection.filter(request),
      runTool: (request) => connection.runTool(request),
      escalate: (request, signal) => connection.escalate(request, signal),
      restoreSession: (state) => connection.restoreSession(state),
      endSession: (sessionId) => connection.endSession(sessionId),
      close() {
        guard.dispose();
        policies.dispose();
      },
    };
  };
}
