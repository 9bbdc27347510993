import { SOME_NAME, UNKNOWN } from './value';

export interface Address {
  host: string | undefined;
  port?: string;
}

/** The host in a URL, `host`, `host:port` or `user@host:path`. */
export function addressOf(target: string): Address {
  const scheme = /^[a-z][a-z\d+.-]*:\/\//i.exec(target)?.[0] ?? '';
  const authority = /^[^/?#]*/.exec(target.slice(scheme.length))?.[0] ?? '';
  // Clients disagree on whether a backslash ends the authority, and an unknown piece may hold an `@`.
  const [, name = '', port] =
    /^(\[[^\]]*\]|[^:]*)(?::(\d+))?/.exec(authority.slice(authority.lastIndexOf('@') + 1)) ?? [];
  if (authority.includes('\\') || name.includes(UNKNOWN) || name.includes(SOME_NAME)) return { host: undefined };
  const url = `http://${name}/`;
  return URL.canParse(url) ? { host: new URL(url).hostname.replace(/\.$/, ''), port } : { host: undefined };
}

export function isLoopback(host: string): boolean {
  return /^(localhost|.+\.localhost|127\.\d+\.\d+\.\d+|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f:]+\])$/.test(host);
}

/** The host of a web search: the agent's own provider, which is not the model's to choose. */
export const SEARCH_PROVIDER = 'the search provider';
