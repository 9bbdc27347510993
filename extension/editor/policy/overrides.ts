import { oneLine } from '../../common/visible';
import { describeSetting, type Setting, settingsOf } from '../../policy/settings';
import { windowFolders } from '../feed';
import { confirm, inform } from '../notifications/messages';
import type { Environment } from '../../common/environment';
import type { Controls } from '../../guard/controls';
import type { PolicyStore } from '../../policy/store';
import { pickAmong } from './folders';

function overriddenFolders(policies: PolicyStore, environment: Environment): string[] {
  const settings = windowFolders()
    .map((workspace) => policies.explain({ workspace, environment }))
    .flatMap(({ settings, locked }) => [...settings, ...locked]);
  return [...new Set(settings.filter(({ layer }) => layer === 'override').map(({ source }) => source))];
}

/** A quick fix names the folder and the key. It still asks, because a reset can loosen the guard. */
export async function resetOverrides(
  policies: PolicyStore,
  environment: Environment,
  controls: Controls,
  [namedFolder, namedKey]: unknown[],
): Promise<void> {
  const nothing = { en: 'Nothing has been set in the panel for this folder.', zh: '面板中没有针对此文件夹的设置。' };
  const folders = typeof namedFolder === 'string' ? [namedFolder] : overriddenFolders(policies, environment);
  if (folders.length === 0) return inform(nothing);
  const folder = await pickAmong(folders);
  if (!folder) return;
  const key = typeof namedKey === 'string' ? namedKey : undefined;
  const settings = overridesOf(policies, folder, key);
  if (settings.length === 0) return inform(nothing);
  const question = {
    en: 'Drop these settings, so that the policy files apply again?',
    zh: '要删除这些设置，让策略文件重新生效吗？',
  };
  const detail = [folder, '', ...settings.map((setting) => `• ${describeSetting(setting)}`)].map(oneLine).join('\n');
  const buttons = { no: { en: 'Keep', zh: '保留' }, yes: { en: 'Reset', zh: '重置' } };
  if (await confirm(question, detail, buttons)) dropOverrides(policies, controls, folder, key);
}

/** Without a key it drops all that is set for the folder. */
export function dropOverrides(policies: PolicyStore, controls: Controls, folder: string, key?: string): void {
  const dropped = overridesOf(policies, folder, key).map(describeSetting).join('; ');
  policies.resetOverride(folder, key);
  controls.recordChange({ en: `Reset the panel's settings: ${dropped}`, zh: `已重置面板设置：${dropped}` }, folder);
}

function overridesOf(policies: PolicyStore, folder: string, key: string | undefined): Setting[] {
  return settingsOf(policies.overrideOf(folder)).filter((setting) => key === undefined || setting.key === key);
}
