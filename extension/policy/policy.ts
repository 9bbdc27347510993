import type { Decision, Level } from '../common/decision';
import type { Localized } from '../common/localized';
import type { ToolMapping } from '../common/tool-mapping';

/**
 * All layers merged. Every key is present, folders are absolute portable paths, and globs are absolute or start with
 * `**`, after the `!` of an exception. It is never changed in place, so rules may cache what they compile from it.
 */
export interface Policy {
  enable: boolean;
  securityLevel: Level;
  readScripts: boolean;
  allowPause: boolean;
  rules: {
    dangerousCommands: { enabled: boolean; patterns: string[]; disable: string[] };
    irreversible: { enabled: boolean; disable: string[] };
    production: { enabled: boolean; disable: string[]; names: string[] };
    pathWhitelist: { enabled: boolean; paths: string[]; readOnly: string[] };
    /** The last pattern that matches decides. */
    sensitiveFiles: { enabled: boolean; patterns: string[] };
    writeProtection: {
      enabled: boolean;
      requireApprovalForOverwrite: boolean;
      requireApprovalForDelete: boolean;
      requireApprovalForEdit: boolean;
      exemptSessionFiles: boolean;
      exemptRecoverable: boolean;
      disposable: string[];
    };
    network: { enabled: boolean; allowedHosts: string[] };
    dataLeak: { enabled: boolean };
  };
  customRules: CustomRule[];
  /** By exact tool name. */
  tools: Record<string, ToolMapping>;
  approval: { timeoutSeconds: number; defaultOnTimeout: 'deny' | 'allow' };
  audit: { keepAfterUnload: boolean; maxRecordsPerSession: number; retentionDays: number };
}

export type SwitchableRule = keyof Policy['rules'];

/** It has exactly one of `entry`, `command`, `path` and `tool`. */
export interface CustomRule {
  /** The id of a built-in entry. */
  entry?: string;
  /** The first words of a command, as the user wrote them. */
  command?: string;
  /** A glob. */
  path?: string;
  /** Narrows a `path` rule. Without it the rule holds for all three. */
  operations?: ('read' | 'write' | 'delete')[];
  /** A tool's name, in which `*` matches anything. */
  tool?: string;
  decision: Decision;
  /** For the model and the card. */
  message?: string;
}

export interface PolicyProblem {
  severity: 'error' | 'warning';
  /** A path, or `plugin config`. */
  file: string;
  /** From 1. */
  line?: number;
  /** In English, for the model and the logs. */
  message: string;
  /** The same message for people. */
  localized?: Localized;
}

/** What the managed policy fixes. */
export interface Floor {
  file: string;
  /** The keys that no other layer may loosen, such as `securityLevel` or `rules.pathWhitelist.paths`. */
  locks: string[];
  /** The identities of the file's own settings. */
  entries: string[];
  /** The built-in policy with the managed file alone. Loosening is measured against it. */
  policy: Policy;
  /** The policy under which each call is judged once more. */
  judged: Policy;
  /** The rules whose every finding under `judged` is locked. */
  wholeRules: string[];
  /** The rules to which the file only adds entries or switches. */
  partRules: string[];
}

/** The policy for one workspace. It stays the same object until a layer changes. */
export interface EffectivePolicy {
  policy: Policy;
  /** The policy with a project file that is not trusted yet. A call gets the stricter of the two verdicts. */
  withUntrusted?: Policy;
  /** The lines of the nearest such file that would loosen something. `text` is like `securityLevel: loose`. */
  awaitingTrust?: { file: string; line?: number; text: string }[];
  floor?: Floor;
  problems: PolicyProblem[];
  /** A layer is invalid and has no last good version, so calls are rejected. */
  blocker?: PolicyProblem;
}
