import { globTest } from '../common/globs';
import { join } from '../common/paths';

/** Projects commit these when they hold no secret. A policy's patterns come after them, and so can overrule them. */
const UNLESS_COMMITTED = [
  '**/.envrc',
  '**/.envrc.{local,private}',
  '**/*.env',
  '**/.env-*',
  '**/.dev.vars',
  '**/.dev.vars.*',
  '**/.{npmrc,pypirc,netrc,pgpass}',
  '**/*.tfvars',
  '**/*.tfvars.json',
  '**/*.tfstate*',
  '**/{,*.}kubeconfig',
  '**/kubeconfig{,-*,_*}.{yaml,yml}',
  '**/secrets.{json,toml}',
  '**/*service{-,_,}account*.json',
  '**/*{-,_}sa{,-key,_key}.json',
  '**/sa{-,_}key.json',
  '**/*firebase-adminsdk*.json',
  '**/client_secret*.json',
  '**/*.{jks,keystore,p12,pfx,p8,ppk,kdbx}',
  '!**/*[._-]{example,sample,template,dist}.{env,tfvars,json}',
  '!**/{,.}{example,sample,template}.{env,tfvars}',
  '!**/.env-{example,sample,template,dist}',
  '!**/{node_modules,site-packages}/**',
];

type Sensitivity = 'always' | 'unlessCommitted' | 'never';
export type SensitivityTest = (path: string, exists: (path: string) => boolean) => Sensitivity;

const CHART_TEMPLATE = /^(.*)\/templates\/.*\.ya?ml$/;

/** Whether a file is sensitive by its real, portable path. Case never matters: Linux too mounts disks that ignore it. */
export function sensitivityTest(patterns: readonly string[]): SensitivityTest {
  const isAlways = globTest(patterns, { nocase: true });
  const isEither = globTest([...UNLESS_COMMITTED, ...patterns], { nocase: true });
  return (given, exists) => {
    // On macOS, /etc is a link to /private/etc.
    const path = given.startsWith('/private/etc/') ? given.slice('/private'.length) : given;
    if (!isEither(path) && (path === given || !isEither(given))) return 'never';
    const chart = CHART_TEMPLATE.exec(path)?.[1];
    if (chart !== undefined && exists(join(chart, 'Chart.yaml'))) return 'never';
    return isAlways(path) || isAlways(given) ? 'always' : 'unlessCommitted';
  };
}

/** Whether a file of this name holds lines of `NAME=value`, as `.env` does. */
export function isSettingsFile(path: string): boolean {
  return /(?:\/\.(?:env|envrc|dev\.vars)(?:[.-][^/]*)?|\.env)$/i.test(path);
}
