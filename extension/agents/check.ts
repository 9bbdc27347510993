import type { Environment } from '../common/environment';
import type { Localized } from '../common/localized';

/** One line of the doctor's report. */
export interface Check {
  status: 'ok' | 'warning' | 'error';
  summary: Localized;
  /** Present unless the status is `ok`. */
  fix?: Localized;
}

export interface DiagnosisRequest {
  environment: Environment;
  workspaces: readonly string[];
  /** The version of the extension or command that asks. */
  version: string;
}

export function ok(en: string, zh: string): Check {
  return { status: 'ok', summary: { en, zh } };
}

export function problem(status: 'warning' | 'error', en: string, zh: string, fix: Localized): Check {
  return { status, summary: { en, zh }, fix };
}
