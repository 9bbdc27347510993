import type { Localized } from '../common/localized';
import { accessOf, type FileEffect } from '../effects/core/effect';
import { folderOf, folderScope, readsFile, type Rule, type RuleContext } from './rule';
import { describeFileEffect } from './support/wording';

const OUTSIDE: Localized = { en: ', outside the allowed folders', zh: '（不在允许的文件夹内）' };
const READ_ONLY: Localized = { en: ', in a read-only folder', zh: '（位于只读文件夹内）' };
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
  check(effect, context) {
    const { places } = context;
    if (effect.kind !== 'file' || effect.type === 'unknown' || places.isAgentOwn(effect.path)) return undefined;
    const access = accessOf(effect);
    const changes = access !== 'read';
    if (changes ? mayChange(effect, context) : mayRead(effect, context)) return undefined;
    const remark = places.isReadable(effect.path) ? READ_ONLY : OUTSIDE;
    const summary = describeFileEffect(effect, places.show(effect.path), { remark });
    const advice = 'Work inside the workspace. If the task needs that folder, ask the user to add it to the whitelist.';
    if (effect.via === 'tool') return { id: 'tool-outside', decision: 'reject', summary, advice };
    const scope = folderScope(access, DOING[access], folderOf(effect), context);
    return {
      id: `${access}-outside`,
      decision: 'approve',
      urgent: changes,
      summary,
      advice,
      scope,
    };
  },
};

function mayChange({ path, via, operation }: FileEffect, { places }: RuleContext): boolean {
  if (places.isWritable(path)) return true;
  // Everything in the temp folder includes other programs' files.
  return via === 'command' && places.isScratch(path) && !(operation === 'empty' && places.isTempFolder(path));
}

function mayRead(effect: FileEffect, { places }: RuleContext): boolean {
  const { path, via } = effect;
  if (via === 'command' && (!readsFile(effect) || effect.entry?.fresh)) return true;
  if (places.isReadable(path) || places.isSavedOutput(path)) return true;
  return (via === 'command' && (places.isScratch(path) || places.isToolchain(path))) || places.isAgentReadable(path);
}
