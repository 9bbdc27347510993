// A card as plain text, for a chat question, a modal or a notification.
import type { Language } from '../common/localized';
import { baseName } from '../common/paths';
import { oneLine } from '../common/visible';
import { listNames } from '../stakes/summary';
import { abridge, type Margin } from './abridge';
import type { AnswerChoice } from './answers';
import type { CardView, Field, FileLine, Listing, StakeView } from './card-view';
import { moreText, truncate } from './format';
import { plainText } from './plain-text';

const MOST_LINES = 5;
const MOST_NAMES = 12;
const MOST_NAMES_IN_TOAST = 3;
const LONGEST_VALUE = 300;
/** VS Code cuts a notification off here. */
const TOAST_LENGTH = 1000;

/** The chat has no panel to turn to, so it shows the whole source and every argument. */
export function chatText(card: CardView, language: Language): string {
  return paragraphs([
    card.headline,
    card.source.map(({ text }) => text).join(''),
    ...details({ ...card, needsArguments: true }, language),
    [card.tool, ...card.rules].join(' · '),
  ]);
}

/** What stands below the headline. */
export function modalDetail(card: CardView, language: Language): string {
  const source = sourceText(card, { characters: 160, lines: 2 });
  return paragraphs([
    { en: `Chat: ${card.chat}`, zh: `对话：${card.chat}` }[language],
    source.split('\n').length > 2 * MOST_LINES ? oneLine(source) : source,
    ...details(card, language),
    meanings(card.answers, 'name', language).join('\n'),
    [card.tool, ...card.rules, baseName(card.workspace)].join(' · '),
  ]);
}

/** `isWhole` is false if the text does not tell all that an answer would allow. */
export function toastText(card: CardView, language: Language): { text: string; isWhole: boolean } {
  const { chat, headline, otherRisks, tool } = card;
  const source = sourceText(card, { characters: 60, lines: 1 });
  const line = (parts: string[]): string => plainText(`${chat}: ${[headline, ...parts].join(' · ')}`);
  const text = line([
    ...otherRisks.items,
    // VS Code hides the oldest notification when they get too tall, so nothing is said twice.
    ...card.stakes.map((stake) =>
      stake.names.items.every((name) => headline.endsWith(` ${name}`))
        ? stake.sentence
        : stakeText(stake, MOST_NAMES_IN_TOAST, language),
    ),
    ...card.chains.map(({ steps }) => chainText(steps)),
    ...card.facts.map(fieldText),
    source ? `${tool}: ${source}` : tool,
    ...argumentLines(card),
    ...meanings(
      card.answers.filter(({ kind, name, briefName }) => kind === 'always' || briefName !== name),
      'briefName',
      language,
    ),
  ]);
  if (text.length <= TOAST_LENGTH && otherRisks.more === 0) return { text, isWhole: true };
  const rest = otherRisks.items.length + otherRisks.more;
  const gravest = card.stakes.slice(0, 1).map(({ sentence }) => sentence);
  return { text: line([...(rest > 0 ? [moreText(rest)[language]] : []), ...gravest, tool]), isWhole: false };
}

/** A button has no room to say what it allows. */
function meanings(answers: AnswerChoice[], shown: 'name' | 'briefName', language: Language): string[] {
  return answers.flatMap(({ [shown]: name, meaning }) =>
    meaning ? { en: `“${name}” ${meaning}`, zh: `“${name}”${meaning}` }[language] : [],
  );
}

function details(card: CardView, language: Language): string[] {
  const { otherRisks, chains, stakes, facts, files } = card;
  return [
    chains.map(({ steps }) => chainText(steps)).join('\n'),
    bulleted({ items: argumentLines(card), more: 0 }, language),
    bulleted(otherRisks, language),
    facts.map(fieldText).join('\n'),
    bulleted({ ...files, items: files.items.map(fileText) }, language),
    stakes.map((stake) => stakeText(stake, MOST_NAMES, language)).join('\n'),
  ];
}

function paragraphs(texts: string[]): string {
  return texts.filter(Boolean).join('\n\n');
}

function bulleted({ items, more }: Listing<string>, language: Language): string {
  const hidden = more + Math.max(0, items.length - MOST_LINES);
  const shown = [...items.slice(0, MOST_LINES), ...(hidden > 0 ? [moreText(hidden)[language]] : [])];
  return shown.map((line) => `• ${line}`).join('\n');
}

function sourceText({ source }: CardView, margin: Margin): string {
  return abridge(source, margin)
    .map(({ text }) => text)
    .join('')
    .replace(/\s{16,}/g, ' … ');
}

function argumentLines({ needsArguments, args }: CardView): string[] {
  return needsArguments
    ? args.map(({ name, value }) => fieldText({ name, value: truncate(value, LONGEST_VALUE) }))
    : [];
}

function chainText(steps: string[]): string {
  return steps.join(' → ');
}

function stakeText({ sentence, names }: StakeView, most: number, language: Language): string {
  if (names.items.length === 0) return sentence;
  return sentence + { en: ': ', zh: '：' }[language] + listNames(names.items, most, names.more)[language];
}

function fieldText({ name, value }: Field): string {
  return oneLine(`${name}: ${value}`);
}

function fileText({ operation, path, extent }: FileLine): string {
  return `${operation} ${path}${extent ? ` (${extent})` : ''}`;
}
