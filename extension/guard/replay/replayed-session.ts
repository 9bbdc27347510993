import type { Level } from '../../common/decision';
import type { ToolCall } from '../../effects/core/call';
import type { Card } from '../approvals/card';
import type { Outcome } from '../calls/outcome';
import { systemClock } from '../clock';
import type { GuardConnection } from '../connection';
import { Guard, type GuardOptions } from '../guard';
import { GUARD_TOOLS } from '../guard-tools';
import { firstState } from '../sessions/state';
import { OverlayFileSystem } from './overlay';
import { ReplayedGit } from './replayed-git';

export type ReplayAnswer = 'once' | 'session' | 'deny';

const SESSION_ID = 'replay';

interface ReplayOptions extends Pick<GuardOptions, 'agents' | 'environment' | 'fileSystem' | 'policies' | 'log'> {
  /** The id of the agent's profile; the first of `agents` by default. */
  agent?: string;
  workspace: string;
  /** The plugin's `config`. */
  config?: unknown;
  /** Replaces the policy's level. */
  level?: Level;
}

interface ReplayedCall {
  outcome: Outcome;
  /** What a human would have been asked. */
  card?: Card;
}

/** Judges calls in order as one session of a real Guard. Nothing is run, and nothing is written. */
export class ReplayedSession {
  /** The disk as the calls so far would have left it. */
  readonly fileSystem: OverlayFileSystem;
  private readonly git: ReplayedGit;
  private readonly connection: GuardConnection;
  private current: Partial<ReplayedCall> & { answer: ReplayAnswer } = { answer: 'deny' };
  private count = 0;

  constructor({ agent, workspace, config, level, ...host }: ReplayOptions) {
    const { environment, agents } = host;
    this.fileSystem = new OverlayFileSystem(host.fileSystem, environment.platform);
    this.git = new ReplayedGit(this.fileSystem, environment);
    const guard = new Guard({
      ...host,
      fileSystem: this.fileSystem,
      clock: systemClock,
      language: 'en',
      isReplay: true,
      onOutcome: (outcome) => (this.current.outcome = outcome),
      prompter: {
        place: 'editor',
        ask: async (card) => {
          this.current.card = card;
          return { kind: this.current.answer };
        },
      },
    });
    const info = { agent: agent ?? agents[0].id, pluginVersion: '', environment, config };
    this.connection = guard.connect(info, { notice: () => undefined, sessionChanged: () => undefined });
    const state = { ...firstState(SESSION_ID, workspace, systemClock.now()), settings: { level } };
    void this.connection.restoreSession({ state });
  }

  /** `answer` is given if the call asks. Wait for one call before making the next. */
  async call(call: ToolCall, answer: ReplayAnswer): Promise<ReplayedCall> {
    const request = { ...call, sessionId: SESSION_ID, callId: String(++this.count), turnIndex: this.count };
    this.current = { answer };
    const decision = await this.connection.check(request);
    const { outcome, card } = this.current;
    if (!outcome) throw new Error('The guard did not say how the call ended.');
    if (decision.allowed && outcome.analysis) {
      if (Object.hasOwn(GUARD_TOOLS, call.tool)) await this.connection.runTool(request);
      this.fileSystem.apply(outcome.analysis, systemClock.now());
      await this.git.apply(outcome.analysis);
      if (decision.wantsOutcome) await this.connection.finish({ ...request, failed: false });
    }
    return { outcome, card };
  }
}
