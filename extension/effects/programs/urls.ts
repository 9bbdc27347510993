import { unescape } from 'node:querystring';
import { baseName } from '../../common/paths';
import type { Context } from '../core/context';
import { isKnown, literal, UNKNOWN, type Value, withText } from '../core/value';

const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'HTTPS_PROXY', 'all_proxy', 'ALL_PROXY'];
const WEB_ADDRESS = /^(?:--[\w-]+=)?(?:git\+)?((?:https?|ftps?|wss?|ssh|git|svn):\/\/\S+)$/i;

/** A variable before the `@` of a URL is how a request signs in, not data that it sends. */
export function signedIn(url: Value): Value {
  const address = withText(url, url.text.replace(/^[\w+]+:\/\/[^/@]*@/, ''));
  return isKnown(address) ? { ...url, origins: url.origins.filter(({ kind }) => kind !== 'variable') } : url;
}

/** A word that is a URL is taken to be contacted. */
export function contactUrls(context: Context, words: readonly Value[]): void {
  for (const word of words) {
    const url = WEB_ADDRESS.exec(word.text)?.[1];
    if (url) context.connect(signedIn(withText(word, url)));
  }
}

export function isUrl({ text }: Value): boolean {
  return /^[a-z][a-z\d+.-]*:\/\//i.test(text);
}

/** Whether a word is a URL or `[user@]host:path`, as scp, rsync and git tell them from local names. */
export function isRemoteName(word: Value): boolean {
  return !word.text.startsWith('file://') && /^[^/\\:]{2,}:/.test(word.text);
}

/** Requests a URL, which may name a local file. */
export function fetchUrl(context: Context, url: Value, request?: Parameters<Context['connect']>[1]): Value {
  const path = /^file:(?:\/\/(?:localhost)?)?([^?#]*)/i.exec(url.text)?.[1];
  if (path !== undefined) return context.files.read(literal(unescape(path)));
  for (const proxy of PROXY_VARIABLES.map(context.state.variables)) if (proxy?.text) context.connect(proxy, request);
  return context.connect(signedIn(url), request);
}

/** The name under which a download is saved unless another is given. */
export function nameInUrl({ text }: Value): Value {
  const [location = ''] = text.replace(/^\w+:\/\//, '').split(/[?#]/, 1);
  const isSite = !location.includes(UNKNOWN) && (!location.includes('/') || location.endsWith('/'));
  return literal(isSite ? 'index.html' : baseName(location));
}
