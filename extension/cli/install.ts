import path from 'node:path';
import type { Command } from 'commander';
import { version } from '../../package.json';
import { currentEnvironment } from '../agents/environment';
import { mountPlugin, unmountPlugin } from '../agents/harness/install/mount';
import { removePackageCommand } from '../agents/harness/install/profiles';
import { say } from './terminal';

export function addInstallCommands(program: Command): void {
  program.command('install').description('mount the plugin for every Harness profile').action(install);
  program.command('uninstall').description('unmount the plugin; policies and logs stay').action(uninstall);
}

function install(): void {
  const pluginFile = path.join(__dirname, 'plugin.mjs');
  const { patchFile, changed } = mountPlugin({ environment: currentEnvironment(), pluginFile, version });
  say(
    changed
      ? { en: `Tool Guard ${version} is mounted in ${patchFile}.`, zh: `Tool Guard ${version} 已挂载到 ${patchFile}。` }
      : {
          en: `Tool Guard ${version} was already mounted in ${patchFile}.`,
          zh: `Tool Guard ${version} 已在 ${patchFile} 中，无需更改。`,
        },
  );
}

function uninstall(): void {
  const { patchFile, changed, packagedIn } = unmountPlugin(currentEnvironment());
  say(
    changed
      ? { en: `Tool Guard is unmounted from ${patchFile}.`, zh: `已从 ${patchFile} 卸载 Tool Guard。` }
      : { en: `Tool Guard was not mounted in ${patchFile}.`, zh: `${patchFile} 中没有挂载 Tool Guard。` },
  );
  for (const profile of packagedIn) {
    const command = removePackageCommand(profile);
    say({
      en: `Profile ${profile.name} still has it as a package. To remove that, run: ${command}`,
      zh: `配置 ${profile.name} 仍以软件包形式加载它。如需移除，请运行：${command}`,
    });
  }
}
