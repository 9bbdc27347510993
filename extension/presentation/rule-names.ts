// The rules' names, from their descriptors. This file imports the engine, so the page gets its texts in the state.
import type { Language, Localized } from '../common/localized';
import { defaultLayer } from '../policy/layers';
import type { SwitchableRule } from '../policy/policy';
import { RULE_DESCRIPTORS } from '../rules/all-rules';
import type { RuleSwitch } from './panel-state';

/** A record on disk may come from a release with other rules. */
export function ruleName(rule: string): Localized {
  return RULE_DESCRIPTORS.find(({ name }) => name === rule)?.title ?? { en: rule, zh: rule };
}

/** Each rule that has a switch, and whether that is on by default. */
function defaultSwitches(): Map<string, boolean> {
  return new Map(
    defaultLayer().settings.flatMap(({ key, value }) => {
      const rule = /^rules\.(\w+)\.enabled$/.exec(key)?.[1];
      return rule ? [[rule, value === true]] : [];
    }),
  );
}

export function isSwitchable(rule: string): rule is SwitchableRule {
  return defaultSwitches().has(rule);
}

export function isOnByDefault(rule: SwitchableRule): boolean {
  return defaultSwitches().get(rule) === true;
}

/** The rules that have a switch, in the order of the default policy, and then those that no policy can turn off. */
export function ruleSwitches(language: Language): RuleSwitch[] {
  const alwaysOn = RULE_DESCRIPTORS.filter(({ holdsWhileDisabled }) => holdsWhileDisabled).map(({ name }) => name);
  return [...defaultSwitches().keys(), ...alwaysOn].flatMap((rule) =>
    RULE_DESCRIPTORS.filter(({ name }) => name === rule).map(({ title, description, fromLevel = 'loose' }) => ({
      rule: isSwitchable(rule) ? rule : undefined,
      title: title[language],
      description: description[language],
      fromLevel,
    })),
  );
}
