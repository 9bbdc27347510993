import { quote } from 'shell-quote';
import type { Environment } from '../../common/environment';
import { isWithin } from '../../common/paths';
import { accessOf, type Effect, type RunEffect } from '../../effects/core/effect';
import { display } from '../../effects/core/value';
import type { Finding } from '../../rules/finding';
import { isSystemFolder } from '../../rules/support/places';
import { folderOf } from '../../rules/rule';
import type { Question } from '../approvals/build-card';
import { redactPart } from '../../secrets/redact';
import { secretsOf } from '../calls/redactor';
import type { Edit } from './edits';

const MOST_FINDINGS = 20;
const MOST_EDITS = 4;
const MOST_WORDS = 12;
const LONGEST_VALUE = 300;
const REJECTIONS = { read: 'rejectRead', write: 'rejectWrite', delete: 'rejectDelete' } as const;

/** What one answer teaches. It holds none of the call's arguments but the path, host or command that a rule would name. */
export interface Lesson {
  at: number;
  workspace: string;
  tool: string;
  allowed: boolean;
  /** What the call was about. */
  subject: string;
  /** Each of these would have let the whole call run unasked. The narrowest comes first. */
  allowing: Edit[][];
  /** Each of these would have rejected it. */
  rejecting: Edit[][];
}

/** No suggestion comes from a call that has any other finding. */
export function mayTeach({ rule, catastrophic, lockedBy }: Finding): boolean {
  return !catastrophic && lockedBy === undefined && rule !== 'sensitiveFiles' && rule !== 'selfProtection';
}

/** Undefined if no change to the policy would have decided the call. */
export function lessonFrom(
  question: Question,
  allowed: boolean,
  environment: Environment,
  at: number,
): Lesson | undefined {
  const { request, analysis, findings, redactor } = question;
  const [first] = findings;
  if (!first || findings.length > MOST_FINDINGS) return undefined;
  const shownSource = redactPart(analysis.source, { start: 0, end: analysis.source.length }, secretsOf(analysis));
  const isTooWide = (folder: string): boolean =>
    isSystemFolder(folder) ||
    folder.includes('*') ||
    [environment.home, request.workspace].some((it) => isWithin(it, folder, environment.platform));
  const isUsable = (edit: Edit | undefined): edit is Edit => {
    if (!edit) return false;
    const [kind, value] = edit;
    const isStorable = redactor(display(value), LONGEST_VALUE) === value;
    return isStorable && !((kind === 'readable' || kind === 'writable') && isTooWide(value));
  };
  const together = (edits: (Edit | undefined)[]): Edit[][] => {
    const distinct = [...new Map(edits.map((edit) => [String(edit), edit])).values()];
    return distinct.length <= MOST_EDITS && distinct.every(isUsable) ? [distinct.sort()] : [];
  };

  // A rule for a command covers more operands too, which is not narrow where operands are files.
  const handlingFiles = new Set(
    analysis.effects.filter((it) => it.kind === 'file' && it.operation !== 'mention').map(({ run }) => run),
  );
  const allowable = ({ effect }: Finding): string | undefined =>
    handlingFiles.has(runOf(effect)) ? undefined : commandOf(effect, shownSource);
  const allowing = [false, true].flatMap((wide) =>
    together(findings.map((it) => allowingEdit(it, wide, allowable(it)))),
  );
  const rejecting = findings
    .slice(0, MOST_EDITS)
    .flatMap(({ effect }) => together([rejectingEdit(effect, shownSource)]));
  if (allowing.length + rejecting.length === 0) return undefined;
  const about = first.effect?.kind === 'file' ? first.effect.path : commandOf(first.effect, shownSource);
  const subject = redactor(display(about ?? ''), LONGEST_VALUE);
  const tool = redactor(request.tool, LONGEST_VALUE);
  return { at, workspace: request.workspace, tool, allowed, subject, allowing, rejecting };
}

function runOf(effect: Effect | undefined): RunEffect | undefined {
  return effect?.kind === 'run' ? effect : effect?.run;
}

/** The command behind an effect, if a rule can name it exactly. */
function commandOf(effect: Effect | undefined, shownSource: string): string | undefined {
  const words = runOf(effect)?.words ?? [];
  // A rule covers all that starts with its words, so one without a subcommand or operand would be the whole program.
  const isSpecific = words.length <= MOST_WORDS && words.slice(1).some((word) => !word.startsWith('-'));
  // A word that the redacted call does not show may be a secret, or differ next time.
  return isSpecific && words.every((word) => shownSource.includes(word)) ? quote(words) : undefined;
}

/** `wide` names a file's folder rather than the file. */
function allowingEdit(
  { rule, id, effect, recoverable }: Finding,
  wide: boolean,
  command: string | undefined,
): Edit | undefined {
  if (recoverable) return ['exemptRecoverable', ''];
  if (rule === 'irreversible' || rule === 'level') return command === undefined ? undefined : ['allowCommand', command];
  if (rule === 'dataLeak' && effect?.kind === 'network') {
    return effect.host === undefined || effect.host.includes('*') ? undefined : ['allowHost', effect.host];
  }
  if (effect?.kind !== 'file') return undefined;
  if (rule === 'pathWhitelist')
    return [id === 'read-outside' ? 'readable' : 'writable', wide ? folderOf(effect) : effect.path];
  if (rule !== 'writeProtection') return undefined;
  if (id === 'delete-folder') return ['disposableFolder', effect.path];
  return id === 'overwrite' || id === 'delete' ? ['disposableFile', effect.path] : undefined;
}

function rejectingEdit(effect: Effect | undefined, shownSource: string): Edit | undefined {
  if (effect?.kind === 'file') return [REJECTIONS[accessOf(effect)], effect.path];
  const command = commandOf(effect, shownSource);
  return command === undefined ? undefined : ['rejectCommand', command];
}
