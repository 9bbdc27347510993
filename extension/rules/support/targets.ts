import type { Localized } from '../../common/localized';
import type { HazardEffect } from '../../effects/core/effect';
import { type Target, type TargetKind, type TargetPart, wordsInName } from '../../effects/core/target';
import { display, isKnown, literal } from '../../effects/core/value';
import type { GrantScope } from '../finding';
import type { RuleContext } from '../rule';
import { targetOf } from './pushes';

const NOUNS: Record<TargetKind, Localized> = {
  account: { en: 'account', zh: '账户' },
  app: { en: 'app', zh: '应用' },
  branch: { en: 'branch', zh: '分支' },
  cluster: { en: 'cluster', zh: '集群' },
  container: { en: 'container', zh: '容器' },
  context: { en: 'context', zh: '上下文' },
  database: { en: 'database', zh: '数据库' },
  environment: { en: 'environment', zh: '环境' },
  folder: { en: 'folder', zh: '文件夹' },
  hint: { en: 'for', zh: '用于' },
  host: { en: 'host', zh: '主机' },
  image: { en: 'image', zh: '镜像' },
  namespace: { en: 'namespace', zh: '命名空间' },
  package: { en: 'package', zh: '软件包' },
  project: { en: 'project', zh: '项目' },
  pullRequest: { en: 'pull request', zh: '拉取请求' },
  recipient: { en: 'to', zh: '收件人' },
  registry: { en: 'registry', zh: '仓库' },
  remote: { en: 'remote', zh: '远程仓库' },
  repository: { en: 'repository', zh: '代码仓库' },
  resource: { en: 'resource', zh: '资源' },
  settings: { en: 'settings in', zh: '配置文件' },
  stack: { en: 'stack', zh: '堆栈' },
  task: { en: 'task', zh: '任务' },
};
/** What the name `.` stands for. */
const DEFAULTS: Partial<Record<TargetKind, Localized>> = {
  branch: { en: 'the default branch', zh: '默认分支' },
  context: { en: 'the current context', zh: '当前上下文' },
  project: { en: 'the linked project', zh: '已关联的项目' },
  folder: { en: 'from this workspace', zh: '来自此工作区' },
};

/** Names of this kind are chosen for what they hold, so `live` in one says nothing about where it goes. */
const NEVER_PRODUCTION: ReadonlySet<TargetKind> = new Set(['package', 'pullRequest', 'recipient', 'repository']);
const LIVE_TOOL = /live[-_ ]?(preview|reload|server|share|view)/gi;
/** A branch such as `fix/prod-crash` is about production, and is not deployed to it. */
const TOPIC_BRANCH = /^(feat|feature|fix|bugfix|hotfix|chore|docs|test|refactor|ci|wip)[/-]/;
/** `non-prod` and `pre-prod` are not production. */
const NEGATES = /^(non|not|pre)$/;
/** A prompt must be able to spell out all that its grant covers. */
const MOST_PARTS = 8;
const LONGEST_NAME = 120;

/** Whether a name has one of the policy's production names among its words. */
export function namesProduction(name: string, { policy }: Pick<RuleContext, 'policy'>): boolean {
  const words = wordsInName(name.replace(LIVE_TOOL, ''));
  return policy.rules.production.names.map(wordsInName).some((wanted) => {
    const startsAt = (start: number): boolean => wanted.every((word, index) => words[start + index] === word);
    return wanted.length > 0 && words.some((_, start) => startsAt(start) && !NEGATES.test(words[start - 1] ?? ''));
  });
}

export function isProduction({ parts, place }: Target, context: Pick<RuleContext, 'policy'>): boolean {
  const isTelling = ({ kind, name }: TargetPart): boolean =>
    !NEVER_PRODUCTION.has(kind) && !(kind === 'branch' && TOPIC_BRANCH.test(name));
  return place !== 'local' && parts.some((part) => isTelling(part) && namesProduction(part.name, context));
}

function describePart({ kind, name }: TargetPart): Localized {
  const implied = name === '.' ? DEFAULTS[kind] : undefined;
  if (implied) return implied;
  const shown = display(name.length > LONGEST_NAME ? '\uFFFF' : name);
  return { en: `${NOUNS[kind].en} ${shown}`, zh: `${NOUNS[kind].zh} ${shown}` };
}

function withParts(text: Localized, all: readonly TargetPart[]): Localized {
  const named = all.filter(({ name }) => display(name) !== '…');
  // The workspace is worth naming only where nothing else says which target is meant.
  const others = named.filter(({ kind, name }) => kind !== 'folder' || name !== '.');
  const parts = others.length > 0 ? others : named;
  if (parts.length === 0) return text;
  const shown = parts.slice(0, MOST_PARTS).map(describePart);
  if (parts.length > MOST_PARTS) shown.push({ en: '…', zh: '…' });
  return {
    en: `${text.en} (${shown.map(({ en }) => en).join(', ')})`,
    zh: `${text.zh}（${shown.map(({ zh }) => zh).join('，')}）`,
  };
}

interface Aimed {
  summary: Localized;
  key: string;
  /** Absent if the prompt cannot name the whole target. */
  scope?: GrantScope;
}

/** A hazard's summary with its target, and a grant that covers this program on that target and no other. */
export function withTarget(effect: HazardEffect, context: RuleContext): Aimed {
  const { hazard, run } = effect;
  const target = targetOf(effect, context);
  const names = target.parts.filter(({ kind }) => kind !== 'hint');
  const hints = isProduction({ parts: names }, context) ? [] : target.parts.filter(({ kind }) => kind === 'hint');
  const parts = [...names, ...hints.filter(({ name }) => namesProduction(name, context))];
  const program = run?.words[0] ?? context.analysis.call.tool;
  const key = [`${hazard.id}:${program}`, ...parts.map(({ kind, name }) => `${kind}=${name}`).sort()].join('\n');
  const { summary, doing } = hazard;
  const action = {
    en: doing
      ? `${doing} with ${display(program)}`
      : `${program} when it ${summary.en.replace(/^./, (it) => it.toLowerCase())}`,
    zh: `${display(program)} ${summary.zh}`,
  };
  const isNamed =
    parts.length <= MOST_PARTS && parts.every(({ name }) => name.length <= LONGEST_NAME && isKnown(literal(name)));
  return {
    summary: withParts(summary, parts),
    key,
    scope: isNamed ? { key, label: withParts(action, parts) } : undefined,
  };
}
