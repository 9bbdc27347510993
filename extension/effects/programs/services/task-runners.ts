import { withNames } from '../../scripts/task-names';
import { changesNothing } from '../dry-run';
import type { Family, Program } from '../program';
import { runUnlisted } from '../unlisted';

/** Options whose value names a module, a profile or a folder, and is no task. */
const NAMES_NO_TASK = /^(-pl|-rf|-P|--projects|--resume-from|--activate-profiles|--project-dir|--exclude-task)$/;

/** `known` matches the tasks that have entries of their own, so that their names need not be guessed at. */
function runsTasks(known?: RegExp): Program {
  return (context, words) => {
    if (words[0]?.text === 'help' || changesNothing(words, '-h -l -n -m --list --dry --show --summary'))
      return runUnlisted(context, words);
    const names = words.filter(
      ({ text }, index) => !known?.test(text) && !NAMES_NO_TASK.test(words[index - 1]?.text ?? ''),
    );
    return withNames(context, names, () => runUnlisted(context, words));
  };
}

export const taskRunnerFamily: Family = {
  programs: {
    'gradle gradlew sbt': runsTasks(/publish|release/i),
    'mvn mvnw': runsTasks(/^(deploy|release)\b/),
    'invoke poe': runsTasks(),
  },
};
