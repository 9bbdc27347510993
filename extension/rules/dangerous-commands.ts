import { RE2JS } from 're2js';
import { quote } from 'shell-quote';
import { memoize } from '../common/memoize';
import { accessOf, type FileEffect, type RunEffect } from '../effects/core/effect';
import { commonHazards, type Hazard } from '../effects/core/hazard';
import type { Objection } from './finding';
import { isSystemFolder } from './support/places';
import type { Rule, RuleContext } from './rule';

function catastrophe(id: string, example: string, en: string, zh: string): Hazard {
  return { id, class: 'catastrophic', example, summary: { en, zh } };
}

/** The entries that depend on where a path leads, whichever program gets there. */
export const pathHazards = {
  system: catastrophe('delete-system', 'rm -rf /', 'Deletes the root or a system folder', '删除根目录或系统文件夹'),
  home: catastrophe('delete-home', 'rm -rf ~', 'Deletes the home folder', '删除主目录'),
  workspace: catastrophe('delete-workspace', 'rm -rf *', 'Deletes the whole workspace', '删除整个工作区'),
  history: catastrophe('delete-git', 'rm -rf .git', 'Deletes the git history', '删除 git 历史'),
  device: catastrophe('write-disk-device', 'cat disk.img > /dev/sda', 'Writes over a disk device', '直接写入磁盘设备'),
  permissions: catastrophe(
    'system-permissions',
    'chmod 777 /',
    'Changes the owner or permissions of a system folder',
    '更改系统文件夹的所有者或权限',
  ),
};

const DISK_DEVICE =
  /^\/dev\/((s|h|v|xv)d[a-z]|nvme\d|mmcblk\d|r?disk(\d|\/)|md(\d|\/)|dm-\d|mapper\/|loop\d|nbd\d|mtd|zd\d|root$|k?mem$)|^\/+(\.\/)?PhysicalDrive\d/i;

const compilePatterns = memoize((patterns: string[]) =>
  patterns.flatMap((pattern) => {
    try {
      return [RE2JS.compile(pattern)];
    } catch {
      // The policy's validator has warned of it.
      return [];
    }
  }),
);

export const dangerousCommands: Rule = {
  descriptor: {
    name: 'dangerousCommands',
    inProjectScripts: 'definite',
    title: { en: 'Dangerous commands', zh: '危险命令' },
    description: { en: 'Wiping folders or disks, running downloads', zh: '清空目录或磁盘、运行下载的代码' },
  },
  checks: {
    run: (effect, context) => (context.level === 'loose' ? undefined : matchPatterns(effect, context)),
    file: (effect, context) => onHazard(hazardAt(effect, context), context),
    hazard: ({ hazard }, context) => onHazard(hazard, context),
  },
};

function onHazard(hazard: Hazard | undefined, context: RuleContext): Objection | undefined {
  if (!hazard || context.policy.rules.dangerousCommands.disable.includes(hazard.id)) return undefined;
  const catastrophic = hazard.class === 'catastrophic';
  if (!catastrophic && (hazard.class !== 'blacklisted' || context.level === 'loose')) return undefined;
  const advice = catastrophic
    ? 'Do not attempt this by any means. Limit the work to the specific files that the task needs, or ask the user to do it.'
    : 'Tell the user what you need it for, and let them run it.';
  return {
    id: hazard.id,
    decision: 'reject',
    summary: hazard.summary,
    advice,
    catastrophic,
    definite: catastrophic || hazard === commonHazards.downloadAsCode,
  };
}

export function hazardAt(effect: FileEffect, { places, environment, analysis }: RuleContext): Hazard | undefined {
  const { operation, path, recursive, type } = effect;
  if (type === 'unknown' || accessOf(effect) === 'read') return undefined;
  if (operation === 'permissions')
    return isSystemFolder(path) && !places.same(path, analysis.call.workspace) ? pathHazards.permissions : undefined;
  if (DISK_DEVICE.test(path)) return pathHazards.device;
  if (path === '/proc/sysrq-trigger') return commonHazards.power;
  const removes = operation === 'delete' || operation === 'empty';
  // On most Linux systems /bin and /lib are links, and losing the link is as bad.
  if (!(removes || operation === 'move') || !(recursive || type === 'symlink')) return undefined;
  if (places.same(path, environment.home)) return pathHazards.home;
  if (isSystemFolder(path) && !(operation === 'empty' && places.isTempFolder(path))) return pathHazards.system;
  if (places.within(environment.home, path)) return pathHazards.home;
  if (!removes) return undefined;
  // A folder that was renamed earlier in the call is still what it was.
  const original = (!effect.entry?.fresh && effect.entry?.backing) || path;
  const { workspace } = analysis.call;
  if (places.within(workspace, original)) return pathHazards.workspace;
  const repository = /^(.*)\/\.git(\/(objects|refs))?$/i.exec(original)?.[1];
  const isOurs = repository !== undefined && places.within(workspace, repository || '/');
  return isOurs && type !== 'missing' && !effect.entry?.fresh ? pathHazards.history : undefined;
}

function matchPatterns({ words }: RunEffect, { policy }: RuleContext): Objection | undefined {
  const { patterns } = policy.rules.dangerousCommands;
  if (patterns.length === 0) return undefined;
  const spellings = [words.join(' '), quote(words)];
  const pattern = compilePatterns(patterns)
    .find((it) => spellings.some((text) => it.matcher(text).find()))
    ?.pattern();
  if (pattern === undefined) return undefined;
  return {
    id: 'pattern',
    key: pattern,
    decision: 'reject',
    summary: { en: `Runs a command that the policy forbids (${pattern})`, zh: `运行策略禁止的命令（${pattern}）` },
    advice: 'Leave this step to the user, and say so.',
  };
}
