import type { Context } from '../context';
import { isKnown, type Value, withText } from '../value';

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
