import { baseName } from '../common/paths';
import { oneLine } from '../common/visible';
import type { Snapshot } from '../guard/snapshot';
import { truncate } from './format';

const LONGEST_TITLE = 48;

/** A session, as far as its name goes. */
export interface Chat {
  id: string;
  workspace: string;
  agentName?: string;
  title?: string;
}

export type ChatNamer = (chat: Chat) => string;

/**
 * Names a chat by its title and agent. Chats that would have equal names are numbered in the order of `oldestFirst`,
 * whose titles also replace the older ones on cards and records.
 */
export function chatNamer(oldestFirst: readonly Chat[]): ChatNamer {
  const keyOf = ({ agentName, id }: Chat): string => JSON.stringify([agentName, id]);
  const keysByName = new Map<string, string[]>();
  for (const [key, chat] of new Map(oldestFirst.map((chat) => [keyOf(chat), chat]))) {
    const name = nameOf(chat);
    const keys = keysByName.get(name);
    if (keys) keys.push(key);
    else keysByName.set(name, [key]);
  }
  const names = new Map(
    [...keysByName].flatMap(([name, keys]) =>
      keys.map((key, index) => [key, keys.length > 1 ? `${name} #${index + 1}` : name] as const),
    ),
  );
  return (chat) => names.get(keyOf(chat)) ?? nameOf(chat);
}

function nameOf({ id, workspace, agentName = 'Harness', title }: Chat): string {
  const shortId = id.replace(/^session-/, '').slice(0, 6);
  const subject = title ? `“${truncate(title, LONGEST_TITLE)}”` : `${baseName(workspace)} · ${shortId}`;
  return oneLine(`${subject} (${agentName})`);
}

/** Names among the sessions of a snapshot, and among those that only a log still knows. */
export function namerFor({ sessions }: Pick<Snapshot, 'sessions'>, logged: readonly Chat[] = []): ChatNamer {
  const current = sessions.toSorted((a, b) => a.startedAt - b.startedAt);
  const ids = new Set(current.map(({ id }) => id));
  return chatNamer([...logged.filter(({ id }) => !ids.has(id)), ...current]);
}
