import { type Language, languageOf, type Localized } from '../common/localized';
import { visible } from '../common/visible';

export const language: Language = languageOf(process.env.LC_ALL || process.env.LC_MESSAGES || process.env.LANG);

export function say(text: Localized, prefix = ''): void {
  console.log(visible(prefix + text[language]));
}
