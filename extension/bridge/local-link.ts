import type { GuardConnection, GuardLink } from '../guard/connection';

/** A link to a Guard in this process. */
export function localLink(connection: GuardConnection, close: () => void): GuardLink {
  return {
    request: async (method, params, signal) => (await connection[method](params as never, signal)) as never,
    closed: false,
    close,
  };
}
