import { isLooserLevel, LEVELS } from '../common/decision';
import type { Localized } from '../common/localized';
import type { FileEffect, GuardChangeEffect, NetworkEffect } from '../effects/core/effect';
import type { Hazard } from '../effects/core/hazard';
import { isLoopback } from '../effects/core/network';
import { isKnown } from '../effects/core/value';
import { lockOn } from '../policy/floor';
import type { PolicyPatch } from '../policy/schema';
import type { Objection } from './finding';
import { type ProtectedPlace, protectedPlaceOf } from './support/protected-files';
import type { Rule, RuleContext } from './rule';
import { describeFileEffect } from './support/wording';

const PLACES: Record<ProtectedPlace, Localized> = {
  'guard-home': { en: ', where the guard keeps its settings', zh: '（防护设置所在位置）' },
  'managed-policy': { en: ", where the administrator's guard policy is kept", zh: '（管理员的防护策略所在位置）' },
  'agent-setup': { en: ', which decides whether an agent is guarded', zh: '，它决定智能体是否受到防护' },
  'agent-settings': { en: ", which can switch an agent's hooks off", zh: '，它可以关闭智能体的钩子' },
  'guard-files': { en: ', where the guard is installed', zh: '（防护程序的安装位置）' },
  'project-policy': { en: ", the project's guard policy", zh: '（项目的防护策略）' },
};

const ASK_USER = 'Only the user can change the guard. Tell them what you need.';

export const selfProtection: Rule = {
  descriptor: {
    name: 'selfProtection',
    inProjectScripts: 'all',
    title: { en: 'Self-protection', zh: '自我保护' },
    description: { en: 'Always on', zh: '始终开启' },
    holdsWhilePaused: true,
    holdsWhileDisabled: true,
  },
  checks: {
    file: onFile,
    hazard: ({ hazard }) => onHazard(hazard),
    guardChange: onGuardChange,
    network: (effect, context) =>
      callsAgent(effect, context)
        ? rejecting('agent-api', { en: "Calls the agent's own web API", zh: '调用智能体自身的 Web API' })
        : undefined,
  },
};

function rejecting(id: string, summary: Localized): Objection {
  return { id, decision: 'reject', summary, advice: ASK_USER };
}

function asking(id: string, summary: Localized): Objection {
  return { ...rejecting(id, summary), decision: 'approve', urgent: true };
}

function onHazard({ id, class: kind, summary }: Hazard): Objection | undefined {
  if (kind === 'tampering') return rejecting(id, summary);
  return kind === 'agentCode' ? asking(id, summary) : undefined;
}

function onFile(effect: FileEffect, context: RuleContext): Objection | undefined {
  const place = protectedPlaceOf(effect, context);
  if (!place) return undefined;
  const summary = describeFileEffect(effect, context.places.show(effect.path), { remark: PLACES[place] });
  return (place === 'project-policy' || place === 'agent-settings' ? asking : rejecting)(place, summary);
}

function callsAgent({ host, port, url, body }: NetworkEffect, { analysis, agents }: RuleContext): boolean {
  if (host !== undefined && !isLoopback(host)) return false;
  if (port !== undefined && Number(port) === analysis.call.agentPort) return true;
  return agents.some(({ webApi }) => {
    if (!webApi) return false;
    const namesIt = url.origins.some((origin) => origin.kind === 'variable' && origin.name === webApi.urlVariable);
    // On any other port, the same path belongs to the user's own server.
    const mayBeItsPort = port === undefined ? !isKnown(url) : Number(port) === webApi.usualPort;
    return namesIt || webApi.body.test(body.text) || (mayBeItsPort && webApi.path.test(url.text));
  });
}

function onGuardChange({ change }: GuardChangeEffect, { level, policy, floor }: RuleContext): Objection | undefined {
  const locked = (id: string, patch: PolicyPatch): Objection | undefined => {
    const lock = lockOn({ floor }, patch);
    return (
      lock && { ...rejecting(id, lock), advice: 'Only an administrator can change this. Tell the user what you need.' }
    );
  };
  const loosening = (id: string, en: string, zh: string): Objection => ({ ...asking(id, { en, zh }), loosens: true });
  if (change.setting === 'whitelist') {
    return (
      locked('widen-whitelist', { rules: { pathWhitelist: { paths: [change.path] } } }) ??
      loosening('widen-whitelist', `Adds ${change.path} to the allowed folders`, `将 ${change.path} 加入允许的文件夹`)
    );
  }
  if (change.setting === 'pause') {
    if (!policy.allowPause) {
      const forbidden = { en: 'Pauses the guard, which the policy forbids', zh: '暂停防护，但策略不允许暂停' };
      return locked('pause-forbidden', { allowPause: true }) ?? rejecting('pause-forbidden', forbidden);
    }
    return level === 'strict'
      ? rejecting('pause-at-strict', {
          en: 'Pauses the guard, which the strict level forbids',
          zh: '暂停防护，但严格级别不允许暂停',
        })
      : loosening('pause-guard', 'Pauses the guard, so that every call runs', '暂停防护，所有调用都将直接运行');
  }
  const wanted = LEVELS.find((it) => it === change.level.trim().toLowerCase());
  if (!wanted || !isLooserLevel(wanted, level)) return undefined;
  return (
    locked('lower-level', { securityLevel: wanted }) ??
    loosening(
      'lower-level',
      `Lowers the security level from ${level} to ${wanted}`,
      `将安全级别从 ${level} 降为 ${wanted}`,
    )
  );
}
