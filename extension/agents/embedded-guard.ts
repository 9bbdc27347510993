import { localLink } from '../bridge/local-link';
import { nodeFileSystem } from '../effects/disk/file-system';
import { systemClock } from '../guard/clock';
import type { AgentInfo, AgentPeer, GuardLink } from '../guard/connection';
import { Guard, type GuardOptions } from '../guard/guard';
import { PolicyStore } from '../policy/store';
import { AGENTS, BUILT_INS } from './profiles';

interface EmbeddedOptions extends Pick<GuardOptions, 'language' | 'prompter' | 'log'> {
  info: AgentInfo;
  peer: AgentPeer;
}

/** Starts a Guard inside an agent's process or hook, for when no window answers. Closing the link disposes of it. */
export function embeddedGuard({ info, peer, ...options }: EmbeddedOptions): GuardLink {
  const { environment, oneShot } = info;
  const policies = new PolicyStore(environment.guardHome, { watch: !oneShot, isUnattended: true, builtIns: BUILT_INS });
  const host = { agents: AGENTS, clock: systemClock, fileSystem: nodeFileSystem, policies, environment };
  const guard = new Guard({ ...host, ...options, isBrief: oneShot });
  return localLink(guard.connect(info, peer), () => {
    guard.dispose();
    policies.dispose();
  });
}
