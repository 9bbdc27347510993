import fs from 'node:fs';
import { domainToASCII } from 'node:url';
import { escape, unescape } from 'minimatch';
import type { Environment } from '../common/environment';
import { baseName, isRoot, join, parentOf, resolveText, rootOf, toPortable } from '../common/paths';
import type { CustomRule } from './policy';
import type { Setting } from './settings';

/** Where a layer's relative paths start, and whose home `~` is. */
export interface Anchor {
  folder: string;
  environment: Environment;
}

/** The real path, as far as the path exists and may be looked at. */
function followLinks(path: string, environment: Environment): string {
  try {
    if (fs.existsSync(path)) return toPortable(fs.realpathSync.native(path), environment.platform);
  } catch {
    return path;
  }
  return isRoot(path) ? path : join(followLinks(parentOf(path), environment), baseName(path));
}

function absolute(path: string, { folder, environment }: Anchor): string {
  if (/^~(\/|$)/.test(path)) return resolveText(environment.home, `.${path.slice(1)}`);
  return resolveText(followLinks(folder, environment), path);
}

function anchorFolder(written: string, anchor: Anchor): string {
  const path = toPortable(written, anchor.environment.platform).replace(/\/\*\*?$/, '/');
  return followLinks(absolute(path, anchor), anchor.environment);
}

/**
 * Calls are judged by real paths, so a glob also gets the form in which its literal start is resolved. One that
 * loosens does not follow links inside the project: a `build` that links to home must not make home disposable.
 */
function anchorGlob(written: string, anchor: Anchor, loosens: boolean): string[] {
  const glob = toPortable(written, anchor.environment.platform).replace(/\/$/, '/**');
  if (/^\*\*(\/|$)/.test(glob)) return [glob];
  const names = glob.split('/');
  const firstWild = names.findIndex((name) => /[*?[{]/.test(name));
  const wild = firstWild < 0 ? [] : names.splice(firstWild);
  const start = absolute(unescape(names.map((name) => `${name}/`).join('')), anchor);
  const staysPut = loosens && !rootOf(glob) && !glob.startsWith('~');
  const real = staysPut ? start : followLinks(start, anchor.environment);
  // A path without a wildcard may be a folder, or become one.
  const endings = wild.length > 0 ? [wild.join('/')] : ['', '**'];
  return [...new Set([start, real])]
    .map((path) => escape(path, { magicalBraces: true }))
    .flatMap((path) => endings.map((ending) => (ending ? join(path, ending) : path)));
}

function anchorSensitive(pattern: string, anchor: Anchor): string[] {
  if (!pattern.startsWith('!')) return anchorGlob(pattern, anchor, false);
  return anchorGlob(pattern.slice(1), anchor, true).map((glob) => `!${glob}`);
}

function anchorRule(rule: CustomRule, anchor: Anchor): CustomRule[] {
  if (rule.path === undefined) return [rule];
  return anchorGlob(rule.path, anchor, rule.decision === 'allow').map((path) => ({ ...rule, path }));
}

/** As the URL standard spells it. */
function normalHost(host: string): string {
  const wildcard = host.startsWith('*.') ? '*.' : '';
  const name = host.slice(wildcard.length).replace(/\.$/, '');
  return wildcard + (domainToASCII(name) || name);
}

function anchorValue({ key, value }: Setting, anchor: Anchor): unknown[] {
  switch (key) {
    case 'rules.pathWhitelist.paths':
    case 'rules.pathWhitelist.readOnly':
      return [anchorFolder(value as string, anchor)];
    case 'rules.sensitiveFiles.patterns':
      return anchorSensitive(value as string, anchor);
    case 'rules.writeProtection.disposable':
      return anchorGlob(value as string, anchor, true);
    case 'rules.network.allowedHosts':
      return [normalHost(value as string)];
    case 'customRules':
      return anchorRule(value as CustomRule, anchor);
    default:
      return [value];
  }
}

/** Settings in the form that rules compare with: absolute paths and globs, and normal host names. */
export function anchorSettings(settings: readonly Setting[], anchor: Anchor): Setting[] {
  return settings.flatMap((setting) => anchorValue(setting, anchor).map((value) => ({ ...setting, value })));
}
