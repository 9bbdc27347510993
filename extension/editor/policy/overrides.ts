import { oneLine } from '../../common/visible';
import type { RemoteGuard } from '../guard-thread';
import { confirm, inform } from '../notifications/messages';
import { pickAmong } from './folders';

/** A quick fix names the folder and the key. It still asks, because a reset can loosen the guard. */
export async function resetOverrides({ policies }: RemoteGuard, [namedFolder, namedKey]: unknown[]): Promise<void> {
  const nothing = { en: 'Nothing has been set in the panel for this folder.', zh: '面板中没有针对此文件夹的设置。' };
  const folders = typeof namedFolder === 'string' ? [namedFolder] : await policies.overriddenFolders();
  if (folders.length === 0) return inform(nothing);
  const folder = await pickAmong(folders);
  if (!folder) return;
  const key = typeof namedKey === 'string' ? namedKey : undefined;
  const settings = await policies.overrides(folder, key);
  if (settings.length === 0) return inform(nothing);
  const question = {
    en: 'Drop these settings, so that the policy files apply again?',
    zh: '要删除这些设置，让策略文件重新生效吗？',
  };
  const detail = [folder, '', ...settings.map((setting) => `• ${setting}`)].map(oneLine).join('\n');
  const buttons = { no: { en: 'Keep', zh: '保留' }, yes: { en: 'Reset', zh: '重置' } };
  if (await confirm(question, detail, buttons)) await policies.dropOverrides(folder, key);
}
