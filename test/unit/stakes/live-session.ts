import { onTestFinished } from 'vitest';
import { systemClock } from '../../../extension/guard/clock';
import type { PolicyPatch } from '../../../extension/policy/layers';
import type { Files } from '../../../sandbox/scratch';
import { createGitProject } from '../../support/git-project';
import { settle, startGuard } from '../guard/fixture';

export const AFTER_ALWAYS: PolicyPatch = { rules: { writeProtection: { exemptRecoverable: true } } };

/** A session in a real repository, in which bash really runs the commands that the guard lets through. */
export function liveSession(committed: Files, policy?: PolicyPatch) {
  const project = createGitProject(committed);
  onTestFinished(project.remove);
  const g = startGuard({ project, policy, clock: systemClock });

  /** `answer` is given if the call asks. */
  async function run(command: string, answer: string | ((card) => string) = 'deny') {
    const { request, decision, card } = await g.start('bash', { command });
    if (card) g.guard.answer(card.id, { kind: typeof answer === 'string' ? answer : answer(card) } as any);
    const { allowed, wantsOutcome } = (await decision) as any;
    await settle();
    if (allowed) project.attempt(command);
    if (wantsOutcome) await g.connection.finish({ ...request, failed: false });
    return { card, asked: card !== undefined, allowed: allowed as boolean };
  }

  return { ...g, project, run };
}
