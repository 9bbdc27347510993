import type { SourceLanguage } from '../core/trace';

const LANGUAGES: [RegExp, SourceLanguage][] = [
  [/\b(python|pypy|uv)/, 'python'],
  [/\b(node|deno|bun|tsx)\b/, 'javascript'],
  [/\b(pwsh|powershell)\b/, 'powershell'],
  [/\bperl/, 'perl'],
  [/\bruby/, 'ruby'],
  [/\bphp/, 'php'],
  [/\b(ba|da|z|k|a)?sh\b/, 'bash'],
];

/** Undefined if the text does not start with `#!`. */
export function languageOfShebang(text: string): SourceLanguage | undefined {
  const shebang = /^#!.*/.exec(text)?.[0];
  return shebang === undefined ? undefined : (LANGUAGES.find(([pattern]) => pattern.test(shebang))?.[1] ?? 'other');
}
