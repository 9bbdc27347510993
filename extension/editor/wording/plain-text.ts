import { visible } from '../../common/visible';

const ZERO_WIDTH_SPACE = '\u200b';

export function oneLine(text: string): string {
  return visible(text).replaceAll('\n', ' ⏎ ');
}

/** For notifications, which make a live link of `[label](command:…)`, and quick picks, which hide `$(name)`. */
export function plainText(text: string): string {
  return oneLine(text).replace(/[\]$](?=\()/g, `$&${ZERO_WIDTH_SPACE}`);
}
