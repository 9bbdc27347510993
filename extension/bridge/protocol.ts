// The bridge's messages. The requests themselves are the table in `guard/requests.ts`. A hook loads this side of the
// bridge for every call, so nothing on the client's path imports more than node:net, node:fs and node:path.
import type { Notice } from '../guard/connection';
import type { Patch } from './patch';

export const PROTOCOL_VERSION = 2;
export const LOOPBACK = '127.0.0.1';
/** How long a window may take to reload. */
export const RELOAD_MS = 30_000;

/** In order. Each patches a session's state as this connection last reported it; that of a session that left is null. */
export type SessionChanges = [sessionId: string, patch: Patch][];

/** `method` is `hello`, `open`, `ping`, or one of the Guard's requests. */
export type ClientMessage = { id: number; method: string; params: unknown } | { cancel: number };

/** With an `id` it is a reply. Changes ride on a reply where they can, so that an allowed call costs two messages. */
export interface WindowMessage {
  id?: number;
  result?: unknown;
  error?: string;
  changes?: SessionChanges;
  notice?: Notice;
}
