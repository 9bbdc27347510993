import { PROTOCOL_VERSION } from './protocol';
import type { SessionState } from '../guard/session-state';

/** A reload brings a new copy of this file. The protocol's version covers the shape of a session's state. */
const BEQUEST = Symbol.for(`dsh-plugin-tool-guard.sessions.${PROTOCOL_VERSION}`);

/** What an unloaded plugin leaves to the next, by session id, so that a reload makes no session laxer. */
export const bequest = ((globalThis as { [BEQUEST]?: Map<string, SessionState> })[BEQUEST] ??= new Map<
  string,
  SessionState
>());
