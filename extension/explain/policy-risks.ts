import fs from 'node:fs';
import type { Localized } from '../common/localized';
import { isWithin } from '../common/paths';
import type { KnownAgents } from '../effects/core/agent';
import type { HazardClass } from '../effects/core/hazard';
import { anchorSettings, NAME_PATTERN } from '../policy/anchor';
import type { Issue } from '../policy/issue';
import type { Place } from '../policy/layers';
import type { CustomRule } from '../policy/policy';
import type { Setting } from '../policy/settings';
import { builtInsOf } from './catalogue';

const RUNS_ANYTHING = new Set('sh bash zsh pwsh sudo env xargs eval find python python3 node npx rm'.split(' '));
const EVERYTHING = /^!?[*./~]*$/;

/** Where the entries of each class are disabled, if they can be. */
export const DISABLE_LISTS: Partial<Record<HazardClass, string>> = {
  catastrophic: 'rules.dangerousCommands.disable',
  blacklisted: 'rules.dangerousCommands.disable',
  irreversible: 'rules.irreversible.disable',
  production: 'rules.production.disable',
};

function idRisk(key: string, id: unknown, agents: KnownAgents): Localized | undefined {
  const entry = builtInsOf(agents).entries.find((candidate) => candidate.id === id);
  const list = entry && DISABLE_LISTS[entry.class];
  if (list === key && entry?.class === 'catastrophic')
    return { en: 'This lets a catastrophic command through.', zh: '这会放行灾难性命令。' };
  if (list === key) return undefined;
  if (entry?.class === 'optional')
    return { en: 'This entry is stopped only by a custom rule.', zh: '此条目只会被自定义规则拦截。' };
  if (!list) return { en: 'This entry cannot be disabled.', zh: '此条目无法关闭。' };
  return { en: `This id has no effect here. It belongs in ${list}.`, zh: `此 ID 在这里无效，应写在 ${list} 中。` };
}

function allowsTooMuch({ decision, command, path, tool = '' }: CustomRule, agents: KnownAgents): boolean {
  if (decision !== 'allow') return false;
  if (command !== undefined) return RUNS_ANYTHING.has(command.trim());
  if (path !== undefined) return EVERYTHING.test(path);
  return tool === '*' || agents.some(({ tools }) => tools[tool]?.runsCode);
}

function opensHome(setting: Setting, { workspace, environment }: Place): boolean {
  const [folder] = anchorSettings([setting], { folder: workspace, environment });
  return isWithin(environment.home, folder?.value as string, environment.platform);
}

function riskOf(setting: Setting, place: Place, agents: KnownAgents): Localized | false | undefined {
  const { key, path, value } = setting;
  switch (key) {
    case 'enable':
      return !value && { en: 'This switches the guard off.', zh: '这会关闭防护。' };
    case 'securityLevel':
      return (
        value === 'loose' && {
          en: 'At loose, secrets can be read and files deleted unasked.',
          zh: '在 loose 级别下，无需询问即可读取机密和删除文件。',
        }
      );
    case 'approval.defaultOnTimeout':
      return value === 'allow' && { en: 'A call that nobody answers will run.', zh: '无人答复的调用将被执行。' };
    case 'rules.dangerousCommands.disable':
    case 'rules.irreversible.disable':
    case 'rules.production.disable':
      return idRisk(key, value, agents);
    case 'rules.pathWhitelist.paths':
    case 'rules.pathWhitelist.readOnly':
      return opensHome(setting, place) && { en: 'This opens your whole home folder.', zh: '这会开放你的整个主目录。' };
    case 'rules.sensitiveFiles.patterns':
      return (
        /^![*/]*$/.test(value as string) && { en: 'This exception covers every file.', zh: '此例外涵盖所有文件。' }
      );
    case 'rules.writeProtection.disposable':
      return (
        EVERYTHING.test(value as string) && {
          en: 'This makes every file disposable.',
          zh: '这会让所有文件都可被随意丢弃。',
        }
      );
    case 'rules.network.allowedHosts':
      return value === '*' && { en: 'This allows uploads to every host.', zh: '这会允许向任何主机上传。' };
    case 'customRules':
      return (
        allowsTooMuch(value as CustomRule, agents) && {
          en: 'This rule allows almost anything.',
          zh: '此规则几乎允许任何操作。',
        }
      );
    case 'rules.network.enabled':
      return undefined;
    default:
      return (
        path[0] === 'rules' &&
        path[2] === 'enabled' &&
        !value && { en: `This switches the rule ${path[1]} off.`, zh: `这会关闭规则 ${path[1]}。` }
      );
  }
}

/** A glob that loosens is taken at its word, so `*.log` matches in one folder only. */
function shallowPattern({ key, path, value }: Setting): Issue | undefined {
  const mark = key === 'rules.sensitiveFiles.patterns' ? '!' : '';
  if (!mark && key !== 'rules.writeProtection.disposable') return undefined;
  const glob = (value as string).slice(mark.length);
  if (!(value as string).startsWith(mark) || !NAME_PATTERN.test(glob)) return undefined;
  const message = {
    en: 'This matches in the top folder only. Start it with **/ to match anywhere.',
    zh: '此模式只匹配顶层文件夹。以 **/ 开头可匹配任意位置。',
  };
  return { severity: 'warning', path, message, replacement: JSON.stringify(`${mark}**/${glob}`) };
}

/** In .gitignore, `/config` is in the project. Here it is at the root of the disk. */
function rootedPattern({ key, path, value }: Setting): Issue | undefined {
  const isGlob = key === 'rules.sensitiveFiles.patterns' || key === 'rules.writeProtection.disposable';
  const top = isGlob && /^\/[^/*?[{]+(?=\/|$)/.exec(value as string)?.[0];
  if (!top || fs.existsSync(top)) return undefined;
  const message = {
    en: 'This starts at the root of the disk, where there is no such name. Start it with ./ for the project.',
    zh: '此模式从磁盘根目录开始，而那里没有这个名称。以 ./ 开头才表示项目内的路径。',
  };
  return { severity: 'warning', path, message, replacement: JSON.stringify(`.${value}`) };
}

/** Warnings for settings that are valid but give up much, or do not do what they seem to. */
export function riskIssues(settings: readonly Setting[], place: Place, agents: KnownAgents): Issue[] {
  return settings.flatMap((setting): Issue | Issue[] => {
    const message = riskOf(setting, place, agents);
    return message
      ? { severity: 'warning', path: setting.path, message }
      : (shallowPattern(setting) ?? rootedPattern(setting) ?? []);
  });
}
