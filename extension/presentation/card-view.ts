// What a prompt says about a call. The chat, the modal, the notification and the panel only lay it out.
import type { Language, Localized } from '../common/localized';
import { oneLine, visible } from '../common/visible';
import type { Card, CardFile, SourcePart } from '../guard/approvals/card';
import { type AnswerChoice, answersOf, timedQuestion } from './answers';
import { type ChatNamer, chatOf } from './chat-names';
import { extentText, fileText, pathText } from './format';
import { OPERATION_NAMES } from './names';
import { ruleName } from './rule-names';

/** Every text is in one language, with control characters spelled out. Only `source` and `args` have line breaks. */
export interface CardView extends Pick<Card, 'id' | 'kind' | 'urgent' | 'expiresAt' | 'onTimeout'> {
  /** The chat that made the call, with its agent. */
  chat: string;
  /** The first risk. */
  headline: string;
  otherRisks: Listing<string>;
  /** The command or code. Empty if the files or the chains show it already. */
  source: SourcePart[];
  /** How the call reaches the responsible line of a project's script: the command, each file and line, the line's text. */
  chains: { steps: string[] }[];
  /** What would be lost, the gravest kind first. */
  stakes: StakeView[];
  /** What else the human must know to answer, such as the sandbox rights that the call asks for. */
  facts: Field[];
  files: Listing<FileLine>;
  args: Field[];
  /** The call cannot be understood without `args`. */
  needsArguments: boolean;
  tool: string;
  /** The names of the rules that ask. */
  rules: string[];
  workspace: string;
  hasDiff: boolean;
  answers: AnswerChoice[];
  timedQuestion: string | undefined;
}

export interface Listing<Item> {
  items: Item[];
  /** How many more there are. */
  more: number;
}

export interface Field {
  name: string;
  value: string;
}

export interface StakeView {
  /** Nothing could bring it back. */
  isLoss: boolean;
  sentence: string;
  names: Listing<string>;
}

export interface FileLine {
  operation: string;
  path: string;
  isFolder: boolean;
  /** Its size, or how many files it holds. */
  extent: string | undefined;
}

export function cardView(card: Card, nameOf: ChatNamer, language: Language): CardView {
  const { id, kind, urgent, expiresAt, onTimeout, workspace } = card;
  const [headline = oneLine(card.tool), ...otherRisks] = card.risks.map(({ summary }) => oneLine(summary[language]));
  return {
    id,
    kind,
    urgent,
    expiresAt,
    onTimeout,
    chat: nameOf(chatOf(card)),
    headline,
    otherRisks: { items: otherRisks, more: card.moreRisks },
    source: isShownElsewhere(card) ? [] : card.source.map((part) => ({ ...part, text: visible(part.text) })),
    chains: (card.chains ?? []).map(({ steps }) => ({ steps: steps.map(oneLine) })),
    stakes: card.stakes.map(({ kind, sentence, names, more }) => ({
      isLoss: kind === 'work' || kind === 'commits',
      sentence: sentence[language],
      names: { items: names.map(oneLine), more },
    })),
    facts: factsOf(card, language),
    files: { items: card.files.map((file) => fileLine(file, workspace, language)), more: card.moreFiles },
    args: card.args.map(({ name, value }) => ({ name: oneLine(name), value: visible(value) })),
    needsArguments: card.args.length > 0 && (kind === 'escalation' || card.source.length === 0),
    tool: oneLine(card.tool),
    rules: rulesOf(card, language),
    workspace: oneLine(workspace),
    hasDiff: card.diffPath !== undefined,
    answers: answersOf(card, language),
    timedQuestion: timedQuestion(card, language),
  };
}

/** The source says nothing new if it is only a listed file's name, or the first step of a chain. */
function isShownElsewhere({ source, files, chains = [], workspace }: Card): boolean {
  const text = source.map((part) => part.text).join('');
  const paths = files.flatMap(({ path }) => [path, pathText(path, workspace)]);
  return ['', ...paths, ...chains.map(({ steps }) => steps[0])].includes(text);
}

function factsOf({ sandbox, lockedBy }: Card, language: Language): Field[] {
  const rights = sandbox && sandbox.permissions + (sandbox.justification && ` (${sandbox.justification})`);
  const facts: [Localized, string | undefined][] = [
    [{ en: 'Asks for wider sandbox rights', zh: '请求更大的沙箱权限' }, rights],
    [{ en: 'Asked every time, as the managed policy requires', zh: '按托管策略的要求，每次都会询问' }, lockedBy],
  ];
  return facts.flatMap(([name, value]) => (value ? { name: name[language], value: oneLine(value) } : []));
}

function fileLine(file: CardFile, workspace: string, language: Language): FileLine {
  return {
    operation: OPERATION_NAMES[file.operation][language],
    path: oneLine(fileText(file, workspace)),
    isFolder: file.type === 'directory',
    extent: extentText(file)?.[language],
  };
}

function rulesOf({ kind, risks }: Card, language: Language): string[] {
  if (kind === 'escalation') return [{ en: "The agent's sandbox", zh: '智能体的沙箱' }[language]];
  return [...new Set(risks.map(({ rule }) => ruleName(rule)[language]))];
}
