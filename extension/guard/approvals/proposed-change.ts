import type { FileEffect } from '../../effects/core/effect';
import type { Finding } from '../../rules/finding';

/** Characters before and after, together. Redacting more would stall the host. */
export const LARGEST_DIFF = 2 ** 20;

/** The file whose change a card can show as a diff. */
export function changedFile(findings: readonly Finding[]): FileEffect | undefined {
  return findings.flatMap(({ effect }) => (effect?.kind === 'file' && effect.textChange ? effect : []))[0];
}
