import fs from 'node:fs';
import path from 'node:path';
import type { WebHarness } from './harness';
import { until } from './scratch';
import { bash, call, type Step } from './scripted-model';

/** One chat in a running `dsh web`, used as the browser page uses it. */
export class HarnessSession {
  private readonly taken = new Set<string>();

  constructor(
    private readonly harness: WebHarness,
    readonly id: string,
    readonly workspace: string,
  ) {}

  /** Plays one turn, and gives what the model was told of each call. */
  async run(...steps: Step[]): Promise<string[]> {
    const script = this.harness.model.script(steps);
    await this.prompt(script.prompt);
    return script.results;
  }

  async call(tool: string, args: unknown = {}): Promise<string> {
    return (await this.run(call(tool, args)))[0];
  }

  async bash(command: string, more = {}): Promise<string> {
    return (await this.run(bash(command, more)))[0];
  }

  /** Sends a message and waits for the end of the turn. */
  async prompt(text: string): Promise<void> {
    const turns = this.events('turn/end').length;
    await this.harness.api('session.prompt', { sessionId: this.id, mode: 'queue', content: [{ type: 'text', text }] });
    await until(() => {
      if (this.events('turn/end').length > turns) return true;
      if (!this.harness.running) throw new Error(`The Harness has exited:\n${this.harness.output}`);
    }, 170_000);
  }

  async cancel(): Promise<void> {
    await this.harness.api('session.cancel', { sessionId: this.id });
  }

  /** The payloads of one type that the page has been sent, such as `question/requested`. */
  frames(type: string): any[] {
    return this.ownFrames()
      .map((frame) => frame.payload)
      .filter((payload) => payload.type === type);
  }

  /** The session's log entries of one type, such as `tool/result`. */
  events(type: string): any[] {
    return this.ownFrames()
      .map((frame) => frame.payload.event)
      .filter((event) => event?.type === type);
  }

  /** The guard's lines in the chat. */
  get notices(): string[] {
    return this.events('command/done').map((event) => event.data.text);
  }

  /** Waits for the next question in the chat. */
  async question() {
    const { rpcId, payload } = await this.next('question/requested');
    const [{ id, header, question, detail, options }] = payload.questions;
    const labels: string[] = options.map((option: any) => option.label);
    const reply = (answer: object) =>
      this.harness.respond(rpcId, { sessionId: this.id, answer: { answers: [{ id, ...answer }] } });
    return {
      text: [header, question, detail].join('\n'),
      labels,
      /** Picks the option whose label starts so. */
      choose: (start: string) => reply({ selected: [labels.find((label) => label.startsWith(start))!] }),
      type: (custom: string) => reply({ selected: [], custom }),
    };
  }

  /** Waits for the Harness's own next approval card, and answers it. */
  async answerSandboxPrompt(outcome: 'allowed-once' | 'rejected'): Promise<void> {
    const { rpcId, payload } = await this.next('approval/requested');
    await this.harness.respond(rpcId, { sessionId: this.id, approvalId: payload.approvalId, outcome });
  }

  /** A workspace file's text, or undefined if there is none. */
  file(name: string): string | undefined {
    const file = path.resolve(this.workspace, name);
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined;
  }

  private ownFrames() {
    return this.harness.frames.filter((frame) => frame.payload.sessionId === this.id);
  }

  private async next(type: string) {
    const frame = await until(() =>
      this.ownFrames().find(({ rpcId, payload }) => payload.type === type && !this.taken.has(rpcId)),
    );
    this.taken.add(frame.rpcId);
    return frame;
  }
}
