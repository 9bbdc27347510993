import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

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

interface Message {
  role: string;
  content: unknown;
  tool_calls?: unknown[];
}

interface Playbook extends Script {
  steps: Step[];
  closing: string;
}

export const call = (tool: string, args: unknown = {}): ScriptedCall => ({ tool, args });
export const bash = (command: string, more = {}) => call('bash', { command, description: 'Run a command', ...more });

const MARKER = /\[script (\d+)\]/;
const textOf = ({ content }: Message) => (typeof content === 'string' ? content : JSON.stringify(content));

/** Stands in for the DeepSeek API on loopback, and makes the tool calls that it is told to. */
export class ScriptedModel {
  /** The body of every request: all that the model was ever told. */
  readonly requests: string[] = [];
  private readonly playbooks: Playbook[] = [];
  private fallback: Playbook = { prompt: '', results: [], steps: [], closing: 'Done.' };
  private callCount = 0;
  private readonly server = http.createServer((request, response) => {
    this.respond(request, response).catch((error) => response.writeHead(400).end(String(error)));
  });

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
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
    const { messages, tools } = JSON.parse(body);
    // A request without tools asks for the session's title.
    const delta = tools ? await this.nextMessage(messages) : { content: 'Scripted session' };
    const end = { delta: {}, finish_reason: 'tool_calls' in delta ? 'tool_calls' : 'stop' };
    const chunks = [{ delta }, end].map((choice) => JSON.stringify({ choices: [{ index: 0, ...choice }] }));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end([...chunks, '[DONE]'].map((data) => `data: ${data}\n\n`).join(''));
  }

  private async nextMessage(messages: Message[]) {
    const marked = messages.findLastIndex((message) => message.role === 'user' && MARKER.test(textOf(message)));
    const lastAnswer = messages.findLastIndex((message) => message.role === 'assistant' && !message.tool_calls);
    const playbook = marked < 0 ? this.fallback : this.playbooks[Number(MARKER.exec(textOf(messages[marked]))![1])];
    const turn = messages.slice((marked < 0 ? lastAnswer : marked) + 1);
    playbook.results = turn.filter((message) => message.role === 'tool').map(textOf);

    const step = playbook.steps[turn.filter((message) => message.tool_calls).length];
    if (!step) return { content: playbook.closing };
    const calls = [typeof step === 'function' ? await step(playbook.results) : step].flat();
    return {
      tool_calls: calls.map(({ tool, args }, index) => ({
        index,
        id: `call-${++this.callCount}`,
        type: 'function',
        function: { name: tool, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
      })),
    };
  }
}
