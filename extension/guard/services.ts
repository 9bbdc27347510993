import { Desk } from './approvals/desk';
import { AuditLog } from './audit/log';
import { AnswerHistory } from './learning/history';
import { Monitor } from './monitor';
import type { GuardOptions } from './options';

/** What all sessions of one Guard share. */
export interface Services {
  options: GuardOptions;
  monitor: Monitor;
  audit: AuditLog;
  desk: Desk;
  history: AnswerHistory;
}

export function createServices(options: GuardOptions): Services {
  const monitor = new Monitor(options);
  return {
    options,
    monitor,
    audit: new AuditLog(options, monitor),
    desk: new Desk(options, monitor),
    history: new AnswerHistory(options.environment.guardHome, monitor),
  };
}
