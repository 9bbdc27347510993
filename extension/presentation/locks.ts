// What a managed policy keeps the human from loosening.
import { isLooserLevel, LEVELS, type Level } from '../common/decision';
import type { Localized } from '../common/localized';
import { oneLine } from '../common/visible';
import type { PolicyView } from '../guard/snapshot';

/** Says which file locks a key of the policy. Undefined if none does. */
export function lockNote({ locks }: PolicyView, key: string): Localized | undefined {
  const file = locks.find((lock) => lock.key === key)?.file;
  return file === undefined ? undefined : { en: `Locked by ${oneLine(file)}`, zh: `已被 ${oneLine(file)} 锁定` };
}

export function isLevelLocked({ locks }: PolicyView, level: Level): boolean {
  const loosest = LEVELS.find((each) => locks.some(({ key, value }) => key === 'securityLevel' && value === each));
  return loosest !== undefined && isLooserLevel(level, loosest);
}

/** The sentences for the level and the pause, whose buttons have no room for a note. */
export function lockSentences({ locks }: PolicyView): Localized[] {
  return locks.flatMap(({ key, file: path }) => {
    const file = oneLine(path);
    if (key === 'securityLevel')
      return { en: `Looser levels are locked by ${file}.`, zh: `更宽松的级别已被 ${file} 锁定。` };
    return key === 'allowPause' ? { en: `Pausing is forbidden by ${file}.`, zh: `${file} 禁止暂停。` } : [];
  });
}
