import { isLooserLevel, LEVELS } from '../common/decision';
import type { Localized } from '../common/localized';
import type { FileEffect, GuardChangeEffect, NetworkEffect } from '../effects/core/effect';
import type { Hazard } from '../effects/core/hazard';
import { isLoopback } from '../effects/core/network';
import { type ProtectedPlace, protectedPlaceOf } from './support/protected-files';
import type { Objection, Rule, RuleContext } from './rule';
import { describeFileEffect } from './support/wording';

const HARNESS_API_PATH =
  /\/api\/(respond\b|events\.(mux|host)|commands\/execute|session\.(create|prompt|cancel|history|list))/;
const HARNESS_API_BODY = /\bclient-(request|response)\b.{0,200}\brpcId\b/s;

const PLACES: Record<ProtectedPlace, Localized> = {
  'guard-home': { en: ', where the guard keeps its settings', zh: '（防护设置所在位置）' },
  'harness-setup': { en: ", which decides the Harness's plugins", zh: '，它决定 Harness 加载哪些插件' },
  'guard-files': { en: ', where the guard is installed', zh: '（防护程序的安装位置）' },
  'project-policy': { en: ", the project's guard policy", zh: '（项目的防护策略）' },
};

const ASK_USER = 'Only the user can change the guard. Tell them what you need.';

export const selfProtection: Rule = (effect, context) => {
  if (effect.kind === 'file') return onFile(effect, context);
  if (effect.kind === 'hazard') return onHazard(effect.hazard);
  if (effect.kind === 'guardChange') return onGuardChange(effect, context);
  if (effect.kind !== 'network' || !callsHarness(effect, context)) return undefined;
  return rejecting('harness-api', { en: "Calls the Harness's own web API", zh: '调用 Harness 自身的 Web API' });
};

function rejecting(id: string, summary: Localized): Objection {
  return { rule: 'selfProtection', id, decision: 'reject', summary, advice: ASK_USER };
}

function asking(id: string, summary: Localized): Objection {
  return { ...rejecting(id, summary), decision: 'approve', urgent: true };
}

function onHazard({ id, class: kind, summary }: Hazard): Objection | undefined {
  if (kind === 'tampering') return rejecting(id, summary);
  return kind === 'harnessCode' ? asking(id, summary) : undefined;
}

function onFile(effect: FileEffect, context: RuleContext): Objection | undefined {
  const place = protectedPlaceOf(effect, context);
  if (!place) return undefined;
  const summary = describeFileEffect(effect, context.places.show(effect.path), { remark: PLACES[place] });
  return (place === 'project-policy' ? asking : rejecting)(place, summary);
}

function callsHarness({ host, port, url, body }: NetworkEffect, { environment }: RuleContext): boolean {
  if (host !== undefined && !isLoopback(host)) return false;
  const isHarnessPort = host !== undefined && port !== undefined && Number(port) === environment.harnessPort;
  return isHarnessPort || HARNESS_API_PATH.test(url.text) || HARNESS_API_BODY.test(body.text);
}

function onGuardChange({ change }: GuardChangeEffect, { level }: RuleContext): Objection | undefined {
  const loosening = (id: string, en: string, zh: string): Objection => ({ ...asking(id, { en, zh }), loosens: true });
  if (change.setting === 'whitelist') {
    return loosening(
      'widen-whitelist',
      `Adds ${change.path} to the allowed folders`,
      `将 ${change.path} 加入允许的文件夹`,
    );
  }
  if (change.setting === 'pause') {
    return level === 'strict'
      ? rejecting('pause-at-strict', {
          en: 'Pauses the guard, which the strict level forbids',
          zh: '暂停防护，但严格级别不允许暂停',
        })
      : loosening('pause-guard', 'Pauses the guard, so that every call runs', '暂停防护，所有调用都将直接运行');
  }
  const wanted = LEVELS.find((it) => it === change.level.trim().toLowerCase());
  if (!wanted || !isLooserLevel(wanted, level)) return undefined;
  return loosening(
    'lower-level',
    `Lowers the security level from ${level} to ${wanted}`,
    `将安全级别从 ${level} 降为 ${wanted}`,
  );
}
