import { matchesOf, mergeSpans, type NamedSpan, type Span } from './spans';

/** Vendors' tokens by their prefixes. The lengths are lower bounds, so that a token which is cut short is still found. */
const TOKENS = {
  API_KEY: /sk-(?!learn)(?=[\w-]{0,80}[0-9A-Z])[\w-]{16,}|(?:gsk_|xai-|pplx-|r8_)[A-Za-z0-9]{36,}/,
  STRIPE_KEY: /(?:[sr]k_(?:live|test)_|whsec_)[A-Za-z0-9]{12,}/,
  GITHUB_TOKEN: /(?:gh[pousr]|github_pat)_\w{16,}/,
  GITLAB_TOKEN: /gl(?:pat|rt|dt)-[\w-]{12,}(?:\.\w{2}\.\w{9})?/,
  SLACK_TOKEN: /(?:xox[abeoprs]|xapp)-[\w-]{12,}/,
  AWS_ACCESS_KEY: /(?:AKIA|ASIA)[A-Z0-9]{16,}/,
  GOOGLE_KEY: /(?:AIza|ya29\.)[\w-]{30,}(?:\.[\w-]{30,})?|GOCSPX-[\w-]{24,}/,
  HUGGING_FACE_TOKEN: /hf_(?=[a-z]{0,80}[0-9A-Z])[A-Za-z0-9]{24,}/,
  VAULT_TOKEN: /hv[sbr]\.(?=[a-z]{0,80}[0-9A-Z])[A-Za-z0-9][\w-]{23,}/,
  PYPI_TOKEN: /pypi-AgE[\w-]{30,}/,
  NPM_TOKEN: /npm_[A-Za-z0-9]{30,}/,
  DOCKER_TOKEN: /dckr_pat_[\w-]{24,}/,
  SHOPIFY_TOKEN: /shp(?:pa|ca|at|ss)_[A-Za-z0-9]{30,}/,
  SENDGRID_KEY: /SG\.[\w-]{20,30}\.[\w-]{30,}/,
  GRAFANA_TOKEN: /glc_[A-Za-z0-9+/]{32,}={0,2}|glsa_\w{32,}/,
  DATABRICKS_TOKEN: /dapi[a-f0-9]{32}(?:-\d)?/,
  DIGITALOCEAN_TOKEN: /do[opr]_v1_[a-f0-9]{40,}/,
  LINEAR_KEY: /lin_api_[A-Za-z0-9]{32,}/,
  NOTION_TOKEN: /ntn_\d[A-Za-z0-9]{40,}/,
  FIGMA_TOKEN: /figd_[\w-]{36,}/,
  VERCEL_TOKEN: /vc[piark]_[A-Za-z0-9]{20,}/,
  SUPABASE_KEY: /sbp_[a-f0-9]{40}|sb_secret_[\w-]{20,}/,
  ONEPASSWORD_TOKEN: /ops_ey[A-Za-z0-9+/]{100,}={0,2}/,
  AGE_KEY: /AGE-SECRET-KEY-1[A-Z0-9]{50,}/,
  JWT: /(?<![_-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
};
const KINDS = Object.entries(TOKENS);
/** In JSON text a token may follow an escaped line break. */
const TOKEN = new RegExp(`\\b(?:n(?<=\\\\n))?(${KINDS.map(([, { source }]) => source).join('|')})`, 'g');

export const KEY_BEGIN = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_PIECE =
  /(?:[\s"',]|\\{1,2}[rn]|\+(?=[\s"'])){0,200}(?:(?<end>-----END [A-Z0-9 ]{1,50}-----)|(?:Proc-Type|DEK-Info): [\w,-]+|(?<body>\w[\w+/=-]*?(?=-----|[^\w+/=-]|$)|[+/=][\w+/=]*))/y;

/** The vendors' tokens in a text, each named after its kind. */
export function findTokens(text: string): NamedSpan[] {
  return matchesOf(TOKEN, text).map(({ index, 0: whole, 1: token = '' }) => ({
    start: index + whole.length - token.length,
    end: index + whole.length,
    name: KINDS.find(([, pattern]) => token.search(pattern) === 0)?.[0] ?? 'TOKEN',
  }));
}

/** Where a call's text holds tokens and private keys, by their shape alone. In order, without overlaps, in linear time. */
export function findCredentials(text: string): Span[] {
  return mergeSpans([...findTokens(text), ...privateKeys(text)]);
}

/** A key ends where its text stops looking like one, so a header cannot swallow the commands after it. */
function privateKeys(text: string): Span[] {
  const keys: Span[] = [];
  for (const { index: start, 0: header } of text.matchAll(KEY_BEGIN)) {
    let end: number | undefined;
    KEY_PIECE.lastIndex = start + header.length;
    for (let piece; (piece = KEY_PIECE.exec(text));) {
      const { body, end: footer } = piece.groups ?? {};
      if (body !== undefined && !/[A-Z0-9=]/.test(body)) break;
      if (body !== undefined || end !== undefined) end = KEY_PIECE.lastIndex;
      if (footer) break;
    }
    if (end !== undefined) keys.push({ start, end });
  }
  return keys;
}
