import type { Context } from '../../core/context';
import type { Hazard } from '../../core/hazard';
import { addressOf, isLoopback } from '../../core/network';
import { literal, type Value } from '../../core/value';
import { judgeForgeRequest } from './forge-changes';
import { reportMessage } from './messengers';
import { productionHazards } from './production-hazards';
import { cloudDelete } from './storage';
import { hostTarget, named } from './targets';

const { change, changeCloud, deploy, sendMessage, writeDatabase } = productionHazards;

/** Hosts whose API manages repositories, servers or stored data, so that a `DELETE` there destroys some. */
const MANAGEMENT_HOST =
  /(^|\.)(api\.(github|gitlab|cloudflare|digitalocean|heroku|vercel|netlify|supabase|render|linode)\.com|gitlab\.com|api\.hetzner\.cloud|api\.machines\.dev|management\.azure\.com|amazonaws\.com|googleapis\.com|firebaseio\.com)$/;
/** Elasticsearch, OpenSearch and CouchDB, where the first name in a path is a whole index or database. */
const DATABASE_PORT = /^(9200|5984)$/;
const WHOLE_DATABASE = /^(\w+:\/\/)?[^/]+\/[^/?]+\/?(\?|$)/;

/** What a request that is not a `GET` does, by its host and path. */
const SERVICES: [address: RegExp, hazard: Hazard][] = [
  [/^(hooks\.slack\.com\/|slack\.com\/api\/chat\.(post|schedule|me))/, sendMessage],
  [/^discord(app)?\.com\/api\/(v\d+\/)?(webhooks\/|channels\/[^/]+\/messages)/, sendMessage],
  [/^([\w-]+\.webhook\.office\.com\/|chat\.googleapis\.com\/|ntfy\.sh\/|api\.pushover\.net\/1\/messages)/, sendMessage],
  [
    /^(oapi\.dingtalk\.com\/robot\/send|qyapi\.weixin\.qq\.com\/cgi-bin\/\w+\/send|open\.(feishu\.cn|larksuite\.com)\/open-apis\/(bot|im)\/)/,
    sendMessage,
  ],
  [
    /^api\.(sendgrid\.com\/v3\/mail\/send|(eu\.)?mailgun\.net\/v3\/[^/]+\/messages|resend\.com\/emails|postmarkapp\.com\/email|brevo\.com\/v3\/smtp\/email|mailjet\.com\/v3[.\d]*\/send)/,
    sendMessage,
  ],
  [
    /^(api\.twilio\.com\/.*\/(Messages|Calls)|gmail\.googleapis\.com\/.*\/send$|graph\.microsoft\.com\/.*\/sendMail|api\.(twitter|x)\.com\/2\/tweets)/,
    sendMessage,
  ],
  [
    /^api\.(vercel\.com\/v\d+\/(integrations\/deploy|deployments)|netlify\.com\/(build_hooks|api\/v1\/sites\/[^/]+\/(deploys|builds))|render\.com\/v1\/services\/[^/]+\/deploys|cloudflare\.com\/.*\/deploy_hooks)/,
    deploy,
  ],
  [
    /^api\.((cloudflare|digitalocean|heroku|linode)\.com|hetzner\.cloud|machines\.dev)\/(?!.*(graphql|\/ai\/|\/query$|purge_cache))/,
    changeCloud,
  ],
  [/^[\w-]+\.(supabase\.co\/rest\/v1\/(?!rpc\/)|firebaseio\.com\/)/, writeDatabase],
];
/** These act on a `GET` too. */
const HOOKS: [address: RegExp, hazard: Hazard][] = [
  [/^api\.telegram\.org\/bot[^/]+\/send/, sendMessage],
  [/^api\.render\.com\/deploy\//, deploy],
];
/** Paths to which a `POST` only asks something, or signs in. */
const ASKS =
  /[/_](m?search|query|count|login|signin|sessions?|auth|oauth2?|token|validate|preview|health|explain|graphql)\b/i;

/** Whether a GraphQL request calls a mutation such as `volumeDelete` or `deleteRepository`. */
export function isDeletingMutation({ text }: Value): boolean {
  const start = text.search(/\bmutation\b/);
  return start >= 0 && /\{(\s|\\n){0,80}(delete|destroy|\w{1,40}(Delete|Destroy))\w{0,40} ?\(/.test(text.slice(start));
}

/** A webhook's address is a secret, so scripts keep it in a variable whose name says what it is. */
function hookInVariable(name: string): Hazard | undefined {
  if (/^\$\w*(SLACK|DISCORD|TEAMS|DINGTALK|FEISHU)\w*(HOOK|URL)/i.test(name)) return sendMessage;
  return /^\$\w*(DEPLOY|BUILD)_?(WEB)?HOOK/i.test(name) ? deploy : undefined;
}

/** Reports what a web request deletes, deploys, sends or changes. Without a method, one with a body is a `POST`. */
export function judgeRequest(outer: Context, method: Value | undefined, url: Value, body: Value): void {
  const verb = method?.text.toUpperCase() || (body.text === '' ? 'GET' : 'POST');
  const { host = '', port = '' } = addressOf(url.text);
  const path = /^(?:\w+:\/\/)?[^/]*([^?#]*)/.exec(url.text.slice(0, 2000))?.[1] ?? '';
  const context = outer.aimedAt(() => hostTarget(url));
  const isPrecious = MANAGEMENT_HOST.test(host) || (DATABASE_PORT.test(port) && WHOLE_DATABASE.test(url.text));
  if ((verb === 'DELETE' && isPrecious) || (!isLoopback(host) && isDeletingMutation(body))) {
    return context.aimedAt(() => named('resource', path.slice(1))).hazard(cloudDelete);
  }
  const find = (table: typeof SERVICES): Hazard | undefined =>
    table.find(([address]) => address.test(host + path))?.[1];
  const hook = find(HOOKS) ?? (host === '' ? hookInVariable(hostTarget(url).parts[0]?.name ?? '') : undefined);
  const reads = /^(GET|HEAD|OPTIONS)$/.test(verb);
  const hazard = hook ?? (reads ? undefined : find(SERVICES));
  if (hazard === sendMessage) {
    // A variable stands for one webhook, and so for one channel.
    const recipients =
      host === ''
        ? hostTarget(url)
            .parts.slice(0, 1)
            .map(({ name }) => literal(name))
        : recipientsIn(body).map(literal);
    return reportMessage(host === '' ? outer : context, recipients);
  }
  if (hazard) return context.hazard(hazard);
  if (reads || isLoopback(host) || judgeForgeRequest(context, path, body.text)) return;
  if (verb === 'POST' && ASKS.test(path) && !/\bmutation\b|_by_query/.test(body.text + path)) return;
  context.hazard(DATABASE_PORT.test(port) ? writeDatabase : change);
}

function recipientsIn({ text }: Value): string[] {
  const fields = text.matchAll(/\b(?:channel|chat_id|to|email)\\?"? ?[:=] ?\[?\\?"?([^\s"&,{}[\]\\]{1,80})/gi);
  return [...fields].flatMap(([, name]) => name ?? []);
}
