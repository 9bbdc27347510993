import { withNames } from '../../scripts/task-names';
import type { Family, Program } from '../program';
import { runUnlisted } from '../unlisted';

const runsTasks: Program = (context, words) => {
  const looks = words.some(({ text }) => /^(-[hlnm]|--(help|list|dry-run|dry|show|summary)|help)$/.test(text));
  return looks ? runUnlisted(context, words) : withNames(context, words, () => runUnlisted(context, words));
};

export const taskRunnerFamily: Family = {
  programs: { 'gradle gradlew mvn mvnw sbt invoke poe': runsTasks },
};
