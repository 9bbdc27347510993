// Builders for the tools that take one path. Each is given the names of the tool's arguments.
import type { Context } from '../core/context';
import { inserting, replacing } from '../core/text-change';
import { literal, type Value } from '../core/value';
import { readingsOf, textArgument, type Tool, type ToolArguments } from './tool';

type PathAction = (context: Context, name: Value, args: ToolArguments) => unknown;

function onPath(path: string, others: Pick<Tool, 'required' | 'optional'>, act: PathAction): Tool {
  return {
    subject: path,
    required: [path, ...(others.required ?? [])],
    optional: others.optional,
    follow(context, args) {
      for (const name of readingsOf(context, textArgument(context, args, path))) act(context, name, args);
    },
  };
}

/** Without its path, the tool works on the session's folder. */
function onFolder(path: string, act: PathAction): Tool {
  return {
    subject: path,
    optional: [path],
    follow(context, args) {
      const folder = literal(textArgument(context, args, path).text || '.');
      for (const name of readingsOf(context, folder)) act(context, name, args);
    },
  };
}

export function readTool({ path }: { path: string }): Tool {
  return onPath(path, {}, ({ files }, name) => files.record('read', name));
}

/** Shows a file, or lists a folder. */
export function viewTool({ path }: { path: string }): Tool {
  return onPath(path, {}, ({ files }, name) => files.record(files.isFolder(name) ? 'list' : 'read', name));
}

export function writeTool({ path, content }: { path: string; content: string }): Tool {
  return onPath(path, { required: [content] }, (context, name, args) =>
    context.files.writeText(name, textArgument(context, args, content).text),
  );
}

/** Replaces a text once, or everywhere if the switch `all` is on. Without a replacement, the text is taken out. */
export function editTool(names: { path: string; old: string; replacement: string; all?: string }): Tool {
  const { path, old, replacement, all } = names;
  const others = { required: [old], optional: all === undefined ? [replacement] : [replacement, all] };
  return onPath(path, others, (context, name, args) => {
    const textOf = (key: string): string => textArgument(context, args, key).text;
    context.files.editText(name, replacing(textOf(old), textOf(replacement), all !== undefined && args[all] === true));
  });
}

export function insertTool({ path, afterLine, text }: { path: string; afterLine: string; text: string }): Tool {
  return onPath(path, { required: [afterLine, text] }, (context, name, args) =>
    context.files.editText(name, inserting(Number(args[afterLine]) || 0, textArgument(context, args, text).text)),
  );
}

export function listTool({ path }: { path: string }): Tool {
  return onFolder(path, ({ files }, name) => files.record('list', name));
}

export function searchTool({ path }: { path: string }): Tool {
  return onFolder(path, ({ files, cwd }, name) => files.record('search', name, { recursive: true, base: cwd }));
}
