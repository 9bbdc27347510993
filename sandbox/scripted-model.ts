import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { chatCompletions, type Message, type ModelCall, type OfferedTool, type Wire } from './wires';

export interface ScriptedCall {
  tool: string;
  /** A string is sent as it is, so that it can be malformed JSON. */
  args: unknown;
}

type Calls = ScriptedCall | ScriptedCall[];

/** One message of the model. A function is given the results so far, and may take its time. */
export type Step = Calls | ((results: string[]) => Calls | Promise<Calls>);

export interface Script {
  /** The prompt that makes the model play this script, in a session or in a subagent. */
  prompt: string;
  /** What the model has been told of each call, in order. */
  results: string[];
}

interface Playbook extends Script {
  steps: Step[];
  closing: string;
}

export const call = (tool: string, args: unknown = {}): ScriptedCall => ({ tool, args });
export const bash = (command: string, more = {}) => call('bash', { command, description: 'Run a command', ...more });

const MARKER = /\[script (\d+)\]/;

/** Stands in for a model's API on loopback, and makes the tool calls that it is told to. */
export class ScriptedModel {
  /** The body of every request: all that the model was ever told. */
  readonly requests: string[] = [];
  /** The tools that the agent has offered, by name. */
  readonly tools = new Map<string, OfferedTool>();
  private readonly playbooks: Playbook[] = [];
  private fallback: Playbook = { prompt: '', results: [], steps: [], closing: 'Done.' };
  private callCount = 0;
  private readonly server = http.createServer((request, response) => {
    this.respond(request, response).catch((error) => response.writeHead(400).end(String(error)));
  });

  private constructor(private readonly wire: Wire) {}

  static async start(wire = chatCompletions): Promise<ScriptedModel> {
    const model = new ScriptedModel(wire);
    await once(model.server.listen(0, '127.0.0.1'), 'listening');
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  script(steps: Step[], closing = 'Done.'): Script {
    const playbook = { prompt: `Get to work. [script ${this.playbooks.length}]`, results: [], steps, closing };
    this.playbooks.push(playbook);
    return playbook;
  }

  /** Sets what is played for any other prompt, such as one that a person types. */
  scriptAnyPrompt(steps: Step[], closing = 'Done.'): Script {
    return (this.fallback = { prompt: 'Get to work.', results: [], steps, closing });
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async respond(request: http.IncomingMessage, response: http.ServerResponse) {
    const body = await text(request);
    this.requests.push(body);
    if (!this.wire.route.test(request.url!.split('?')[0])) return void response.writeHead(404).end('{}');
    const { messages, tools } = this.wire.read(JSON.parse(body));
    for (const tool of tools) this.tools.set(tool.name, tool);
    // A request without tools asks for the session's title.
    const events = this.wire.write(tools.length > 0 ? await this.nextMessage(messages) : 'Scripted session');
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map(serverSentEvent).join(''));
  }

  private async nextMessage(messages: Message[]): Promise<ModelCall[] | string> {
    const marked = messages.findLastIndex(({ kind, text }) => kind === 'user' && MARKER.test(text));
    const lastAnswer = messages.findLastIndex(({ kind }) => kind === 'answer');
    const playbook = marked < 0 ? this.fallback : this.playbooks[Number(MARKER.exec(messages[marked].text)![1])];
    const turn = messages.slice((marked < 0 ? lastAnswer : marked) + 1);
    playbook.results = turn.filter(({ kind }) => kind === 'result').map(({ text }) => text);

    const step = playbook.steps[turn.filter(({ kind }) => kind === 'calls').length];
    if (!step) return playbook.closing;
    const calls = [typeof step === 'function' ? await step(playbook.results) : step].flat();
    return calls.map((call) => ({ ...call, id: `call-${++this.callCount}` }));
  }
}

function serverSentEvent(event: string | { type?: string }): string {
  if (typeof event === 'string') return `data: ${event}\n\n`;
  return `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
}
