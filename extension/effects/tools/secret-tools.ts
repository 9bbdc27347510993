import type { Context } from '../core/context';
import { unknown } from '../core/value';
import type { ToolArguments } from './tool';
import type { ToolName } from './tool-name';

const FETCHES_SECRET = /\b(get|read|reveal|access|fetch|show|retrieve) (\w+ )?(secret( value| version)?|password)$/;
/** A forge gives out only a secret's name and dates. */
const FORGE = /\b(github|gitlab|gitea)\b/;

/** Reports the secret that a tool answers with, if its name or arguments say that it fetches one from a store. */
export function reportFetchedSecret(context: Context, args: ToolArguments, { words, ownWords }: ToolName): void {
  const own = ownWords.join(' ');
  const getsClusterSecret =
    ownWords.includes('get') &&
    [args.kind, args.resourceType].some((kind) => typeof kind === 'string' && /^secrets?$/i.test(kind)) &&
    Boolean(args.name);
  if (!getsClusterSecret && (!FETCHES_SECRET.test(own) || FORGE.test(words.join(' ')))) return;
  // The arguments are part of the secret's identity, so that a grant covers no other.
  const names = Object.values(args).filter((value) => typeof value === 'string');
  context.disclose(unknown({ kind: 'store', command: [ownWords.join('_'), ...names] }), { keepsNames: true });
}
