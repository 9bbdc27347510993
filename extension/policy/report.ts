import { Document, isNode, visit } from 'yaml';
import type { Language, Localized } from '../common/localized';
import { oneLine, visible } from '../common/visible';
import type { LayerName } from './layers';
import type { PolicyProblem } from './policy';
import { describeSetting, isListEntry, patchOf } from './settings';
import type { ExplainedSetting, Explanation } from './explanation';

const LAYER_NAMES: Record<LayerName, Localized> = {
  default: { en: 'default', zh: '默认' },
  managed: { en: 'managed', zh: '托管' },
  user: { en: 'user', zh: '用户' },
  plugin: { en: 'plugin', zh: '插件' },
  project: { en: 'project', zh: '项目' },
  override: { en: 'panel', zh: '面板' },
};

const LOCKED = { en: 'locked', zh: '已锁定' };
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

/** Sentences on each setting that is written somewhere, but is not in force. */
export function settingsNotInForce({ masked, locked, suspended, floor, untrusted }: Explanation): Localized[] {
  const because = (setting: ExplainedSetting, en: string, zh: string): Localized => {
    const text = describeSetting(setting);
    return setting.layer === 'override'
      ? {
          en: `The panel's setting ${text} for ${setting.source} ${en}.`,
          zh: `面板中针对 ${setting.source} 的设置 ${text} ${zh}。`,
        }
      : { en: `${text} in ${setting.source} ${en}.`, zh: `${setting.source} 中的 ${text} ${zh}。` };
  };
  return [
    ...masked.map(({ setting, by }) =>
      because(setting, `is masked by the panel's setting for ${by.source}`, `被面板中针对 ${by.source} 的设置覆盖`),
    ),
    ...locked.map((it) =>
      because(it, `is ignored, because ${floor?.file} locks it`, `已被忽略，因为 ${floor?.file} 锁定了它`),
    ),
    ...suspended.map((it) =>
      because(
        it,
        `does not count here, because ${untrusted?.file} is nearer`,
        `在此处不生效，因为 ${untrusted?.file} 更近`,
      ),
    ),
  ];
}

function notes(explanation: Explanation, language: Language): string[] {
  const { settings, untrusted, problems, blocker, floor } = explanation;
  const say = (en: string, zh: string): string => ({ en, zh })[language];
  const layers = settings.filter(({ layer }) => layer !== 'default');
  const lines = [...new Set(layers.map(({ layer, source }) => `${LAYER_NAMES[layer][language]}: ${source}`))];
  if (blocker)
    lines.push(say('Every call is rejected until the error is fixed.', '在修复错误之前，所有调用都会被拒绝。'));
  if (floor) {
    lines.push(
      say(
        `What is marked as locked is fixed by ${floor.file}. No exception, allow rule, grant or pause loosens it.`,
        `标为“已锁定”的内容由 ${floor.file} 固定。例外、allow 规则、授权和暂停都不能放宽它。`,
      ),
    );
  }
  lines.push(...problems.map((problem) => describeProblem(problem, language)));
  lines.push(...settingsNotInForce(explanation).map((sentence) => sentence[language]));
  if (!untrusted?.needTrust.length) return lines;
  return [
    ...lines,
    say(
      `${untrusted.file} is not trusted. These settings can only make exceptions to that file's own rules:`,
      `${untrusted.file} 尚未受信任。以下设置只能对该文件自己的规则构成例外：`,
    ),
    ...untrusted.needTrust.map((setting) => `  ${describeSetting(setting)} (${say('needs trust', '需要信任')})`),
  ];
}

function originOf(setting: ExplainedSetting, { floor, untrusted }: Explanation, language: Language): string {
  const isLocked = isListEntry(setting) ? setting.layer === 'managed' : floor?.locks.includes(setting.key);
  const namesFile = setting.layer === 'project' && Boolean(untrusted?.replaces.length);
  const parts = [
    LAYER_NAMES[setting.layer][language],
    namesFile && oneLine(setting.source),
    isLocked && LOCKED[language],
  ];
  return parts.filter(Boolean).join(', ');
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
    node.comment = ` ${originOf(setting, explanation, language)}`;
    visit(node, { Collection: (_, collection) => void (collection.flow = true) });
  }
  const title = { en: `The effective policy for ${workspace}`, zh: `${workspace} 的生效策略` }[language];
  const header = [title, ...notes(explanation, language)].map((line) => `# ${oneLine(line)}\n`).join('');
  return `${header}\n${visible(document.toString({ lineWidth: 0 }))}`;
}
