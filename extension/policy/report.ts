import { Document, isNode, visit } from 'yaml';
import type { Language, Localized } from '../common/localized';
import { oneLine, visible } from '../common/visible';
import type { LayerName } from './layers';
import type { PolicyProblem } from './policy';
import { describeSetting, isListEntry, patchOf } from './settings';
import type { Explanation } from './stack';

const LAYER_NAMES: Record<LayerName, Localized> = {
  default: { en: 'default', zh: '默认' },
  user: { en: 'user', zh: '用户' },
  plugin: { en: 'plugin', zh: '插件' },
  project: { en: 'project', zh: '项目' },
  override: { en: 'panel', zh: '面板' },
};

const SEVERITIES = { error: { en: 'error', zh: '错误' }, warning: { en: 'warning', zh: '警告' } };

/** `file:line: severity: message`, as compilers write it. */
export function describeProblem(
  { file, line, severity, message, localized }: PolicyProblem,
  language: Language,
): string {
  return oneLine(
    `${file}${line === undefined ? '' : `:${line}`}: ${SEVERITIES[severity][language]}: ${localized?.[language] ?? message}`,
  );
}

function notes({ settings, masked, untrusted, problems, blocker }: Explanation, language: Language): string[] {
  const say = (text: Localized): string => text[language];
  const layers = settings.filter(({ layer }) => layer !== 'default');
  const lines = [...new Set(layers.map(({ layer, source }) => `${say(LAYER_NAMES[layer])}: ${source}`))];
  if (blocker)
    lines.push(
      say({ en: 'Every call is rejected until the error is fixed.', zh: '在修复错误之前，所有调用都会被拒绝。' }),
    );
  const masks = masked.map(({ setting, by }) =>
    say({
      en: `${describeSetting(setting)} in ${setting.source} is masked by the panel's setting for ${by.source}.`,
      zh: `${setting.source} 中的 ${describeSetting(setting)} 被面板中针对 ${by.source} 的设置覆盖。`,
    }),
  );
  const waiting = new Set(untrusted?.needTrust);
  const untrustedLines = untrusted
    ? [
        say({
          en: `${untrusted.file} is not trusted, so it can only tighten what follows:`,
          zh: `${untrusted.file} 尚未受信任，只能收紧以下策略：`,
        }),
        ...untrusted.settings.map((setting) => {
          const state = waiting.has(setting) ? { en: 'needs trust', zh: '需要信任' } : { en: 'applies', zh: '已生效' };
          return `  ${describeSetting(setting)} (${say(state)})`;
        }),
      ]
    : [];
  return [...lines, ...problems.map((problem) => describeProblem(problem, language)), ...masks, ...untrustedLines];
}

/** The effective policy as YAML, each value with its layer in a comment. */
export function describeExplanation(explanation: Explanation, workspace: string, language: Language): string {
  const { settings } = explanation;
  const document = new Document(patchOf(settings), { aliasDuplicateObjects: false });
  const lengths = new Map<string, number>();
  for (const setting of settings) {
    const index = lengths.get(setting.key) ?? 0;
    lengths.set(setting.key, index + 1);
    const node = document.getIn(isListEntry(setting) ? setting.path.with(-1, index) : setting.path, true);
    if (!isNode(node)) continue;
    node.comment = ` ${LAYER_NAMES[setting.layer][language]}`;
    visit(node, { Collection: (_, collection) => void (collection.flow = true) });
  }
  const title = { en: `The effective policy for ${workspace}`, zh: `${workspace} 的生效策略` }[language];
  const header = [title, ...notes(explanation, language)].map((line) => `# ${oneLine(line)}\n`).join('');
  return `${header}\n${visible(document.toString({ lineWidth: 0 }))}`;
}
