import type { Context } from '../../core/context';
import { joinTargets } from '../../core/target';
import type { Value } from '../../core/value';
import { changesNothing } from '../dry-run';
import { projectTarget } from './aim';
import { productionHazards } from './production-hazards';
import { folderTarget, targetFrom, type TargetReader } from './targets';
import { reportIfAimed } from './task-names';

const DEPLOYS = /^(re)?deploy$/;
const CHANGES =
  /^(apply|launch|promote|rollback|restart|scale|migrate|seed|import|restore|purge|flush|upgrade|up|push|publish|sync)$/;
/** Programs whose operand is a user, a word or a file. `deploy` is a common name for each. */
const TAKES_A_NAME =
  /^(id|groups|finger|last|lastlog|w|who|(add|del)(user|group)|(user|group)(add|mod)|g?passwd|ch(age|sh|fn)|getent|login|pid(of|stat)|whereis|whatis|apropos|man|info|tldr|\w?locate|look|ag|ack|z|code|cursor|subl|open|xdg-open|\w*lint|\w*fmt)$/;

const flaggedTarget = targetFrom({
  account: '--profile',
  context: '--context',
  app: '--app',
  environment: '--target --prod=production',
});

const unlistedTarget: TargetReader = (context, words) =>
  joinTargets(projectTarget(context, words), flaggedTarget(context, words));

/** A program without an entry is taken at its subcommand's word: `deploy`, or a change that is pointed at production. */
export function judgeUnlistedCommand(context: Context, program: string, words: readonly Value[]): void {
  const [verb] = words;
  if (!verb || !(DEPLOYS.test(verb.text) || CHANGES.test(verb.text))) return;
  if (TAKES_A_NAME.test(program) || changesNothing(words, '-h --noop --plan --preview --check')) return;
  // A linter or a viewer may be given a folder of that name.
  if (context.files.locate(verb)?.entry) return;
  if (CHANGES.test(verb.text)) return reportIfAimed(context, productionHazards.change, unlistedTarget, words);
  context
    .aimedAt(() => joinTargets(unlistedTarget(context, words), folderTarget(context)))
    .hazard(productionHazards.deploy);
}
