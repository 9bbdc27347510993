import { isObject, valueAt } from '../common/values';
import {
  checkCommandPrefix,
  checkFolder,
  globCheck,
  checkHost,
  type EntryCheck,
  expressionCheck,
  idCheck,
} from './entry-checks';
import { type Issue, MAX_ISSUES } from './issue';
import { type KeyPath, keyOf } from './key-path';
import { mangledEntries } from './mangled-entries';
import { type PolicyPatch, policySchema } from './schema';
import { patchOf, type Setting, settingsOf } from './settings';
import { obviousMeaning, shapeIssues } from './shape-issues';

/** What a policy can name. */
export interface BuiltIns {
  entryIds: readonly string[];
  /** The names of the agents that have a tool of this name, which no mapping can replace. */
  agentsWithTool(tool: string): string[];
}

export interface Validation {
  /** Without the skipped entries. Absent if there is an error. */
  patch?: PolicyPatch;
  /** What applies, each with its place in the data. */
  settings: Setting[];
  issues: Issue[];
}

const MAX_VALUES = 10_000;
const MAX_CHARACTERS = 200_000;

function error(path: KeyPath, en: string, zh: string): Issue {
  return { severity: 'error', path, message: { en, zh } };
}

/** Aliases can make a small file into a huge or endless value. */
function hostileData(data: unknown): Issue | undefined {
  const values = [data];
  let characters = 0;
  for (const value of values) {
    characters += typeof value === 'string' ? value.length : 0;
    if (characters > MAX_CHARACTERS) {
      return error(
        [],
        `The values have more than ${MAX_CHARACTERS} characters together.`,
        `所有值的总长度超过 ${MAX_CHARACTERS} 个字符。`,
      );
    }
    if (!isObject(value)) continue;
    if (Object.hasOwn(value, '__proto__')) return error([], '"__proto__" cannot be a key.', '“__proto__”不能用作键。');
    for (const child of Object.values(value)) values.push(child);
    if (values.length > MAX_VALUES) {
      return error([], `The policy expands to more than ${MAX_VALUES} values.`, `策略展开后超过 ${MAX_VALUES} 个值。`);
    }
  }
  return undefined;
}

/** Changes `data` in place, and gives a warning for each change. */
function readObviousValues(data: unknown): Issue[] {
  return (policySchema.safeParse(data).error?.issues ?? []).flatMap((issue): Issue[] => {
    const path = issue.path as KeyPath;
    const meaning = obviousMeaning(valueAt(data, path), path);
    if (meaning === undefined) return [];
    Object.assign(valueAt(data, path.slice(0, -1)) as object, { [String(path.at(-1))]: meaning });
    const replacement = typeof meaning === 'string' ? meaning : JSON.stringify(meaning);
    const message = { en: `${keyOf(path)} is read as ${replacement}.`, zh: `${keyOf(path)} 按 ${replacement} 处理。` };
    return [{ severity: 'warning', path, message, replacement }];
  });
}

function combinationIssues({ customRules, tests }: PolicyPatch): Issue[] {
  const ruleIssues = (customRules ?? []).flatMap(({ entry, command, path, tool, operations }, index) => {
    if ([entry, command, path, tool].filter(Boolean).length !== 1) {
      return error(
        ['customRules', index],
        'A rule needs exactly one of entry, command, path and tool.',
        '规则必须恰好包含 entry、command、path、tool 之一。',
      );
    }
    if (!operations || path) return [];
    return error(
      ['customRules', index, 'operations'],
      'Only a path rule has operations.',
      '只有 path 规则可以包含 operations。',
    );
  });
  const exampleIssues = (tests ?? []).flatMap(({ command, tool, args }, index) =>
    (command ? !tool && !args : tool)
      ? []
      : error(
          ['tests', index],
          'An example needs either command, or tool and args.',
          '示例必须包含 command，或者 tool 和 args。',
        ),
  );
  return [...ruleIssues, ...exampleIssues];
}

function entryChecks(builtIns: BuiltIns | undefined): Record<string, EntryCheck> {
  const checkGlob = globCheck();
  return {
    'rules.dangerousCommands.patterns': expressionCheck(),
    'rules.dangerousCommands.disable': idCheck(builtIns),
    'rules.irreversible.disable': idCheck(builtIns),
    'rules.production.disable': idCheck(builtIns),
    'rules.pathWhitelist.paths': checkFolder,
    'rules.pathWhitelist.readOnly': checkFolder,
    'rules.sensitiveFiles.patterns': (glob) => checkGlob(glob.replace(/^!(?=.)/, '')),
    'rules.writeProtection.disposable': checkGlob,
    'rules.network.allowedHosts': checkHost,
    'customRules.entry': idCheck(builtIns),
    'customRules.command': checkCommandPrefix,
    'customRules.path': checkGlob,
    'customRules.tool': checkGlob,
  };
}

function reasonToSkip(setting: Setting, checks: Record<string, EntryCheck>): Issue | undefined {
  const field = ['entry', 'command', 'path', 'tool'].find((name) => valueAt(setting.value, [name]));
  const path = field ? [...setting.path, field] : setting.path;
  const entry = field ? valueAt(setting.value, [field]) : setting.value;
  const fault = typeof entry === 'string' ? checks[keyOf(path)]?.(entry) : undefined;
  if (!fault) return undefined;
  const { en, zh } = fault.message;
  const message = { en: `An entry of ${setting.key} is skipped. ${en}`, zh: `已跳过 ${setting.key} 中的一项。${zh}` };
  return { severity: 'skipped', path, message, replacement: fault.replacement };
}

function ignoredMappings({ tools }: PolicyPatch, builtIns: BuiltIns | undefined): Issue[] {
  return Object.keys(tools ?? {}).flatMap((tool): Issue | Issue[] => {
    const agents = builtIns?.agentsWithTool(tool) ?? [];
    if (agents.length === 0) return [];
    const message = {
      en: `This mapping is ignored for ${agents.join(', ')}, whose ${tool} tool the guard knows already. To allow or stop that tool, write a custom rule.`,
      zh: `此映射对 ${agents.join('、')} 无效，因为防护程序已了解其 ${tool} 工具。如需放行或拦截该工具，请编写自定义规则。`,
    };
    return { severity: 'warning', path: ['tools', tool], message };
  });
}

/** Checks plain data as a policy. Without `builtIns`, any id may be disabled. */
export function validatePolicy(input: unknown, builtIns?: BuiltIns): Validation {
  const hostile = hostileData(input);
  if (hostile) return { settings: [], issues: [hostile] };
  const data: unknown = structuredClone(input ?? {});
  const warnings = readObviousValues(data).slice(0, MAX_ISSUES);
  const parsed = policySchema.safeParse(data);
  const errors = parsed.success
    ? [...combinationIssues(parsed.data), ...mangledEntries(settingsOf(parsed.data))]
    : parsed.error.issues
        .slice(0, MAX_ISSUES)
        .flatMap((issue) => shapeIssues(issue, valueAt(data, issue.path as KeyPath)));
  if (!parsed.success || errors.length > 0)
    return { settings: [], issues: [...errors.slice(0, MAX_ISSUES), ...warnings] };

  const checks = entryChecks(builtIns);
  const skipped: Issue[] = [];
  const settings = settingsOf(parsed.data).filter((setting) => {
    const issue = reasonToSkip(setting, checks);
    if (issue && skipped.length < MAX_ISSUES) skipped.push(issue);
    return !issue;
  });
  const { tests } = parsed.data;
  const issues = [...skipped, ...warnings, ...ignoredMappings(parsed.data, builtIns).slice(0, MAX_ISSUES)];
  return { patch: { ...patchOf(settings), ...(tests && { tests }) }, settings, issues };
}
