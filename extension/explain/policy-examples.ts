import type { Decision } from '../common/decision';
import type { Environment } from '../common/environment';
import { baseName, expandTilde, isRoot, parentOf, resolveText, toPortable } from '../common/paths';
import type { AgentProfile, KnownAgents } from '../effects/core/agent';
import { type EntryType, type FileSystem, nodeFileSystem } from '../effects/disk/file-system';
import { EMPTY_MEMORY } from '../effects/core/memory';
import { applyPatch, defaultPolicy, type Place, type PolicyPatch } from '../policy/layers';
import type { PolicyExample } from '../policy/schema';
import type { Verdict } from '../rules/finding';
import { judge } from '../rules/judge';

export interface ExampleResult {
  /** The command, or the tool with its arguments. */
  title: string;
  expected: Decision;
  verdict: Verdict;
}

/** The real disk, with the workspace and some files in it taken as existing. */
function diskWith(files: readonly string[], { workspace, environment }: Place): FileSystem {
  const imagined = new Map<string, EntryType>();
  const imagine = (path: string, type: EntryType): void => {
    if (isRoot(path) || nodeFileSystem.lstat(path)) return;
    imagined.set(path, type);
    if (!imagined.has(parentOf(path))) imagine(parentOf(path), 'directory');
  };
  imagine(workspace, 'directory');
  for (const file of files) imagine(absolute(file, workspace, environment), file.endsWith('/') ? 'directory' : 'file');
  return {
    ...nodeFileSystem,
    lstat(path) {
      const type = imagined.get(path);
      return type ? { type, size: 1, inode: 0, modifiedAt: 0, createdAt: 0 } : nodeFileSystem.lstat(path);
    },
    realpath: (path) => (imagined.has(path) ? path : nodeFileSystem.realpath(path)),
    readdir(path, limit) {
      const real = imagined.get(path) === 'directory' ? [] : nodeFileSystem.readdir(path, limit);
      const children = [...imagined].filter(([child]) => parentOf(child) === path);
      return real?.concat(children.map(([child, type]) => ({ name: baseName(child), type }))).slice(0, limit);
    },
  };
}

function absolute(file: string, workspace: string, { home, platform }: Environment): string {
  return resolveText(workspace, expandTilde(toPortable(file, platform), home));
}

/** An example is a call of the first agent that has its tool. */
function callOf(
  example: PolicyExample,
  agents: KnownAgents,
): { agent: AgentProfile; tool: string; args: unknown; title: string } {
  const { command, tool = agents[0].shells.bash, args = {} } = example;
  const agent = agents.find(({ tools }) => Object.hasOwn(tools, tool)) ?? agents[0];
  if (command !== undefined) return { agent, tool, args: { command }, title: command };
  return { agent, tool, args, title: `${tool} ${JSON.stringify(args)}` };
}

/** Judges a policy's examples under that policy and the defaults alone, so that they mean the same on every machine. */
export async function runExamples(patch: PolicyPatch, place: Place, agents: KnownAgents): Promise<ExampleResult[]> {
  const { workspace, environment } = place;
  const policy = applyPatch({ policy: defaultPolicy(place), problems: [] }, patch, place);
  const results: ExampleResult[] = [];
  for (const example of patch.tests ?? []) {
    const { agent, title, tool, args } = callOf(example, agents);
    const fileSystem = diskWith(example.files ?? [], place);
    const { verdict } = await judge(
      { tool, args, workspace },
      { agent, agents, environment, fileSystem, memory: EMPTY_MEMORY, policy, withoutGit: true },
    );
    results.push({ title, expected: example.expect, verdict });
  }
  return results;
}
