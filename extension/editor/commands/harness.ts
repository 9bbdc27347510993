import type { Localized } from '../../common/localized';
import { type Check, diagnose } from '../../agents/doctor';
import { type MountRequest, mountPlugin, unmountPlugin } from '../../agents/harness/install/mount';
import { removePackageCommand } from '../../agents/harness/install/profiles';
import { localize } from '../localize';
import { confirm, inform, warn } from '../notifications/messages';
import type { Services } from '../services';

export function mountRequest({ context, environment, version }: Services): MountRequest {
  return { environment, version, pluginFile: context.asAbsolutePath('dist/plugin.mjs') };
}

export function connectHarness(services: Services): void {
  const { changed } = mountPlugin(mountRequest(services));
  services.feed.requestUpdate();
  inform(
    changed
      ? {
          en: 'The plugin is mounted. Use dsh as usual.',
          zh: '插件已挂载，照常使用 dsh 即可。',
        }
      : {
          en: 'The plugin is mounted already. Doctor can check it.',
          zh: '插件此前已挂载，可用“诊断”检查。',
        },
  );
}

export async function disconnectHarness({ environment, feed }: Services): Promise<void> {
  const isSure = await confirm(
    { en: 'Disconnect the Harness?', zh: '断开 Harness？' },
    localize({
      en: 'The plugin is unmounted, and no tool call is checked any more.',
      zh: '插件将被卸下，工具调用不再接受任何检查。',
    }),
    { no: { en: 'Stay Connected', zh: '保持连接' }, yes: { en: 'Disconnect', zh: '断开' } },
  );
  if (!isSure) return;
  const removals = unmountPlugin(environment).packagedIn.map(removePackageCommand).join('; ');
  feed.requestUpdate();
  if (!removals) return inform({ en: 'The plugin is unmounted.', zh: '插件已卸下。' });
  warn({
    en: `The guard is still installed as a package. To remove that too, run: ${removals}`,
    zh: `防护仍以软件包的形式安装着。如需一并移除，请运行：${removals}`,
  });
}

const MARKS: Record<Check['status'], string> = { ok: '✓', warning: '!', error: '✗' };
const REPORT_NAME: Localized = { en: 'Tool Guard Doctor.txt', zh: 'Tool Guard 诊断.txt' };

export async function doctor({ environment, version, feed, documents, policies }: Services): Promise<void> {
  const workspaces = feed.folders.length > 0 ? feed.folders : [environment.home];
  const checks = await diagnose({ environment, version, workspaces, policies });
  const paragraphs = checks.map(
    ({ status, summary, fix }) => `${MARKS[status]} ${localize(summary)}\n${fix ? `  ${localize(fix)}\n` : ''}`,
  );
  await documents.show(localize(REPORT_NAME), paragraphs.join('\n'));
}
