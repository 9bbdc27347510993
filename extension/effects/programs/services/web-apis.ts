import type { Context } from '../../core/context';
import { addressOf, isLoopback } from '../../core/network';
import type { Value } from '../../core/value';
import { cloudDelete } from './storage';

/** Hosts whose API manages repositories, servers or stored data, so that a `DELETE` there destroys some. */
const MANAGEMENT_HOST =
  /(^|\.)(api\.(github|gitlab|cloudflare|digitalocean|heroku|vercel|netlify|supabase|render|linode)\.com|gitlab\.com|api\.hetzner\.cloud|api\.machines\.dev|management\.azure\.com|amazonaws\.com|googleapis\.com|firebaseio\.com)$/;
/** Elasticsearch, OpenSearch and CouchDB, where the first name in a path is a whole index or database. */
const DATABASE_PORT = /^(9200|5984)$/;
const WHOLE_DATABASE = /^(\w+:\/\/)?[^/]+\/[^/?]+\/?(\?|$)/;

/** Whether a GraphQL request calls a mutation such as `volumeDelete` or `deleteRepository`. */
export function isDeletingMutation({ text }: Value): boolean {
  const start = text.search(/\bmutation\b/);
  return start >= 0 && /\{(\s|\\n){0,80}(delete|destroy|\w{1,40}(Delete|Destroy))\w{0,40} ?\(/.test(text.slice(start));
}

/** Reports a request that deletes cloud resources or a database. Any other `DELETE` is a project's own affair. */
export function judgeRequest(context: Context, method: Value | undefined, url: Value, body: Value): void {
  const { host = '', port = '' } = addressOf(url.text);
  const isPrecious = MANAGEMENT_HOST.test(host) || (DATABASE_PORT.test(port) && WHOLE_DATABASE.test(url.text));
  const deletes = method?.text.toUpperCase() === 'DELETE' && isPrecious;
  if (deletes || (!isLoopback(host) && isDeletingMutation(body))) context.hazard(cloudDelete);
}
