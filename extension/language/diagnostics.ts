import {
  type CodeAction,
  CodeActionKind,
  type Diagnostic,
  DiagnosticSeverity,
  type Range,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { AGENTS } from '../agents/profiles';
import { type Environment, realPath } from '../common/environment';
import type { Language, Localized } from '../common/localized';
import { baseName, isWithin, join, parentOf } from '../common/paths';
import { visible } from '../common/visible';
import { clipValue, type Diagnostic as PolicyDiagnostic, type Span } from '../policy/issue';
import { isLocked, lockMessage } from '../policy/floor';
import { PROJECT_FILE } from '../policy/locations';
import type { ParsedPolicy } from '../policy/parse';
import { describeSetting, isListEntry } from '../policy/settings';
import type { PolicyStore } from '../policy/store';
import { reviewPolicy } from '../explain/policy-review';

export interface Surroundings {
  environment: Environment;
  language: Language;
  store: PolicyStore;
  /** The real paths of the window's folders. */
  folders: readonly string[];
}

/** A diagnostic's `data` is its quick fix, if it has one. */
type QuickFix = Pick<CodeAction, 'title' | 'edit' | 'command'>;

const WAITS_FOR_TRUST: Localized = {
  en: "This line waits for your trust. Until then it can only make an exception to this file's own rules.",
  zh: '此行正在等待你的信任。在此之前，它只能对本文件自己的规则构成例外。',
};

export function rangeOf(document: TextDocument, [start, end]: Span): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

function replacement(
  document: TextDocument,
  { span, text }: NonNullable<PolicyDiagnostic['fix']>,
  language: Language,
): QuickFix {
  const shown = visible(clipValue(text.trim()));
  const title = shown
    ? { en: `Change to ${shown}`, zh: `改为 ${shown}` }
    : { en: 'Indent with spaces', zh: '改用空格缩进' };
  return {
    title: title[language],
    edit: { changes: { [document.uri]: [{ range: rangeOf(document, span), newText: text }] } },
  };
}

function toDiagnostic(
  document: TextDocument,
  { severity, span, message, fix }: PolicyDiagnostic,
  language: Language,
): Diagnostic {
  return {
    source: 'Tool Guard',
    severity: severity === 'warning' ? DiagnosticSeverity.Warning : DiagnosticSeverity.Error,
    range: rangeOf(document, span),
    message: visible(message[language]),
    data: fix && replacement(document, fix, language),
  };
}

/** Warnings for the values that what the human set in the panel hides. */
function maskedValues(
  document: TextDocument,
  file: string,
  parsed: ParsedPolicy,
  surroundings: Surroundings,
): Diagnostic[] {
  const { environment, language, store, folders } = surroundings;
  const project = baseName(file) === PROJECT_FILE ? realPath(parentOf(file)) : undefined;
  const workspaces = project
    ? [project, ...folders.filter((folder) => isWithin(folder, project, environment.platform))]
    : folders;
  const overrides = workspaces
    .flatMap((workspace) => store.explain({ workspace, environment }).settings)
    .filter((setting) => setting.layer === 'override' && !isListEntry(setting));
  const distinct = new Map(overrides.map((override) => [`${override.key} ${override.source}`, override]));
  return [...distinct.values()].flatMap(({ key, value, source }) => {
    const setting = parsed.settings.find((own) => own.key === key && own.value !== value);
    if (!setting) return [];
    const message = {
      en: `Masked: the panel has set this to ${JSON.stringify(value)} for ${source}.`,
      zh: `已被覆盖：面板中已针对 ${source} 将其设为 ${JSON.stringify(value)}。`,
    };
    const title = { en: "Reset the panel's setting", zh: '重置面板中的设置' }[language];
    const reset: QuickFix = {
      title,
      command: { title, command: 'toolGuard.resetOverrides', arguments: [source, key] },
    };
    const located = parsed.locate({ severity: 'warning', path: setting.path, message });
    return { ...toDiagnostic(document, located, language), data: reset };
  });
}

/** Marks the lines that the managed policy overrules, and those of a saved project file that wait for trust. */
function linesNotInForce(
  document: TextDocument,
  file: string,
  parsed: ParsedPolicy,
  surroundings: Surroundings,
): Diagnostic[] {
  const { environment, language, store } = surroundings;
  const folder = realPath(parentOf(file));
  const { floor, awaitingTrust = [] } = store.resolve({ workspace: folder, environment });
  const waiting = new Set(
    awaitingTrust.filter((it) => it.file === join(folder, baseName(file))).map(({ text }) => text),
  );
  return parsed.settings.flatMap((setting): Diagnostic | Diagnostic[] => {
    const mark = (message: Localized): Diagnostic =>
      toDiagnostic(document, parsed.locate({ severity: 'warning', path: setting.path, message }), language);
    if (floor && isLocked(setting, floor, { folder, environment })) {
      const { en, zh } = lockMessage(setting.key, floor.file);
      return mark({ en: `This line is ignored. ${en}`, zh: `此行已被忽略。${zh}` });
    }
    if (!waiting.has(describeSetting(setting))) return [];
    const title = { en: 'Review and trust this file', zh: '审阅并信任此文件' }[language];
    const review: QuickFix = {
      title,
      command: { title, command: 'toolGuard.trustProjectPolicy', arguments: [folder] },
    };
    return { ...mark(WAITS_FOR_TRUST), severity: DiagnosticSeverity.Information, data: review };
  });
}

/** `file` is the document's portable path. */
export async function diagnose(
  document: TextDocument,
  file: string,
  surroundings: Surroundings,
): Promise<Diagnostic[]> {
  const review = reviewPolicy(document.getText(), file, surroundings.environment, AGENTS);
  const failures = (await review.test()).flatMap(({ failure }) => failure ?? []);
  const own = [...review.diagnostics, ...failures].map((found) => toDiagnostic(document, found, surroundings.language));
  return [
    ...own,
    ...[maskedValues, linesNotInForce].flatMap((find) => find(document, file, review.parsed, surroundings)),
  ];
}

export function quickFixes(diagnostics: readonly Diagnostic[]): CodeAction[] {
  return diagnostics
    .filter(({ source, data }) => source === 'Tool Guard' && data)
    .map((diagnostic) => ({
      ...(diagnostic.data as QuickFix),
      kind: CodeActionKind.QuickFix,
      diagnostics: [diagnostic],
    }));
}
