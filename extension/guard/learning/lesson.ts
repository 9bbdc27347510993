import { quote } from 'shell-quote';
import type { Environment } from '../../common/environment';
import { isWithin } from '../../common/paths';
import type { Effect, FileEffect } from '../../effects/effect';
import { display } from '../../effects/value';
import type { Finding } from '../../rules/finding';
import { isSystemFolder } from '../../rules/places';
import { changesFile, folderOf } from '../../rules/rule';
import type { Question } from '../approval/build-card';
import { redact } from '../redaction/redact';
import type { Edit } from './edits';

const MOST_FINDINGS = 20;
const MOST_EDITS = 4;
const LONGEST_VALUE = 300;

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

/** Undefined if no suggestion may come from this call. */
export function lessonFrom(
  question: Question,
  allowed: boolean,
  environment: Environment,
  at: number,
): Lesson | undefined {
  const { request, analysis, findings, redactor } = question;
  const isOffLimits = ({ rule, catastrophic }: Finding): boolean =>
    catastrophic === true || rule === 'sensitiveFiles' || rule === 'selfProtection';
  const [first] = findings;
  if (!first || findings.length > MOST_FINDINGS || findings.some(isOffLimits)) return undefined;

  const shownSource = redact(analysis.source);
  const commandOf = (effect: Effect | undefined): string | undefined => {
    const words = (effect?.kind === 'run' ? effect : effect?.run)?.words;
    // A word that the redacted call does not show may be a secret, or differ next time.
    const isPlain = words && words.length <= MOST_FINDINGS && words.every((word) => shownSource.includes(word));
    return isPlain ? quote(words) : undefined;
  };
  const isStorable = (value: string): boolean => display(value) === value && redactor(value, LONGEST_VALUE) === value;
  const isTooWide = (folder: string): boolean =>
    isSystemFolder(folder) ||
    [environment.home, request.workspace].some((it) => isWithin(it, folder, environment.platform));

  function combine(edits: (Edit | undefined)[]): Edit[][] {
    const distinct = [...new Map(edits.map((edit) => [String(edit), edit])).values()];
    const isUsable = (edit: Edit | undefined): edit is Edit =>
      edit !== undefined && isStorable(edit[1]) && !(['readable', 'writable'].includes(edit[0]) && isTooWide(edit[1]));
    return distinct.length <= MOST_EDITS && distinct.every(isUsable) ? [distinct.sort()] : [];
  }

  const allowing = [false, true].flatMap((wide) =>
    combine(findings.map((it) => allowingEdit(it, wide, commandOf(it.effect)))),
  );
  const rejecting = findings
    .slice(0, MOST_EDITS)
    .flatMap(({ effect }) => combine([rejectingEdit(effect, commandOf(effect))]));
  if (allowing.length + rejecting.length === 0) return undefined;
  const subject = first.effect?.kind === 'file' ? first.effect.path : (commandOf(first.effect) ?? '');
  const { workspace, tool } = request;
  return {
    at,
    workspace,
    tool: redactor(tool, LONGEST_VALUE),
    allowed,
    subject: redactor(display(subject), LONGEST_VALUE),
    allowing,
    rejecting,
  };
}

/** `wide` names a file's folder rather than the file. */
function allowingEdit(
  { rule, id, effect, sessionFiles }: Finding,
  wide: boolean,
  command: string | undefined,
): Edit | undefined {
  if (rule === 'irreversible' || rule === 'level') {
    // A rule covers all that starts with its words, so a program without a subcommand or operand could do anything.
    return command && / [^-]/.test(command) ? ['allowCommand', command] : undefined;
  }
  if (rule === 'dataLeak')
    return effect?.kind === 'network' && effect.host && !effect.host.includes('*')
      ? ['allowHost', effect.host]
      : undefined;
  if (effect?.kind !== 'file') return undefined;
  if (rule === 'pathWhitelist') {
    const path = wide ? folderOf(effect) : effect.path;
    return path.includes('*') ? undefined : [id === 'read-outside' ? 'readable' : 'writable', path];
  }
  if (rule !== 'writeProtection') return undefined;
  if (sessionFiles) return ['exemptSessionFiles', ''];
  if (id === 'delete-folder') return ['disposableFolder', effect.path];
  return id === 'overwrite' || id === 'delete' ? ['disposableFile', effect.path] : undefined;
}

function rejectingEdit(effect: Effect | undefined, command: string | undefined): Edit | undefined {
  if (effect?.kind === 'file') return [rejectionOf(effect), effect.path];
  return command === undefined ? undefined : ['rejectCommand', command];
}

function rejectionOf(effect: FileEffect): Edit[0] {
  if (['delete', 'empty', 'move'].includes(effect.operation)) return 'rejectDelete';
  return changesFile(effect) ? 'rejectWrite' : 'rejectRead';
}
