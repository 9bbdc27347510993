import { isRecord } from '../common/values';
import { runBash } from './bash';
import type { Analysis, Surroundings, ToolCall } from './core/call';
import { runJavaScript, runPython, runWithoutGrammar } from './code';
import { Context } from './core/context';
import { Disk } from './disk/disk';
import { GrammarNeeded } from './core/grammar-needed';
import { LimitExceeded } from './core/limits';
import { runCmd, runPowerShell } from './powershell';
import { spawn } from './programs/spawn';
import { fileTools } from './tools/file-tools';
import { harnessTools, HARMLESS_TOOLS } from './tools/harness-tools';
import { mappedTool } from './tools/mapped-tool';
import { shellTools } from './tools/shell-tools';
import type { Tool, ToolArguments } from './tools/tool';
import { unknownTool } from './tools/unknown-tool';
import { type Dispatch, Trace } from './core/trace';
import { EMPTY, literal } from './core/value';

const TOOLS = new Map(Object.entries({ ...fileTools, ...shellTools, ...harnessTools }));
const HARMLESS: Tool = { follow: () => undefined };

const DISPATCH: Dispatch = {
  spawn,
  interpreters: {
    bash: runBash,
    powershell: runPowerShell,
    cmd: runCmd,
    python: runPython,
    javascript: runJavaScript,
    perl: runWithoutGrammar('perl'),
    ruby: runWithoutGrammar('ruby'),
    php: runWithoutGrammar('php'),
    lua: runWithoutGrammar('lua'),
    r: runWithoutGrammar('r'),
    other: runWithoutGrammar('other'),
  },
};

/** Works out what a call would do, without running any of it. It waits only the first time a grammar is needed. */
export async function analyze(call: ToolCall, surroundings: Surroundings): Promise<Analysis> {
  for (;;) {
    try {
      return analyzeNow(call, surroundings);
    } catch (error) {
      if (!(error instanceof GrammarNeeded)) throw error;
      await error.load();
    }
  }
}

function analyzeNow(call: ToolCall, surroundings: Surroundings): Analysis {
  const { environment, fileSystem, memory } = surroundings;
  const tool = toolFor(call.tool, surroundings);
  const args = argumentsOf(call);
  const subject = args ? tool.subject && args[tool.subject] : call.args;
  const source = typeof subject === 'string' ? subject : '';
  const disk = new Disk(fileSystem, environment.platform);
  disk.assumeFolder(call.workspace);
  const trace = new Trace(environment, call.workspace, memory, disk, DISPATCH);
  trace.allowForLengthOf(source);
  const context = rootContext(trace, call, source);
  let shell: Analysis['shell'];
  try {
    if (!args && tool !== HARMLESS) context.unknown('arguments');
    shell = tool.follow(context, args ?? {}, call) ?? undefined;
  } catch (error) {
    if (!(error instanceof LimitExceeded)) throw error;
    trace.effects.push({ kind: 'limit', limit: error.limit, cause: context.state.cause, via: 'command' });
  }
  return { call, source, effects: trace.effects, disk, touched: trace.touched, shell };
}

/** A mapping cannot replace what is known of the Harness's own tools. */
function toolFor(name: string, { mappings = {} }: Surroundings): Tool {
  const mapping = Object.hasOwn(mappings, name) ? mappings[name] : undefined;
  return TOOLS.get(name) ?? (HARMLESS_TOOLS.has(name) ? HARMLESS : mapping ? mappedTool(mapping) : unknownTool(name));
}

function argumentsOf({ args }: ToolCall): ToolArguments | undefined {
  if (args === undefined || args === null || args === '') return {};
  return isRecord(args) ? args : undefined;
}

function rootContext(trace: Trace, { cwd, workspace }: ToolCall, source: string): Context {
  const { variables, platform } = trace.environment;
  return new Context(trace, {
    cwd: cwd === undefined ? workspace : trace.disk.locate(cwd).path,
    stdin: EMPTY,
    variables: (name) => (Object.hasOwn(variables, name) ? literal(variables[name] ?? '') : undefined),
    cause: { start: 0, end: source.length, text: source },
    via: 'tool',
    run: undefined,
    windowsPaths: platform === 'win32',
    depth: 0,
    script: { text: source, offset: 0 },
  });
}
