import type { Localized } from '../common/localized';
import type { Explanation } from '../policy/explanation';
import { settingsNotInForce } from '../policy/report';
import type { Check } from './check';

const SEE_LAYERS: Localized = {
  en: '`tool-guard policy show`, or "Tool Guard: Show Effective Policy", names the layer that each value comes from.',
  zh: '`tool-guard policy show` 或“Tool Guard: 显示生效策略”会指出每个值来自哪一层。',
};

function warning(summary: Localized, fix: Localized): Check {
  return { status: 'warning', summary, fix };
}

/** Doctor's lines on the policy that is in force for one folder. */
export function checkPolicy(folder: string, explanation: Explanation): Check[] {
  const { problems, blocker, floor, untrusted, level, isEnabled, settings } = explanation;
  const checks = problems.map(({ severity, file, line, message, localized }): Check => {
    const where = line === undefined ? file : `${file}:${line}`;
    const fix =
      blocker?.file === file
        ? { en: `Every call is rejected until ${file} is fixed.`, zh: `在修复 ${file} 之前，所有调用都会被拒绝。` }
        : { en: `Edit ${file}.`, zh: `请编辑 ${file}。` };
    return {
      status: severity,
      summary: { en: `${where}: ${message}`, zh: `${where}: ${localized?.zh ?? message}` },
      fix,
    };
  });
  if (blocker) return checks;
  if (floor) {
    const locks = floor.locks.join(', ');
    const summary = {
      en: `The managed policy ${floor.file} applies${locks && `, and locks ${locks}`}`,
      zh: `托管策略 ${floor.file} 已生效${locks && `，并锁定了 ${locks}`}`,
    };
    checks.push({ status: 'ok', summary });
  }
  checks.push(...settingsNotInForce(explanation).map((sentence) => warning(sentence, SEE_LAYERS)));
  if (untrusted?.needTrust.length) {
    const summary = {
      en: `${untrusted.file} is not trusted, so it can only tighten`,
      zh: `${untrusted.file} 尚未受信任，因此只能收紧规则`,
    };
    checks.push(
      warning(summary, {
        en: 'Review it with "Tool Guard: Trust Project Policy" in VS Code, or with `tool-guard policy trust`.',
        zh: '请在 VS Code 中通过“Tool Guard: 信任项目策略”，或通过 `tool-guard policy trust` 审阅该文件。',
      }),
    );
  }
  if (!isEnabled)
    return [...checks, warning({ en: `The guard is off for ${folder}`, zh: `${folder} 的防护已关闭` }, SEE_LAYERS)];
  const off = settings
    .filter(({ path, value, layer }) => path[0] === 'rules' && path[2] === 'enabled' && !value && layer !== 'default')
    .map(({ path }) => path[1])
    .join(', ');
  const summary = {
    en: `The policy for ${folder} is at level ${level}${off && `, with ${off} off`}`,
    zh: `${folder} 的策略级别为 ${level}${off && `，已关闭 ${off}`}`,
  };
  return [...checks, { status: 'ok', summary }];
}
