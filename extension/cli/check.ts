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
import { isRecord } from '../common/values';
import type { ReplayAnswer, ReplayedSession } from '../guard/replay/replayed-session';
import { applyPatch } from '../policy/layers';
import type { EffectivePolicy } from '../policy/policy';
import { describeProblem } from '../policy/report';
import { PolicyStore } from '../policy/store';
import { describeEffect, explain } from '../explain/explain';
import { type Verdict, verdictOf } from '../rules/finding';
import { judge, type Judgement } from '../rules/judge';
import { matchedText, refusalText } from '../explain/refusal';
import { stakeLines } from '../stakes/summary';
import { language, output, printOnly } from './terminal';
import { workspaceOption } from './workspace';

const EXIT_STATUS: Record<Decision, number> = { allow: 0, reject: 1, approve: 3 };
const MAX_LISTED = 200;
const ANSWERS: readonly unknown[] = ['once', 'session', 'deny'] satisfies ReplayAnswer[];

interface CheckOptions {
  level?: Level;
  cwd: string;
  json?: boolean;
  batch?: boolean;
}

interface Project {
  workspace: string;
  policy: EffectivePolicy;
  config: unknown;
}

/** One line of a batch. */
interface BatchCall {
  tool: string;
  args: unknown;
  cwd: string;
  session?: string;
  answer: ReplayAnswer;
}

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
      const checker = new Checker(options.level);
      await (options.batch ? checkBatch(checker, options.cwd) : checkOne(checker, words.join(' '), options));
    });
}

class Checker {
  private readonly environment = currentEnvironment();
  private readonly policies = new PolicyStore(this.environment.guardHome, { builtIns: BUILT_INS });
  private readonly projects = new Map<string, Project>();
  private readonly sessions = new Map<string, ReplayedSession>();

  constructor(private readonly level: Level | undefined) {}

  async alone(tool: string, args: unknown, cwd: string): Promise<Judgement & { micros: number }> {
    const { workspace, policy } = this.projectAt(cwd);
    const { environment } = this;
    const start = process.hrtime.bigint();
    const judgement = await judge(
      { tool, args, workspace },
      { agent: AGENTS[0], agents: AGENTS, environment, fileSystem: nodeFileSystem, memory: EMPTY_MEMORY, policy },
    );
    return { ...judgement, micros: microsSince(start) };
  }

  async inSession(name: string, { tool, args, cwd, answer }: BatchCall): Promise<object> {
    const project = this.projectAt(cwd);
    const session = this.sessions.get(name) ?? (await this.startSession(project));
    this.sessions.set(name, session);
    const start = process.hrtime.bigint();
    const { outcome, card } = await session.call({ tool, args, workspace: project.workspace }, answer);
    const micros = microsSince(start);
    const { kind, findings, detail } = outcome;
    if (kind === 'fault' || kind === 'invalid')
      return refusal(kind === 'fault' ? 'internalError' : 'invalidInput', detail);
    if (card || kind === 'rejected' || kind === 'allowed')
      return answerOf({ verdict: verdictOf(findings), micros }, project.workspace);
    const reason = kind === 'paused' ? 'The guard is paused.' : 'A grant covers it.';
    return { ...answerOf({ verdict: verdictOf([]), micros }, project.workspace), reason };
  }

  private async startSession({ workspace, config }: Project): Promise<ReplayedSession> {
    // A single check starts faster without the Guard.
    const { ReplayedSession } = await import('../guard/replay/replayed-session');
    const { environment, policies, level } = this;
    const log = (_: string, message: string): void => console.error(message);
    const host = { agents: AGENTS, environment, fileSystem: nodeFileSystem, policies, log };
    return new ReplayedSession({ ...host, workspace, config, level });
  }

  private projectAt(cwd: string): Project {
    let project = this.projects.get(cwd);
    if (project) return project;
    const { level } = this;
    const place = { workspace: realPath(cwd), environment: this.environment };
    const request = mountedRequest(place);
    const stored = this.policies.resolve(request);
    for (const problem of stored.problems) console.error(describeProblem(problem, language));
    const policy = level ? applyPatch(stored, { securityLevel: level }, place) : stored;
    this.projects.set(cwd, (project = { workspace: place.workspace, policy, config: request.config }));
    return project;
  }
}

function microsSince(start: bigint): number {
  return Number((process.hrtime.bigint() - start) / 1000n);
}

async function checkOne(checker: Checker, command: string, { cwd, json }: CheckOptions): Promise<void> {
  const judgement = await checker.alone('bash', { command }, cwd);
  const text = json
    ? JSON.stringify({ ...answerOf(judgement, judgement.analysis.call.workspace), effects: effectsOf(judgement) })
    : explain(judgement, language).join('\n');
  printOnly(text);
  process.exitCode = EXIT_STATUS[judgement.verdict.decision];
}

async function checkBatch(checker: Checker, defaultCwd: string): Promise<void> {
  for await (const line of readline.createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    if (line.trim() === '') continue;
    const answer = await answerLine(checker, line.trim(), defaultCwd);
    if (!output().write(`${JSON.stringify(answer)}\n`)) await once(output(), 'drain');
  }
}

async function answerLine(checker: Checker, line: string, defaultCwd: string): Promise<object> {
  let call: BatchCall;
  try {
    call = parseLine(line, defaultCwd);
  } catch (error) {
    return refusal('invalidInput', error);
  }
  try {
    if (call.session !== undefined) return await checker.inSession(call.session, call);
    const judgement = await checker.alone(call.tool, call.args, call.cwd);
    return answerOf(judgement, judgement.analysis.call.workspace);
  } catch (error) {
    return refusal('internalError', error);
  }
}

function parseLine(line: string, defaultCwd: string): BatchCall {
  const parsed: unknown = JSON.parse(line);
  const { tool, args, cwd = defaultCwd, session, answer } = isRecord(parsed) ? parsed : {};
  if (typeof tool !== 'string' || typeof cwd !== 'string') throw new TypeError('"tool" and "cwd" must be strings');
  if (session === undefined || session === null) return { tool, args, cwd, answer: 'once' };
  if (typeof session !== 'string' && typeof session !== 'number') throw new TypeError('"session" must be a string');
  if (!ANSWERS.includes(answer ?? 'once')) throw new TypeError(`"answer" must be one of ${ANSWERS.join(', ')}`);
  return { tool, args, cwd, session: String(session), answer: (answer ?? 'once') as ReplayAnswer };
}

function refusal(rule: string, error: unknown): object {
  return { decision: 'reject', rule, reason: String(error), micros: 0, urgent: false, findings: [], stakes: [] };
}

function answerOf({ verdict, micros }: { verdict: Verdict; micros: number }, workspace: string): object {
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
    stakes: stakeLines(
      findings.flatMap(({ stake }) => stake ?? []),
      workspace,
    ).map((line) => ({ ...line, sentence: line.sentence.en })),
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
