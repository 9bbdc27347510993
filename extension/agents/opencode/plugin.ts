// The entry of dist/opencode.mjs. OpenCode skips a plugin that throws while it loads, so this one holds no more than it
// takes to start the hook that the other agents start. Whatever goes wrong after that throws, which blocks the call.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { type HookEvent, TIMEOUT_SECONDS } from '../hooks/events';

/** The installer writes this line above the bundle. */
declare const TOOL_GUARD_RUN_SCRIPT: string;

interface ToolEvent {
  tool: string;
  sessionID: string;
  callID: string;
  args?: unknown;
}

/** An MCP tool's result has `content` in place of `output`. */
interface ToolResult {
  output?: unknown;
  content?: unknown;
}

interface SessionInfo {
  id: string;
  parentID?: string;
  title?: string;
}

interface Hooks {
  'tool.execute.before'(call: ToolEvent, given: { args: unknown }): Promise<void>;
  'tool.execute.after'(call: ToolEvent, result?: ToolResult): Promise<void>;
  event(given: { event: { type: string; properties: { info?: SessionInfo; sessionID?: string } } }): Promise<void>;
  dispose(): Promise<void>;
}

interface Answer {
  deny?: string;
  output?: unknown;
  note?: string;
}

export default async function toolGuard({ directory }: { directory: string }): Promise<Hooks> {
  const sessions = new Map<string, SessionInfo>();
  const usedSessions = new Set<string>();
  /** The hooks that are deciding, with the id of the session or subagent that called. */
  const deciding = new Map<ChildProcess, string>();

  function rootOf(id: string): SessionInfo {
    const session = sessions.get(id) ?? { id };
    return session.parentID ? rootOf(session.parentID) : session;
  }

  async function runHook(event: HookEvent, sessionID: string, input: object): Promise<Answer> {
    const { id: sessionId, title } = rootOf(sessionID);
    usedSessions.add(sessionId);
    const [program, ...args] = process.platform === 'win32' ? ['cmd', '/d', '/c', 'call'] : ['/bin/sh'];
    const hook = spawn(program, [...args, TOOL_GUARD_RUN_SCRIPT, event], {
      timeout: TIMEOUT_SECONDS[event] * 1000,
      windowsHide: true,
    });
    if (event === 'before') deciding.set(hook, sessionID);
    // A hook that ends early is told by its exit status.
    hook.stdin.on('error', () => undefined);
    // Until the model has named a chat, its title is only the time at which it began.
    const name = title?.startsWith('New session - ') ? undefined : title;
    hook.stdin.end(JSON.stringify({ ...input, sessionId, title: name, directory, pid: process.pid }));
    const ended = Promise.all([text(hook.stdout), text(hook.stderr), once(hook, 'close')]);
    const [answer, complaint, [status]] = await ended.finally(() => deciding.delete(hook));
    if (status !== 0) throw new Error(`Tool Guard could not run its hook, so this was blocked. ${complaint}`);
    return JSON.parse(answer.trim() || '{}') as Answer;
  }

  return {
    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      const { deny } = await runHook('before', sessionID, { tool, args, callId: callID });
      if (deny !== undefined) throw new Error(deny);
    },
    async 'tool.execute.after'({ tool, sessionID, callID, args }, result = {}) {
      const key = result.content === undefined ? 'output' : 'content';
      const { output, note } = await runHook('after', sessionID, { tool, args, callId: callID, output: result[key] });
      if (note === undefined) return;
      result[key] = Array.isArray(output) ? [...output, { type: 'text', text: note }] : `${String(output)}\n${note}`;
    },
    async event({ event: { type, properties } }) {
      if (/^session\.(created|updated)$/.test(type) && properties.info)
        sessions.set(properties.info.id, properties.info);
      if (type !== 'session.idle') return;
      // A session that goes idle while a call waits has been interrupted.
      for (const [hook, sessionID] of deciding) if (sessionID === properties.sessionID) hook.kill();
    },
    async dispose() {
      for (const hook of deciding.keys()) hook.kill();
      await Promise.allSettled([...usedSessions].map((id) => runHook('end', id, {})));
    },
  };
}
