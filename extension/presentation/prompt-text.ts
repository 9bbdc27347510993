// A card as the text of a modal or a notification.
import type { Language, Localized } from '../common/localized';
import { baseName } from '../common/paths';
import { oneLine, visible } from '../common/visible';
import type { Card, CardFile } from '../guard/approvals/card';
import { type Context, excerpt } from './excerpt';
import { extentText, fileText, pathText, shortId, shortened } from './format';
import { OPERATION_NAMES, ruleName } from './names';
import { plainText } from './plain-text';

const MOST_LINES = 5;

/** A file tool's source says no more than the file's name, unless it is spelled another way. */
export function isJustAPath({ source, files, workspace }: Card): boolean {
  const text = source.map((part) => part.text).join('');
  return text === '' || files.some(({ path }) => text === path || text === pathText(path, workspace));
}

function sourceText(card: Card, context: Context): string {
  if (isJustAPath(card)) return '';
  return excerpt(card.source, context)
    .map(({ text }) => text)
    .join('')
    .replace(/\s{16,}/g, ' … ');
}

export function more(count: number): Localized {
  return { en: `and ${count} more`, zh: `另有 ${count} 项` };
}

function bulleted(lines: string[], leftOut: number, language: Language): string {
  const hidden = leftOut + Math.max(0, lines.length - MOST_LINES);
  const shown = [...lines.slice(0, MOST_LINES), ...(hidden > 0 ? [more(hidden)[language]] : [])];
  return shown.map((line) => `• ${oneLine(line)}`).join('\n');
}

function fileLine(file: CardFile, workspace: string, language: Language): string {
  const extent = extentText(file)?.[language];
  return `${OPERATION_NAMES[file.operation][language]} ${fileText(file, workspace)}${extent ? ` (${extent})` : ''}`;
}

/** Whether the card cannot be decided without its other arguments. */
export function needsArguments({ kind, source, args }: Card): boolean {
  return args.length > 0 && (kind === 'escalation' || source.length === 0);
}

function argumentLines(card: Card): string[] {
  return needsArguments(card) ? card.args.map(({ name, value }) => `${name}: ${shortened(value, 300)}`) : [];
}

function sandboxLine({ sandbox }: Card, language: Language): string | undefined {
  const lead = { en: 'Asks for wider sandbox rights: ', zh: '请求更大的沙箱权限：' };
  return sandbox && lead[language] + oneLine(sandbox.permissions);
}

export function headline(card: Card, language: Language): string {
  return oneLine(card.risks[0]?.summary[language] ?? card.tool);
}

/** The tool, the rules that ask, and the session. */
export function origin({ kind, tool, risks, workspace, sessionId }: Card, language: Language): string[] {
  const sandbox = { en: 'Harness sandbox', zh: 'Harness 沙箱' };
  const rules = new Set(risks.map(({ rule }) => (kind === 'escalation' ? sandbox : ruleName(rule))[language]));
  const session = { en: 'session', zh: '会话' }[language];
  return [tool, ...rules, baseName(workspace), `${session} ${shortId(sessionId)}`].map(oneLine);
}

export function modalDetail(card: Card, uncommitted: readonly string[], language: Language): string {
  const { workspace, risks } = card;
  const lost = { en: 'Uncommitted: ', zh: '未提交：' }[language];
  const source = visible(sourceText(card, { characters: 160, lines: 2 }));
  const otherRisks = risks.slice(1).map(({ summary }) => summary[language]);
  const files = card.files.map((file) => fileLine(file, workspace, language));
  const paragraphs = [
    source.split('\n').length > 2 * MOST_LINES ? oneLine(source) : source,
    bulleted(argumentLines(card), 0, language),
    bulleted(otherRisks, card.moreRisks, language),
    sandboxLine(card, language),
    bulleted(files, card.moreFiles, language),
    bulleted(
      uncommitted.map((path) => lost + pathText(path, workspace)),
      0,
      language,
    ),
    origin(card, language).join(' · '),
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

/** VS Code cuts a notification off here. */
const TOAST_LENGTH = 1000;

/** `isWhole` is false if the text does not tell all that an answer would allow. */
export function toastText(card: Card, language: Language): { text: string; isWhole: boolean } {
  const risks = card.risks.map(({ summary }) => summary[language]);
  const source = sourceText(card, { characters: 60, lines: 1 });
  // A notification's buttons have no room for the scope.
  const scope = card.scope && { en: `“For session” allows ${card.scope.en}`, zh: `“本会话内允许”包括${card.scope.zh}` };
  const parts = [
    ...risks,
    sandboxLine(card, language),
    source ? `${card.tool}: ${source}` : card.tool,
    ...argumentLines(card),
    scope?.[language],
  ];
  const text = plainText(parts.filter(Boolean).join(' · '));
  if (text.length <= TOAST_LENGTH && card.moreRisks === 0) return { text, isWhole: true };
  const rest = risks.length + card.moreRisks - 1;
  const summary = [headline(card, language), ...(rest > 0 ? [more(rest)[language]] : []), card.tool];
  return { text: plainText(summary.join(' · ')), isWhole: false };
}
