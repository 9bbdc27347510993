import fs from 'node:fs';
import { posix } from 'node:path';
import { domainToASCII } from 'node:url';
import { escape, unescape } from 'minimatch';
import type { Environment } from '../common/environment';
import { baseName, expandTilde, isWithin, join, resolveText, rootOf, toPortable } from '../common/paths';
import { READ_ONLY } from './loosening';
import type { CustomRule } from './policy';
import type { Setting } from './settings';

export const HOME_VARIABLE = /^(\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE)(?=[/\\]|$)/i;

/** After a folder, `/*` and `/**` add nothing. */
export const ALL_BELOW = /([/\\]\*\*?){1,2}$/;

/** Such as `*.db`. */
export const NAME_PATTERN = /^\*(?!\*$)[^/\\]*$/;

/** Where a layer's relative paths start, and whose home `~` is. */
export interface Anchor {
  folder: string;
  environment: Environment;
  /** The layer holds for every project, so nobody has seen where the links of this one lead. */
  isGeneral?: boolean;
}

/** The real path, as far as the path exists and may be looked at. */
function followLinks(path: string, { platform, home }: Environment): string {
  // From the top, so that a long path that does not exist costs no more than a short one. Home is a real path.
  let end = path.indexOf('/', path.startsWith(`${home}/`) ? home.length + 1 : 1);
  let existing = '';
  while (existing !== path && fs.existsSync(end < 0 ? path : path.slice(0, end + 1))) {
    existing = end < 0 ? path : path.slice(0, end + 1);
    end = path.indexOf('/', end + 1);
  }
  try {
    return existing
      ? resolveText(toPortable(fs.realpathSync.native(existing), platform), `./${path.slice(existing.length)}`)
      : path;
  } catch {
    return path;
  }
}

/** One spelling for home and for separators, so that a file written on Windows means the same elsewhere. */
function portable(written: string, { environment }: Anchor): string {
  const path = toPortable(written.replace(HOME_VARIABLE, '~'), environment.platform);
  return path.includes('\\') ? path.replace(/\\(?=[\p{L}\d_.]|\*\*|$)/gu, '/') : path;
}

function isRelative(path: string): boolean {
  return !rootOf(path) && !path.startsWith('~');
}

function absolute(path: string, { folder, environment }: Anchor): string {
  return resolveText(folder, expandTilde(path, environment.home));
}

function folderAsWritten(written: string, anchor: Anchor): string {
  return absolute(portable(written, anchor).replace(ALL_BELOW, '/'), anchor);
}

function anchorFolder(written: string, anchor: Anchor): string {
  const path = folderAsWritten(written, anchor);
  const staysPut =
    anchor.isGeneral &&
    isRelative(portable(written, anchor)) &&
    isWithin(path, anchor.folder, anchor.environment.platform);
  return staysPut ? path : followLinks(path, anchor.environment);
}

/** A glob that ends in such a name also covers what is in it. `.env` is also a name for a virtual environment. */
function mayBeFolder(name: string): boolean {
  return /^\.?[^*?[\]{}.]+$/.test(name) && name !== '.env';
}

/**
 * Calls are judged by real paths, so a glob also gets the form in which its literal start is resolved. One that
 * loosens does not follow links inside the project: a `build` that links to home must not make home disposable.
 */
function anchorGlob(written: string, anchor: Anchor, loosens: boolean): string[] {
  const glob = portable(written, anchor).replace(/\/$/, '/**');
  const names = glob.split('/');
  const firstWild = names.findIndex((name) => /[*?[{]/.test(name));
  const wild = firstWild < 0 ? [] : names.splice(firstWild);
  const ending = wild.join('/');
  const endings = wild.length === 0 || mayBeFolder(baseName(ending)) ? [ending, [...wild, '**'].join('/')] : [ending];
  if (/^\*\*(\/|$)/.test(glob)) return endings;
  const start = absolute(unescape(names.map((name) => `${name}/`).join('')), anchor);
  const staysPut = loosens && (isRelative(glob) || isWithin(start, anchor.folder, anchor.environment.platform));
  const real = staysPut ? start : followLinks(start, anchor.environment);
  return [...new Set([start, real])]
    .map((path) => escape(path, { magicalBraces: true }))
    .flatMap((path) => endings.map((ending) => (ending ? join(path, ending) : path)));
}

/** As in .gitignore, a name without a folder is meant at any depth. */
function isBareName(pattern: string, anchor: Anchor): boolean {
  return /^(?!(~|\.\.?|\*\*)\/?$)[^/]+\/?$/.test(portable(pattern, anchor));
}

function anchorSensitive(pattern: string, anchor: Anchor): string[] {
  if (pattern.startsWith('!')) return anchorGlob(pattern.slice(1), anchor, true).map((glob) => `!${glob}`);
  return (isBareName(pattern, anchor) ? [pattern, `./**/${pattern}`] : [pattern]).flatMap((glob) =>
    anchorGlob(glob, anchor, false),
  );
}

function anchorRule(rule: CustomRule, anchor: Anchor): CustomRule[] {
  if (rule.path === undefined) return [rule];
  const loosens = rule.decision === 'allow';
  const glob = !loosens && NAME_PATTERN.test(rule.path) ? `./**/${rule.path}` : rule.path;
  return anchorGlob(glob, anchor, loosens).map((path) => ({ ...rule, path }));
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
export function anchorSettings(settings: readonly Setting[], given: Anchor): Setting[] {
  const anchor = { ...given, folder: followLinks(given.folder, given.environment) };
  return settings.flatMap((setting) => anchorValue(setting, anchor).map((value) => ({ ...setting, value })));
}

/** Where those folders of the whitelist lead that are reached through a link. */
export function linkedFolders(settings: readonly Setting[], anchor: Anchor): string[] {
  return settings.flatMap(({ path, value }) => {
    if (path[1] !== 'pathWhitelist' || typeof value !== 'string') return [];
    const written = folderAsWritten(value, anchor);
    const real = followLinks(written, anchor.environment);
    return real === written ? [] : real;
  });
}

/** Whether a setting makes a folder read-only that lies in `folder`, where it could otherwise be changed. */
export function isReadOnlyInside({ key, value }: Setting, anchor: Anchor, folder = anchor.folder): boolean {
  return key === READ_ONLY && isWithin(anchorFolder(value as string, anchor), folder, anchor.environment.platform);
}

/** The setting as it must be written to mean the same when relative paths start at the workspace. */
export function rebased(setting: Setting, anchor: Anchor, workspace: string): Setting {
  if (anchor.folder === workspace) return setting;
  const move = (written: string, isAtAnyDepth = false): string => {
    const path = portable(written, anchor);
    if (!isRelative(path) || /^\*\*(\/|$)/.test(path)) return written;
    // Both get the same root, so that a drive letter does not make them relative to the current folder.
    const relative = posix.relative(`/${workspace}`, posix.join('/', anchor.folder, isAtAnyDepth ? '**' : '', path));
    return `${/^\.\.(\/|$)/.test(relative) ? '' : './'}${relative}${relative && path.endsWith('/') ? '/' : ''}`;
  };
  const { key, value } = setting;
  if (key === 'customRules') {
    const rule = value as CustomRule;
    if (rule.path === undefined) return setting;
    const path = move(rule.path, rule.decision !== 'allow' && NAME_PATTERN.test(rule.path));
    return { ...setting, value: { ...rule, path } };
  }
  if (typeof value !== 'string') return setting;
  if (key === 'rules.sensitiveFiles.patterns')
    return {
      ...setting,
      value: value[0] === '!' ? `!${move(value.slice(1))}` : move(value, isBareName(value, anchor)),
    };
  const holdsPaths = key.startsWith('rules.pathWhitelist.') || key === 'rules.writeProtection.disposable';
  return holdsPaths ? { ...setting, value: move(value) } : setting;
}
