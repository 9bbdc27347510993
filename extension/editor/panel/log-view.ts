import type { AuditQuery } from '../../guard/audit/record';
import type { LogQuery } from '../../presentation/intent';

export function auditQuery({ outcome, ...rest }: LogQuery): AuditQuery {
  return { ...rest, decisions: outcome && [outcome as 'allow'] };
}
