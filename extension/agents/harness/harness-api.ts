// The part of the Harness's plugin API that is used here. The plugin imports nothing from the Harness, so that one file
// serves every version. What a version may lack is optional.

export type Undo = () => unknown;

export interface Session {
  header: { id: string; cwd?: string; parentSession?: string; origin?: 'subagent' };
}

export interface Agent {
  session: Session;
  /** Every message to the agent goes through this. */
  send?(message: Message, ...placement: unknown[]): void;
}

export interface Execution {
  name: string;
  arguments: unknown;
  callId: string;
  /** The `run_code` call of which this one is a part, or else this call. */
  rootCallId: string;
  agent?: Agent;
  signal: AbortSignal;
}

export interface ContentBlock {
  type: string;
  text?: string;
}

export type ToolResult =
  | { isError: false; value: unknown; content: ContentBlock[] }
  | { isError: true; error: { message: string }; content: ContentBlock[] };

/** A denial without a reason lets the tool run. */
export type GateDecision = { kind: 'allow' | 'ask' } | { kind: 'deny'; reason: string };
export type ResultDecision =
  { kind: 'accept'; value?: unknown; content?: ContentBlock[] } | { kind: 'block'; feedback: ContentBlock[] };

export interface Message {
  content: ContentBlock[];
  source?: { kind: string; plugin?: string };
}

/** `messages` are what the model is about to be given. A step that is rejected has none. */
export interface StepDecision {
  messages?: Message[];
}

export interface ApprovalRequest {
  agent: Agent;
  toolName: string;
  callId?: string;
  reason?: string;
  signal?: AbortSignal;
}
export type ApprovalOutcome = 'allowed-once' | 'rejected' | 'cancelled' | 'unavailable';

export interface ToolDefinition {
  name: string;
  description: string;
  parameters: { type: 'object'; properties?: Record<string, object>; required?: string[] };
  output: { schema: object; render(args: unknown, value: unknown): ContentBlock[] };
  execute(args: unknown, execution: Execution): Promise<unknown>;
}

export interface Question {
  id: string;
  header: string;
  question: string;
  /** Markdown. */
  detail: string;
  options: { label: string; description?: string }[];
}

interface Command {
  name: string;
  description: string;
  recordInput: boolean;
  handler(invocation: { rawInput: string }): { kind: 'success'; text: string };
}

interface LocaleSettings {
  preference?: string;
}

export interface Services {
  agents: { get(sessionId: string): Agent | undefined; list(): Agent[] };
  commands: {
    register(command: Command): Undo;
    execute(agent: Agent, line: string, images: [], signal: AbortSignal): Promise<unknown>;
  };
  settings: {
    /** Gone from 0.1.7 on. */
    get?(namespace: 'locale'): LocaleSettings | undefined;
    describe(): { ns: string; value?: LocaleSettings }[];
  };
  sessionTitle: { get(session: Session): { title: string } | undefined };
  userQuestions: {
    ask(request: {
      agent: Agent;
      signal: AbortSignal;
      questions: Question[];
    }): Promise<{ answers: { selected: string[]; custom?: string }[] }>;
  };
  webServer: { port: number };
  workingDirectory: { get(session: Session): string | undefined };
}

type Next<T> = () => Promise<T>;

interface Events {
  'agent/pre-step'(step: { agent: Agent; turn: number }, next: Next<StepDecision>): Promise<StepDecision>;
  'agent/disposed'(event: { agent: Agent }): void;
  'approval/request'(request: ApprovalRequest, next: Next<ApprovalOutcome>): Promise<ApprovalOutcome>;
  'session/event'(session: Session, event: { type: string }): void;
  'tools/pre-execute'(execution: Execution, next: Next<GateDecision>): Promise<GateDecision>;
  'tools/execute'(execution: Execution, next: Next<ToolResult>): Promise<ToolResult>;
  'tools/post-execute'(execution: Execution, result: ToolResult, next: Next<ResultDecision>): Promise<ResultDecision>;
  'tools/result'(execution: Execution, result: ToolResult): void;
}

export interface Context {
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): Undo;
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  /** The Harness's own context, which outlives every plugin's. */
  root: Pick<Context, 'on'>;
  effect(start: () => Undo): unknown;
  logger: { warn(message: string): void };
  tools: {
    get(name: string, agent?: Agent): Pick<ToolDefinition, 'parameters'> | undefined;
    register(tool: ToolDefinition): Undo;
    guard?(refusal: (execution: Execution) => string | undefined): Undo;
  };
}
