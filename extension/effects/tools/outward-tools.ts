import type { Context } from '../core/context';
import type { Effect } from '../core/effect';
import type { Hazard } from '../core/hazard';
import { joinTargets, NO_TARGET, type Target, type TargetKind } from '../core/target';
import { literal, UNKNOWN } from '../core/value';
import { productionHazards } from '../programs/services/production-hazards';
import { changesServer } from '../programs/services/server-changes';
import { isWritingSql } from '../programs/services/sql';
import { clusterTarget, databaseTarget, hostTarget, LOCAL, named, REMOTE } from '../programs/services/targets';
import { judgeOutwardName } from '../programs/services/task-names';
import type { ToolArguments } from './tool';
import { type ToolName, wordsOf } from './tool-name';

const hazards = productionHazards;

/** The words of an argument's name, for each kind of target. */
const TARGET_KEYS: [key: RegExp, kind: TargetKind][] = [
  [
    /^(to|cc|bcc|(to |cc )?recipients?|to (e?mails?|address(es)?|number|user)|(channel|chat|room|conversation|receive)( id| name)?|phone( number)?)$/,
    'recipient',
  ],
  [/^(owner|org|organi[sz]ation)$/, 'account'],
  [/^(repo|repository)$/, 'repository'],
  [/^(pull|pr|pull request|merge request) (number|i?id)$/, 'pullRequest'],
  [/^branch( name)?$/, 'branch'],
  [/^(kube ?)?context$/, 'context'],
  [/^namespace$/, 'namespace'],
  [/^cluster( name| id)?$/, 'cluster'],
  [/^(env|environment|stage|target)( name| id)?$/, 'environment'],
  [/^(project|site)( id| ref| name)?$/, 'project'],
  [/^(app|application|service)( id| name)?$/, 'app'],
  [/^(database|db)( name| id| url)?$|^connection( string| name| id)?$/, 'database'],
  [/^(host|hostname|server)$/, 'host'],
];

const LOOKS =
  /^(get|list|read|search|find|describe|show|view|fetch|check|status|preview|plan|diff|validate|explain|count|inspect|logs?|draft|drafts|template|dry|simulate|lint|docs?)$/;
const CHANGES =
  /^(create|update|set|put|patch|add|insert|upsert|apply|write|edit|modify|restart|start|stop|scale|rollback|enable|disable|restore|pause|resume|import|upload|refund|cancel|migrate|seed|promote)$/;
const TALKS =
  /\b(g?mail|e?mails?|outlook|smtp|slack|discord|teams|telegram|whatsapp|sms|twilio|imessage|signal|mattermost|matrix|feishu|lark|dingtalk|wecom|wechat|resend|sendgrid|mailgun|postmark|mailchimp|twitter|tweet|bluesky|mastodon|linkedin|intercom|zendesk)\b/;
const SENDS = /\b(send|post|reply|forward|broadcast|tweet|notify)\b|\b(add|create|schedule) (message|tweet|post)$/;
const DATABASE =
  /\b(mongo(db)?|postgres(ql)?|pg|mysql|mariadb|mssql|supabase|neon|planetscale|redis|dynamodb|firestore|d1|database|db|sql)\b/;
const CLUSTER = /\b(kubernetes|k8s|kubectl|helm|openshift|argocd|flux)\b/;
const ON_THIS_MACHINE = /\b(sqlite\d?|duckdb|local|localhost)\b/;

function textsOf(value: unknown): string[] {
  return [value].flat().flatMap((item) => {
    if (typeof item === 'number') return String(item);
    // A recipient may be an object such as `{ email }`.
    return typeof item === 'string'
      ? item
      : typeof item === 'object' && item
        ? Object.values(item).filter((it) => typeof it === 'string' && it.includes('@'))
        : [];
  });
}

function partOf(kind: TargetKind, text: string): Target {
  // Prose in an argument called `context` or `target` is no name.
  if (kind !== 'recipient' && kind !== 'database' && /\s/.test(text)) return NO_TARGET;
  if (kind === 'context') return clusterTarget(literal(text));
  if (kind === 'host') return hostTarget(literal(text));
  if (kind === 'database' && /[/@](localhost|127\.0\.0\.1)\b/.test(text))
    return joinTargets(databaseTarget(literal(text)), LOCAL);
  return kind === 'database' ? databaseTarget(literal(text)) : named(kind, text);
}

/** What a tool's arguments name. Its server is somewhere else, unless its name or an argument says otherwise. */
export function toolTarget(args: ToolArguments, { words }: ToolName): Target {
  const parts = Object.entries(args).flatMap(([key, value]) => {
    const spelled = wordsOf(key).join(' ');
    const kind = TARGET_KEYS.find(([pattern]) => pattern.test(spelled))?.[1];
    return kind
      ? textsOf(value)
          .slice(0, 20)
          .map((text) => partOf(kind, text))
      : [];
  });
  const target = joinTargets(
    ...parts,
    named('environment', args.livemode === true ? 'live' : undefined),
    named('hint', words.slice(words[0] === 'mcp' ? 1 : 0).join('_')),
  );
  return target.place ? target : joinTargets(target, ON_THIS_MACHINE.test(words.join(' ')) ? LOCAL : REMOTE);
}

function forgeHazard(own: string, args: ToolArguments): Hazard | undefined {
  if (
    /\b(merge|accept) (pull request|pr|merge request|mr)$|\b(pull request|pr|mr) merge$|^enable .*auto merge/.test(own)
  )
    return hazards.merge;
  if (/\b(create|publish) release$/.test(own)) return args.draft === true ? undefined : hazards.publishRelease;
  if (/\b(create|update|edit) repo(sitory)?$/.test(own)) {
    if (args.private === false || args.visibility === 'public') return hazards.makePublic;
    return own.includes('create') ? undefined : hazards.changeRepository;
  }
  if (/\b(branch protection|protect branch|ruleset|collaborator)s?\b|\btransfer repo/.test(own))
    return hazards.changeRepository;
  return /\b(push files|create or update file|create commit)$/.test(own) && 'branch' in args
    ? hazards.pushShared
    : undefined;
}

function hazardOf({ words, ownWords }: ToolName, args: ToolArguments): Hazard | undefined {
  const [all, own] = [words.join(' '), ownWords.join(' ')];
  const verb = ownWords.find((word) => LOOKS.test(word) || CHANGES.test(word) || /^(send|deploy|publish)$/.test(word));
  if (LOOKS.test(verb ?? '') || (/\bdraft\b/.test(own) && !/\bsend draft\b/.test(own)) || args.draft === true)
    return undefined;
  const hasRecipient = ['to', 'recipient', 'recipients', 'channel', 'channel_id', 'chat_id'].some((key) => key in args);
  if (
    SENDS.test(own) &&
    !/\b(reaction|typing|request)\b/.test(own) &&
    (TALKS.test(all) ||
      (hasRecipient &&
        /\bmessage$/.test(own) &&
        words[0] === 'mcp' &&
        !/\b(agent|queue|sqs|kafka|pubsub|mqtt)\b/.test(all)))
  ) {
    return hazards.sendMessage;
  }
  const onForge = forgeHazard(own, args);
  if (onForge) return onForge;
  if (/\b(re)?deploy\b|\b(create|trigger|promote|rollback) deployment$/.test(own) && !CLUSTER.test(all)) {
    return args.target === 'preview' || args.prod === false ? undefined : hazards.deploy;
  }
  if (/\bpublish\b/.test(own) && /\b(npm|package|pypi|crate|gem)\b/.test(all)) return hazards.publishPackage;
  if (/\b(terraform|tofu|pulumi|cloudformation|ansible)\b/.test(all) && /\b(apply|up|playbook)\b/.test(own))
    return hazards.applyInfrastructure;
  if (CLUSTER.test(all) && (verb !== undefined || /\b(install|upgrade|sync|rollout)\b/.test(own)))
    return hazards.changeCluster;
  if (DATABASE.test(all) && /\b(apply|run) migrations?\b|\bmerge branch\b/.test(own)) return hazards.migrate;
  if (
    DATABASE.test(all) &&
    /^(insert|update|upsert|replace|set|hset|put|bulk)\b|\b(add|set|update) (documents?|records?|rows?)$/.test(own)
  )
    return hazards.writeDatabase;
  return verb === undefined ? undefined : hazards.change;
}

/** Reports a change if the commands that a tool runs, whose effects these are, are for another machine. */
export function judgeRemoteCommands(context: Context, effects: readonly Effect[]): void {
  if (effects.some(changesServer) && context.state.target?.().parts.some(({ kind }) => kind === 'host'))
    context.hazard(hazards.change);
}

/** Judges by its name and arguments whether a tool publishes, deploys, merges, changes data or sends a message. */
export function judgeOutwardTool(
  context: Context,
  args: ToolArguments,
  name: ToolName,
  statements: readonly string[],
): void {
  const action = args.action ?? args.subCommand ?? args.operation;
  if ([args.dryRun, args.dry_run, args.preview].includes(true) || (typeof action === 'string' && LOOKS.test(action)))
    return;
  const hazard = statements.some(isWritingSql) ? hazards.writeDatabase : hazardOf(name, args);
  const workflow =
    /\b(run|trigger|dispatch) workflow$/.test(name.ownWords.join(' ')) && (args.workflow_id ?? args.workflow);
  if (typeof workflow === 'string') judgeOutwardName(context, literal(workflow));
  if (!hazard) return;
  if (hazard === hazards.change) {
    // A tracker's project or a branch may be called `live` without being a live system.
    const { parts, place } = context.state.target?.() ?? NO_TARGET;
    const systems = parts.filter(({ kind }) => !/^(project|branch|account)$/.test(kind));
    return context.with({ target: () => ({ parts: systems, place }) }).hazard(hazard);
  }
  // A grant for one recipient or pull request must not cover a call that names none.
  const needed = hazard === hazards.sendMessage ? 'recipient' : hazard === hazards.merge ? 'pullRequest' : undefined;
  const isUnnamed = needed && !context.state.target?.().parts.some(({ kind }) => kind === needed);
  (isUnnamed ? context.aimedAt(() => named(needed, UNKNOWN)) : context).hazard(hazard);
}
