// What tightens a session rests on disk, so that it survives a restart of the agent. An agent's program can write
// there too, so whatever is read back is used only as far as it tightens.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { isLooserLevel } from '../../common/decision';
import { levelOf } from '../../policy/in-force';
import type { Session } from './session';
import { changesOf, type SettingChange, settingsFrom } from './settings';
import type { SessionSettings } from './state';
import { settingsSchema } from './state-schema';

export function saveTightening(session: Session): void {
  const file = savedFileOf(session, '.json');
  const changes = changesOf(session.state.settings).filter((change) => tightens(change, session));
  if (changes.length > 0) {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(file, JSON.stringify({ version: 1, ...settingsFrom(changes) }), { mode: 0o600 });
  } else if (fs.existsSync(file)) fs.rmSync(file);
}

export function loadTightening(session: Session): SettingChange[] {
  const file = savedFileOf(session, '.json');
  if (!fs.existsSync(file)) return [];
  let settings: SessionSettings;
  try {
    settings = settingsSchema.parse(JSON.parse(fs.readFileSync(file, 'utf8').trim()));
  } catch {
    // The file exists only for a session that was tightened.
    session.options.log('warning', `${file} cannot be read, so its session starts at the strict level.`);
    settings = { level: 'strict' };
  }
  return changesOf(settings).filter((change) => tightens(change, session));
}

export function tightens(change: SettingChange, session: Session): boolean {
  const base = session.basePolicy();
  if (change.setting === 'level') return isLooserLevel(levelOf(base), change.level);
  if (change.setting === 'rule') return change.enabled && Object.hasOwn(base.policy.rules, change.rule);
  return !change.listed && !session.wouldBeScratch(change.path);
}

export function savedFileOf({ client, state, options }: Session, extension: string): string {
  const name = createHash('sha256').update(`${client.agent.id}:${state.id}`).digest('hex').slice(0, 32);
  return path.join(options.environment.guardHome, 'sessions', name + extension);
}
