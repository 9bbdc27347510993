import { createHash } from 'node:crypto';
import { onlyTightens, READ_ONLY, waitsForTrust } from './loosening';
import { describeSetting, type Setting } from './settings';

/** A project file as the human is asked to trust it. */
interface Trustable {
  /** Its text, and after a NUL each place that a link among its whitelisted folders leads to. */
  content: string;
  settings: readonly Setting[];
}

function digestOf(text: string): string {
  return `sha256:${createHash('sha256').update(text).digest('hex')}`;
}

function canLoosen(setting: Setting): boolean {
  const isOwnFolder = setting.key === READ_ONLY && !/^([/\\~$%]|\w:)|\.\./.test(setting.value as string);
  return waitsForTrust(setting) || !(onlyTightens(setting) || isOwnFolder);
}

/** What trust.json keeps. It stays the same through any edit that leaves what can loosen as it was. */
export function fingerprintOf({ content, settings }: Trustable): string {
  const [, ...links] = content.split('\0');
  const lines = [...settings.filter(canLoosen).map(describeSetting), ...links];
  return `loosening-${digestOf(JSON.stringify([...new Set(lines)].sort()))}`;
}

/** Version 0.1 kept a digest of the whole content. Such a record holds for exactly that content. */
export function isWholeContentRecord(record: string | undefined, { content }: Trustable): boolean {
  return record?.startsWith('sha256:') === true && record === digestOf(content);
}

export function isTrusted(record: string | undefined, file: Trustable): boolean {
  return record !== undefined && (record === fingerprintOf(file) || isWholeContentRecord(record, file));
}
