import * as z from 'zod/mini';
import { LEVELS } from '../common/decision';
import type { SwitchableRule } from '../policy/policy';
import { MINUTE_CHOICES, OUTCOMES } from './names';
import { isSwitchable } from './rule-names';

const minutes = z.literal(MINUTE_CHOICES);
const target = z.union([z.object({ folder: z.string() }), z.object({ sessionKey: z.string() })]);

const switchableRule = z.custom<SwitchableRule>((rule) => typeof rule === 'string' && isSwitchable(rule));

const answer = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('deny'), note: z.optional(z.string()) }),
  z.object({ kind: z.enum(['once', 'session', 'always']) }),
  z.object({ kind: z.literal('timed'), minutes }),
]);

const change = z.discriminatedUnion('setting', [
  z.object({ setting: z.literal('level'), level: z.enum(LEVELS) }),
  z.object({ setting: z.literal('rule'), rule: switchableRule, enabled: z.boolean() }),
  // A folder is only ever added through the editor's own dialog.
  z.object({ setting: z.literal('whitelist'), path: z.string(), listed: z.literal(false) }),
]);

const logQuery = z.object({
  outcome: z.optional(z.enum(OUTCOMES)),
  blocked: z.optional(z.boolean()),
  tool: z.optional(z.string()),
  sessionId: z.optional(z.string()),
  text: z.optional(z.string()),
  day: z.optional(z.iso.date()),
  offset: z.optional(z.int().check(z.minimum(0))),
});

const command = z.enum([
  'allowForAWhile',
  'clearLog',
  'connectAgent',
  'connectHarness',
  'doctor',
  'exportLog',
  'forgetAnswers',
  'openUserPolicy',
  'showEffectivePolicy',
  'showOutput',
]);

/** All that the page may ask of the extension. */
export const intentSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('answer'), cardId: z.string(), answer }),
  z.object({ type: z.literal('showDiff'), cardId: z.string() }),
  z.object({ type: z.literal('showScript'), cardId: z.string(), chain: z.int() }),
  z.object({ type: z.literal('change'), target, change }),
  z.object({ type: z.literal('addFolder'), target }),
  z.object({ type: z.literal('resetOverride'), folder: z.string(), key: z.string() }),
  z.object({ type: z.enum(['pause', 'resume']), sessionKey: z.optional(z.string()) }),
  z.object({ type: z.literal('revoke'), grantId: z.string() }),
  z.object({ type: z.literal('showTab'), tab: z.enum(['overview', 'activity', 'rules']) }),
  z.object({ type: z.literal('queryLog'), query: logQuery }),
  z.object({ type: z.enum(['applySuggestion', 'dismissSuggestion', 'showSuggestion']), id: z.string() }),
  z.object({ type: z.literal('reviewTrust'), file: z.string() }),
  z.object({ type: z.literal('openProblem'), file: z.string() }),
  z.object({ type: z.literal('command'), command }),
]);

export type Intent = z.infer<typeof intentSchema>;
export type LogQuery = z.infer<typeof logQuery>;
