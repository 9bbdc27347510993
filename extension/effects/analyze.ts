import { judgeUnreadScript } from './scripts/task-names';
import { isRecord, textField } from '../common/values';
import { runBash } from './bash';
import type { AgentProfile } from './core/agent';
import type { Analysis, Surroundings, ToolCall } from './core/call';
import { runJavaScript, runPython, runWithoutGrammar } from './code';
import { Context } from './core/context';
import { Disk } from './disk/disk';
import { LimitExceeded } from './core/limits';
import { runCmd, runPowerShell } from './powershell';
import { spawn } from './programs/spawn';
import { UNCHECKED_INPUT } from './programs/typed-commands';
import { fitsMapping, mappedTool } from './tools/mapped-tool';
import { followTool, type Tool, type ToolArguments } from './tools/tool';
import { unknownTool } from './tools/unknown-tool';
import { type Dispatch, Trace } from './core/trace';
import { EMPTY, literal } from './core/value';

const DISPATCH: Dispatch = {
  spawn,
  judgeByName: judgeUnreadScript,
  interpreters: {
    bash: runBash,
    // These are wrapped so that the build can leave their modules unevaluated until a call needs one.
    powershell: (...script) => runPowerShell(...script),
    cmd: (...script) => runCmd(...script),
    python: (...script) => runPython(...script),
    javascript: (...script) => runJavaScript(...script),
    perl: (...script) => runWithoutGrammar('perl')(...script),
    ruby: (...script) => runWithoutGrammar('ruby')(...script),
    php: (...script) => runWithoutGrammar('php')(...script),
    lua: (...script) => runWithoutGrammar('lua')(...script),
    r: (...script) => runWithoutGrammar('r')(...script),
    other: (...script) => runWithoutGrammar('other')(...script),
  },
};

/** Works out what a call would do, without running any of it. Call it through `withGrammars`. */
export function analyze(call: ToolCall, surroundings: Surroundings): Analysis {
  const { agent, agents, environment, fileSystem, memory } = surroundings;
  const args = argumentsOf(call);
  const tool = toolFor(call.tool, args ?? {}, surroundings);
  const subject = args ? tool.subject && args[tool.subject] : call.args;
  const source = typeof subject === 'string' ? subject : '';
  const disk = new Disk(fileSystem, environment.platform);
  disk.assumeFolder(call.workspace);
  const trace = new Trace(environment, agent, agents, call.workspace, memory, disk, DISPATCH, surroundings.access);
  trace.allowForLengthOf(source);
  const context = rootContext(trace, call, source);
  let shell: Analysis['shell'];
  try {
    if (!args && !tool.ignoresArguments) context.unknown('arguments');
    shell = followTool(tool, context, args ?? {}, call) ?? undefined;
  } catch (error) {
    if (!(error instanceof LimitExceeded)) throw error;
    trace.effects.push({ kind: 'limit', limit: error.limit, cause: context.state.cause, via: 'command' });
  }
  const sandbox = sandboxRequest(call, agent);
  const { effects, touched, selections } = trace;
  return { call, tool, sandbox, source, effects, disk, touched, selections, shell };
}

/** A mapping cannot replace what is known of the agent's own tools. */
function toolFor(name: string, args: ToolArguments, { agent, mappings = {} }: Surroundings): Tool {
  const known = Object.hasOwn(agent.tools, name) ? agent.tools[name] : undefined;
  const mapping = Object.hasOwn(mappings, name) ? mappings[name] : undefined;
  return known ?? (mapping && fitsMapping(args, mapping) ? mappedTool(mapping) : unknownTool(name));
}

function sandboxRequest({ args }: ToolCall, { sandboxArguments: names }: AgentProfile): Analysis['sandbox'] {
  const permissions = names && textField(args, names.permissions);
  return permissions ? { permissions, justification: textField(args, names.justification) ?? '' } : undefined;
}

function argumentsOf({ args }: ToolCall): ToolArguments | undefined {
  if (args === undefined || args === null || args === '') return {};
  return isRecord(args) ? args : undefined;
}

function rootContext(trace: Trace, { cwd, workspace }: ToolCall, source: string): Context {
  const { variables, platform } = trace.environment;
  // The keys are those of a copy, in its order, so that all contexts have one shape.
  return new Context(trace, {
    cwd: cwd === undefined ? workspace : trace.disk.locate(cwd).path,
    stdin: trace.agent.abilities.checksTypedInput ? EMPTY : UNCHECKED_INPUT,
    isOnlyShown: false,
    variables: (name) => (Object.hasOwn(variables, name) ? literal(variables[name] ?? '') : undefined),
    variableNames: undefined,
    target: undefined,
    cause: { start: 0, end: source.length, text: source },
    via: 'tool',
    run: undefined,
    windowsPaths: platform === 'win32',
    depth: 0,
    script: { text: source, offset: 0 },
  });
}
