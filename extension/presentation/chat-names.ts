import { groupBy, uniqBy } from 'es-toolkit';
import { baseName } from '../common/paths';
import { oneLine } from '../common/visible';
import type { KnownAgents } from '../effects/core/agent';
import type { AuditSession } from '../guard/audit/record';
import type { SessionView } from '../guard/snapshot';
import { truncate } from './format';

const LONGEST_TITLE = 48;

export type ChatNamer = (chat: AuditSession) => string;

/**
 * Names a chat by its title and agent. Chats that would have equal names are numbered: the `sessions` in the order
 * in which they started, and then those that only the log still knows.
 */
export function chatNamer(
  agents: KnownAgents,
  sessions: readonly (AuditSession & Pick<SessionView, 'startedAt'>)[],
  logged: readonly AuditSession[] = [],
): ChatNamer {
  const keyOf = ({ agent = agents[0].id, id }: AuditSession): string => `${agent} ${id}`;

  function nameOf({ id, workspace, agent = agents[0].id, title }: AuditSession): string {
    const shortId = id.replace(/^session-/, '').slice(0, 6);
    const subject = title ? `“${truncate(title, LONGEST_TITLE)}”` : `${baseName(workspace)} · ${shortId}`;
    return oneLine(`${subject} (${agents.find((profile) => profile.id === agent)?.name ?? agent})`);
  }

  const chats = uniqBy([...sessions.toSorted((a, b) => a.startedAt - b.startedAt), ...logged], keyOf);
  const names = new Map(
    Object.entries(groupBy(chats, nameOf)).flatMap(([name, twins]) =>
      twins.map((chat, index) => [keyOf(chat), twins.length > 1 ? `${name} #${index + 1}` : name] as const),
    ),
  );
  return (chat) => names.get(keyOf(chat)) ?? nameOf(chat);
}

/** The chat of a card or a record. */
export function chatOf(from: Omit<AuditSession, 'id'> & { sessionId: string }): AuditSession {
  return { id: from.sessionId, agent: from.agent, title: from.title, workspace: from.workspace };
}
