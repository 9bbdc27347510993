import { escapeRegExp } from 'es-toolkit';
import { memoize } from '../../common/memoize';
import { baseName } from '../../common/paths';
import type { Analysis } from '../../effects/core/call';
import type { RunEffect } from '../../effects/core/effect';
import { MAX_COMMAND_BYTES } from '../../effects/core/limits';
import { targetsAmong } from '../../effects/programs/argument-roles';
import { type CallKnowledge, findSecrets } from '../../secrets/find-secrets';
import { SECRET_HINT } from '../../secrets/names';
import { redactAndTruncate, REDACTED, type Redactor, truncateWithout } from '../../secrets/redact';
import { mergeSpans, type Span } from '../../secrets/spans';

export type { Redactor };

const MOST_VALUES = 20;
const MOST_RUNS = 50;
const MOST_TARGETS = 50;
const LONGEST_COMMAND = 2000;
const SHORTEST_VALUE = 6;
const LONGEST_TOOL_NAME = 200;
const PLAIN_WORD = /^[a-z/._-]+$/;

const runsOf = memoize(({ effects }: Analysis) => effects.filter((effect) => effect.kind === 'run'));

/** The words of a call that say what it acts on, where a secret's name in them could get them hidden. */
const targetsOf = memoize((analysis: Analysis): string[] => {
  if (!SECRET_HINT.test(analysis.source)) return [];
  const files = analysis.effects.flatMap((it) => (it.kind === 'file' && it.entry ? baseName(it.named) : []));
  const targets = [...runsOf(analysis).flatMap(({ words }) => targetsAmong(words)), ...files];
  return [...new Set(targets.filter((target) => /[:= ]/.test(target) && SECRET_HINT.test(target)))].slice(
    0,
    MOST_TARGETS,
  );
});

/** The secrets in a call's source, which card, record and lesson all need. */
export const secretsOf = memoize((analysis: Analysis): Span[] => {
  const { source } = analysis;
  const knowledge: CallKnowledge = { targets: targetsOf(analysis), isData: (span) => isData(span, analysis) };
  const given = runsOf(analysis)
    .slice(0, MOST_RUNS)
    .flatMap((run) => secretsGivenTo(run, source, knowledge.targets));
  const places = [...new Set(given)].slice(0, MOST_VALUES).flatMap((value) => placesOf(value, source));
  return mergeSpans([...findSecrets(source, knowledge), ...places.filter((span) => isData(span, analysis))]);
});

/** What a program is given as a secret by way of a variable, so that the source does not show it as one. */
function secretsGivenTo({ words }: RunEffect, source: string, targets: readonly string[]): string[] {
  if (!source.includes('$')) return [];
  const quoted = (text: string): string => (/[\s;&|]/.test(text) ? `'${text}'` : text);
  const command = words.map(quoted).join(' ').slice(0, LONGEST_COMMAND);
  return findSecrets(command, { targets, isData: () => true }).map(({ start, end }) => command.slice(start, end));
}

/** Where a value is assigned to a variable. */
function placesOf(value: string, source: string): Span[] {
  const pattern = new RegExp(`(?<=\\w=["']?)${escapeRegExp(value)}(?![^\\s"';&|])`, 'g');
  return Array.from(source.matchAll(pattern), ({ index }) => ({ start: index, end: index + value.length }));
}

/** Whether the call was understood, and nothing that it runs or redirects to stands in this part of its source. */
function isData({ start, end }: Span, { source, effects }: Analysis): boolean {
  const words = source
    .slice(start, end)
    .split(/[\s;&|<>()"'`]+/)
    .map(baseName);
  return !effects.some(
    (effect) =>
      effect.kind === 'limit' ||
      (effect.kind === 'unknown' && (effect.subject === 'syntax' || effect.subject === 'command')) ||
      (effect.cause.start >= start && effect.cause.start < end) ||
      (effect.kind === 'run' && words.includes(effect.words[0] ?? '')) ||
      (effect.kind === 'file' && words.includes(baseName(effect.named))),
  );
}

/**
 * Redacts a call's source and texts about it, such as a finding's summary. After `KEY=x; curl "$KEY.example.com"` they
 * may hold the secret without the name that gave it away. The name of a file that exists is no secret, whatever
 * variable held it.
 */
export const redactorFor = memoize((analysis: Analysis): Redactor => {
  const { source, effects } = analysis;
  // A call that is past a limit may be huge, and the texts about it quote only its start.
  if (source.length > MAX_COMMAND_BYTES) return redactAndTruncate;
  const namesFile = (value: string): boolean =>
    effects.some((effect) => effect.kind === 'file' && effect.entry?.backing?.includes(value));
  const values = secretsOf(analysis)
    .map(({ start, end }) => source.slice(start, end))
    .filter((value) => value.length >= SHORTEST_VALUE && !PLAIN_WORD.test(value))
    .slice(0, MOST_VALUES)
    .filter((value) => !namesFile(value))
    // Hosts are named in lower case.
    .flatMap((value) => [value, value.toLowerCase()]);
  const mask = (text: string): string => values.reduce((masked, value) => masked.replaceAll(value, REDACTED), text);
  return (text, length) =>
    text === source
      ? truncateWithout(text, length, secretsOf(analysis))
      : redactAndTruncate(mask(text), length, { targets: targetsOf(analysis) });
});

/** A tool's name comes from the model, so an odd one may be long or hold a secret. */
export function shownToolName(tool: string): string {
  return /^(?:[a-z_]{1,20}|(?:[A-Z][a-z]{2,11}){1,3})$/.test(tool) ? tool : redactAndTruncate(tool, LONGEST_TOOL_NAME);
}
