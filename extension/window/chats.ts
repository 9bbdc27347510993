import { AGENTS } from '../agents/profiles';
import type { AuditSession } from '../guard/audit/record';
import type { Snapshot } from '../guard/snapshot';
import { type ChatNamer, chatNamer } from '../presentation/chat-names';

export function namerFor({ sessions }: Pick<Snapshot, 'sessions'>, logged?: readonly AuditSession[]): ChatNamer {
  return chatNamer(AGENTS, sessions, logged);
}
