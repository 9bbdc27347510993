import { type Localized, languageOf } from '../extension/common/localized';
import type { Intent } from '../extension/presentation/intent';

declare function acquireVsCodeApi(): { postMessage(message: unknown): void };

const api = acquireVsCodeApi();
const locale = document.documentElement.lang;
const language = languageOf(locale);

export function send(intent: Intent): void {
  api.postMessage(intent);
}

export function run(command: Extract<Intent, { type: 'command' }>['command']): void {
  send({ type: 'command', command });
}

export function localize(text: Localized): string {
  return text[language];
}

const timeFormat = new Intl.DateTimeFormat(locale, { timeStyle: 'medium', hourCycle: 'h23' });

export function timeText(time: number | string): string {
  return timeFormat.format(new Date(time));
}
