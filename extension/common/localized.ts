export type Language = 'en' | 'zh';

/** A text for people, in English and Simplified Chinese. The model is always told the English one. */
export type Localized = Readonly<Record<Language, string>>;

/** The language for a locale such as `zh-cn` or `en_US.UTF-8`. */
export function languageOf(locale: string | undefined): Language {
  return locale?.toLowerCase().startsWith('zh') ? 'zh' : 'en';
}
