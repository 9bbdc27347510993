// Builders for the tools that take one path. Each is given the names of the tool's arguments.
import type { Context } from '../core/context';
import { followPatch } from '../core/patch';
import { inserting, replacing } from '../core/text-change';
import { literal, type Value } from '../core/value';
import { followTool, readingsOf, textArgument, type Tool, type ToolArguments } from './tool';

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
    context.files.editText(
      name,
      replacing(textOf(old), textOf(replacement), all !== undefined && args[all] === true),
      textOf(replacement),
    );
  });
}

/** An edit tool that, given no old text, writes the replacement as the whole file. */
export function editOrWriteTool(names: Parameters<typeof editTool>[0]): Tool {
  const edit = editTool(names);
  const write = writeTool({ path: names.path, content: names.replacement });
  return {
    ...edit,
    follow: (context, args, call) => (args[names.old] === '' ? write : edit).follow(context, args, call),
  };
}

/** Changes a file in a way that the call does not spell out as text, such as one cell of a notebook. */
export function partEditTool({ path }: { path: string }): Tool {
  return onPath(path, {}, ({ files }, name) => files.edit(name));
}

/** Takes a patch in the format of Codex. */
export function patchTool({ patch }: { patch: string }): Tool {
  return {
    subject: patch,
    required: [patch],
    follow(context, args) {
      if (!followPatch(context, textArgument(context, args, patch).text)) context.unknown('arguments');
    },
  };
}

/** A tool whose argument `key` may also hold a list, of which each item is one use. */
export function forEachOf(key: string, tool: Tool): Tool {
  return {
    ...tool,
    follow(context, args, call) {
      const items: unknown[] = [args[key]].flat();
      for (const item of items.length > 0 ? items : [undefined])
        followTool(tool, context, { ...args, [key]: item }, call);
    },
  };
}

export function insertTool({ path, afterLine, text }: { path: string; afterLine: string; text: string }): Tool {
  return onPath(path, { required: [afterLine, text] }, (context, name, args) => {
    const added = textArgument(context, args, text).text;
    context.files.editText(name, inserting(Number(args[afterLine]) || 0, added), added);
  });
}

export function listTool({ path }: { path: string }): Tool {
  return onFolder(path, ({ files }, name) => files.record('list', name));
}

export function searchTool({ path }: { path: string }): Tool {
  return onFolder(path, ({ files, cwd }, name) => files.record('search', name, { recursive: true, base: cwd }));
}
