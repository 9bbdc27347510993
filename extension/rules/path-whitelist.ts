import type { Localized } from '../common/localized';
import { accessOf, type FileEffect } from '../effects/core/effect';
import { isSessionOutput } from '../effects/disk/ownership';
import type { GrantScope } from './finding';
import { isSystemFolder } from './support/places';
import { folderOf, folderScope, readsFile, type Rule, type RuleContext } from './rule';
import { describeFileEffect } from './support/wording';

const OUTSIDE: Localized = { en: ', outside the allowed folders', zh: '（不在允许的文件夹内）' };
const READ_ONLY: Localized = { en: ', in a read-only folder', zh: '（位于只读文件夹内）' };
/** Commands may read these as well as installed software, but they are no toolchain. */
const MACHINE_FACTS = /^(\/private)?\/(etc|proc|sys|dev)(\/|$)|^[A-Z]:\/Windows(\/|$)/;
const DOING = {
  read: { en: 'reading files', zh: '读取文件' },
  write: { en: 'writing files', zh: '写入文件' },
  delete: { en: 'deleting files', zh: '删除文件' },
};

export const pathWhitelist: Rule = {
  descriptor: {
    name: 'pathWhitelist',
    title: { en: 'Path whitelist', zh: '路径白名单' },
    description: { en: 'Files outside the workspace', zh: '工作区之外的文件' },
    fromLevel: 'standard',
    grantable: true,
  },
  checks: {
    file(effect, context) {
      const { places } = context;
      if (effect.type === 'unknown') return undefined;
      const access = accessOf(effect);
      const changes = access !== 'read';
      if (changes ? mayChange(effect, context) : mayRead(effect, context)) return undefined;
      if (places.isAgentOwn(effect.path)) return undefined;
      const remark = places.isReadable(effect.path) ? READ_ONLY : OUTSIDE;
      const summary = describeFileEffect(effect, places.show(effect.path), { remark });
      const advice = adviceFor(context);
      const repositoryScope = changes ? undefined : scopeOfRepository(effect, context);
      const readableFolder = changes ? undefined : folderToOpen(effect, context);
      if (effect.via === 'tool' && !repositoryScope)
        return { id: 'tool-outside', decision: 'reject', summary, advice, readableFolder };
      const scope = repositoryScope ?? folderScope(access, DOING[access], folderOf(effect), context);
      return {
        id: `${access}-outside`,
        decision: 'approve',
        urgent: changes,
        summary,
        advice,
        scope,
        readableFolder,
      };
    },
  },
};

function adviceFor({ agent }: RuleContext): string {
  const how = Object.hasOwn(agent.tools, 'guard_whitelist_add')
    ? 'call guard_whitelist_add, which asks the user to open it'
    : 'ask the user to add it to the whitelist';
  return `Work inside the workspace. If the task needs that folder, ${how}.`;
}

/** The grant for a read elsewhere in the workspace's own repository, such as a monorepo's root. */
function scopeOfRepository(
  { path }: FileEffect,
  { analysis, stakes, places, environment }: RuleContext,
): GrantScope | undefined {
  const root = stakes.repositories.around(analysis.call.workspace)?.root;
  if (root === undefined || !places.within(path, root) || places.within(environment.home, root) || isSystemFolder(root))
    return undefined;
  const shown = places.show(root);
  return {
    key: `repository:${root}`,
    label: { en: `reading files in the repository ${shown}`, zh: `读取仓库 ${shown} 中的文件` },
  };
}

/** The folder that one click may open for reading. Home, system folders and those around the workspace hold too much. */
function folderToOpen(effect: FileEffect, { analysis, places, environment }: RuleContext): string | undefined {
  const folder = folderOf(effect);
  const holdsMuch = [environment.home, analysis.call.workspace].some((it) => places.within(it, folder));
  return holdsMuch || isSystemFolder(folder) || places.isTempFolder(folder) ? undefined : folder;
}

function mayChange({ path, via, operation }: FileEffect, { places }: RuleContext): boolean {
  if (places.isWritable(path)) return true;
  // Everything in the temp folder includes other programs' files.
  return via === 'command' && places.isScratch(path) && !(operation === 'empty' && places.isTempFolder(path));
}

function mayRead(effect: FileEffect, { places, analysis, memory }: RuleContext): boolean {
  const { path, via } = effect;
  if (via === 'command' && (!readsFile(effect) || effect.entry?.fresh)) return true;
  if (places.isReadable(path) || places.isSavedOutput(path)) return true;
  if (places.isToolchain(path) && (via === 'command' || !MACHINE_FACTS.test(path))) return true;
  if (!places.isScratch(path)) return places.isAgentReadable(path);
  return (
    via === 'command' ||
    (effect.entry !== undefined && isSessionOutput(effect.entry, analysis.disk, memory)) ||
    places.isAgentReadable(path)
  );
}
