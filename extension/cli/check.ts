import { once } from 'node:events';
import readline from 'node:readline';
import { type Command, Option } from 'commander';
import { currentEnvironment } from '../agents/environment';
import { AGENTS, BUILT_INS } from '../agents/profiles';
import { type Decision, type Level, LEVELS } from '../common/decision';
import { realPath } from '../common/environment';
import { nodeFileSystem } from '../effects/disk/file-system';
import { EMPTY_MEMORY } from '../effects/core/memory';
import { mountedRequest } from '../agents/harness/install/profiles';
import { applyPatch } from '../policy/layers';
import type { EffectivePolicy } from '../policy/policy';
import { describeProblem } from '../policy/report';
import { PolicyStore } from '../policy/store';
import { describeEffect, explain } from '../explain/explain';
import { judge, type Judgement } from '../rules/judge';
import { matchedText, refusalText } from '../explain/refusal';
import { language } from './terminal';
import { workspaceOption } from './workspace';

const EXIT_STATUS: Record<Decision, number> = { allow: 0, reject: 1, approve: 3 };
const MAX_LISTED = 200;

interface CheckOptions {
  level?: Level;
  cwd: string;
  json?: boolean;
  batch?: boolean;
}

type TimedJudgement = Judgement & { micros: number };
type Checker = (tool: string, args: unknown, cwd: string) => Promise<TimedJudgement>;

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .description('explain the verdict on a bash command, without running it')
    .argument('[command...]', 'the command, quoted as one word')
    .addOption(new Option('--level <level>', "use this level instead of the policy's").choices(LEVELS))
    .addOption(workspaceOption())
    .option('--json', 'print JSON')
    .option('--batch', 'read one JSON call a line, and answer one a line')
    .addHelpText('after', '\nExit status: 0 allow, 1 reject, 3 approve, 2 wrong usage.')
    .action(async (words: string[], options: CheckOptions, command: Command) => {
      if (options.batch ? words.length > 0 : words.length === 0)
        command.error('error: give either a command or --batch');
      const check = createChecker(options.level);
      await (options.batch ? checkBatch(check, options.cwd) : checkOne(check, words.join(' '), options));
    });
}

function createChecker(level: Level | undefined): Checker {
  const environment = currentEnvironment();
  const store = new PolicyStore(environment.guardHome, { builtIns: BUILT_INS });
  const projects = new Map<string, { workspace: string; policy: EffectivePolicy }>();
  const open = (cwd: string): { workspace: string; policy: EffectivePolicy } => {
    const place = { workspace: realPath(cwd), environment };
    const stored = store.resolve(mountedRequest(place));
    for (const problem of stored.problems) console.error(describeProblem(problem, language));
    return { workspace: place.workspace, policy: level ? applyPatch(stored, { securityLevel: level }, place) : stored };
  };
  return async (tool, args, cwd) => {
    const project = projects.get(cwd) ?? open(cwd);
    projects.set(cwd, project);
    const { workspace, policy } = project;
    const start = performance.now();
    const judgement = await judge(
      { tool, args, workspace },
      { agent: AGENTS[0], agents: AGENTS, environment, fileSystem: nodeFileSystem, memory: EMPTY_MEMORY, policy },
    );
    return { ...judgement, micros: Math.round((performance.now() - start) * 1000) };
  };
}

async function checkOne(check: Checker, command: string, { cwd, json }: CheckOptions): Promise<void> {
  const judgement = await check('bash', { command }, cwd);
  const text = json
    ? JSON.stringify({ ...answerOf(judgement), effects: effectsOf(judgement) })
    : explain(judgement, language).join('\n');
  console.log(text);
  process.exitCode = EXIT_STATUS[judgement.verdict.decision];
}

async function checkBatch(check: Checker, defaultCwd: string): Promise<void> {
  for await (const line of readline.createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    if (line.trim() === '') continue;
    const answer = await answerLine(check, line.trim(), defaultCwd);
    if (!process.stdout.write(`${JSON.stringify(answer)}\n`)) await once(process.stdout, 'drain');
  }
}

async function answerLine(check: Checker, line: string, defaultCwd: string): Promise<object> {
  const refusal = (rule: string, error: unknown): object => ({
    decision: 'reject',
    rule,
    reason: String(error),
    micros: 0,
  });
  let call: { tool?: unknown; args?: unknown; cwd?: unknown } | null;
  try {
    call = JSON.parse(line);
  } catch (error) {
    return refusal('invalidInput', error);
  }
  const { tool, args, cwd = defaultCwd } = call ?? {};
  if (typeof tool !== 'string' || typeof cwd !== 'string')
    return refusal('invalidInput', '"tool" and "cwd" must be strings');
  return check(tool, args, cwd).then(answerOf, (error: unknown) => refusal('internalError', error));
}

function answerOf({ verdict, micros }: TimedJudgement): object {
  const { decision, urgent, findings } = verdict;
  return {
    decision,
    rule: findings[0]?.rule ?? null,
    reason: decision === 'allow' ? 'No rule objects.' : refusalText(verdict),
    micros,
    urgent,
    findings: findings.slice(0, MAX_LISTED).map((finding) => ({
      rule: finding.rule,
      id: finding.id,
      decision: finding.decision,
      summary: finding.summary.en,
      matched: matchedText(finding),
    })),
  };
}

function effectsOf({ analysis }: Judgement): object[] {
  return analysis.effects.slice(0, MAX_LISTED).flatMap((effect) => {
    const description = describeEffect(effect, analysis.call.workspace)?.en;
    return description === undefined
      ? []
      : { kind: effect.kind, description, start: effect.cause.start, end: effect.cause.end };
  });
}
