import * as vscode from 'vscode';
import { type Language, type Localized, languageOf } from '../common/localized';

export const language: Language = languageOf(vscode.env.language);

export function localize(text: Localized): string {
  return text[language];
}
