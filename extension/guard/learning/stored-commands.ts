// Lessons rest on disk under the defaults, so a command is kept only if every word of it is known to be no secret.
import { parse } from 'shell-quote';
import { rootOf } from '../../common/paths';
import { isVouchedFor, targetsAmong } from '../../effects/programs/argument-roles';
import { findSecrets } from '../../secrets/find-secrets';
import type { Edit } from './edits';
import type { Lesson } from './lesson';

/** The lesson without the changes that name any other command, of which the subject keeps only the program. */
export function withoutUnknownArguments(lesson: Lesson): Lesson {
  const { subject, allowing, rejecting } = lesson;
  const isKept = (edits: Edit[]): boolean =>
    edits.every(([kind, value]) => (kind !== 'allowCommand' && kind !== 'rejectCommand') || isStorable(value));
  return {
    ...lesson,
    subject: rootOf(subject) || isStorable(subject) ? subject : subject.replace(/\s.*/s, ' …'),
    allowing: allowing.filter(isKept),
    rejecting: rejecting.filter(isKept),
  };
}

function isStorable(command: string): boolean {
  if (command.includes('$')) return false;
  const words = parse(command).map((word) =>
    typeof word === 'string' ? word : 'pattern' in word ? word.pattern : ' ',
  );
  return isVouchedFor(words) && findSecrets(words.join(' '), { targets: targetsAmong(words) }).length === 0;
}
