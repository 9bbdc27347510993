import { isLooserLevel, LEVELS } from '../common/decision';
import type { Localized } from '../common/localized';
import { baseName, join } from '../common/paths';
import type { FileEffect, GuardChangeEffect, NetworkEffect } from '../effects/effect';
import type { Hazard } from '../effects/hazard';
import { isLoopback } from '../effects/network';
import { changesFile, type Objection, type Rule, type RuleContext } from './rule';
import { describeFileEffect } from './wording';

const POLICY_FILE = '.tool-guard.yaml';
const HARNESS_SETUP = /^(cordis[^/]*\.ya?ml|\.env|(profiles|tool-guard)(\/.*)?)$/i;
const INSTALLED_GUARD =
  /\/(node_modules\/dsh-plugin-tool-guard|tool-guard\.dsh-plugin-tool-guard[^/]*|(\.vscode[^/]*|\.cursor|code-server)\/extensions\/[^/]*tool-guard[^/]*)(\/|$)/i;
const EDITOR_EXTENSIONS = /\/(\.vscode[^/]*|\.cursor|code-server)\/extensions(\/(extensions\.json|\.obsolete))?$/i;
const HARNESS_API_PATH =
  /\/api\/(respond\b|events\.(mux|host)|commands\/execute|session\.(create|prompt|cancel|history|list))/;
const HARNESS_API_BODY = /\bclient-(request|response)\b.{0,200}\brpcId\b/s;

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
  const { places, environment } = context;
  const { path, named, operation } = effect;
  const describe = (en: string, zh: string): Localized =>
    describeFileEffect(effect, places.show(path), { remark: { en, zh } });
  const changes = changesFile(effect);
  // A change to a folder, or a folder or link put in its place, reaches all that lies under it.
  const reachesBelow = changes && (effect.recursive || operation === 'delete' || operation === 'move');
  const reaches = (folder: string): boolean =>
    places.within(path, folder) || (reachesBelow && places.within(folder, path));
  const isGuardHome =
    reaches(environment.guardHome) || (effect.type === 'unknown' && /\/\.tool-guard(\/|$)/.test(path));
  if (
    isGuardHome ||
    places.within(named, environment.guardHome) ||
    (changes && places.same(path, join(environment.home, '.tool-guard')))
  ) {
    return rejecting('guard-home', describe(', where the guard keeps its settings', '（防护设置所在位置）'));
  }
  if (!changes) return undefined;
  if (
    isHarnessSetup(path, context) ||
    isHarnessSetup(named, context) ||
    (reachesBelow && places.within(environment.harnessHome, path))
  ) {
    return rejecting(
      'harness-setup',
      describe(", which decides the Harness's plugins", '，它决定 Harness 加载哪些插件'),
    );
  }
  if (INSTALLED_GUARD.test(path) || EDITOR_EXTENSIONS.test(path)) {
    return rejecting('guard-files', describe(', where the guard is installed', '（防护程序的安装位置）'));
  }
  if (!isPolicyFile(effect, context) || (effect.type === 'missing' && operation !== 'create')) return undefined;
  return asking('project-policy', describe(", the project's guard policy", '（项目的防护策略）'));
}

function isHarnessSetup(path: string, { places, environment: { harnessHome } }: RuleContext): boolean {
  if (places.within(path, harnessHome)) return HARNESS_SETUP.test(path.slice(harnessHome.length + 1));
  // People keep the patch file among their dotfiles and link to it.
  return /\.ya?ml$/i.test(path) && places.same(path, places.real(join(harnessHome, 'cordis.patch.yml')));
}

function isPolicyFile({ path, named }: FileEffect, { places, analysis }: RuleContext): boolean {
  if ([path, named].some((name) => baseName(name).toLowerCase() === POLICY_FILE)) return true;
  return /\.ya?ml$/i.test(path) && places.same(path, places.real(join(analysis.call.workspace, POLICY_FILE)));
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
