import { oneLine } from '../common/visible';

const ZERO_WIDTH_SPACE = '\u200b';

/** For notifications, which make a live link of `[label](command:…)`, and quick picks, which hide `$(name)`. */
export function plainText(text: string): string {
  return oneLine(text).replace(/[\]$](?=\()/g, `$&${ZERO_WIDTH_SPACE}`);
}
