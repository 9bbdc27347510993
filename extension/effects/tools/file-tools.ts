import type { Context } from '../core/context';
import { literal, type Value, withText } from '../core/value';
import { readingsOf, textArgument, type Tool, type ToolArguments } from './tool';

function onPath(
  key: string,
  act: (context: Context, name: Value, args: ToolArguments) => unknown,
  fallback = '',
): Tool {
  return {
    subject: key,
    follow(context, args) {
      const name = literal(textArgument(context, args, key).text || fallback);
      for (const reading of readingsOf(context, name)) act(context, reading, args);
    },
  };
}

/** Keeps the text of the session's own scripts up to date. */
function replacing(context: Context, args: ToolArguments, oldKey: string, newKey: string): (before: Value) => Value {
  const oldText = textArgument(context, args, oldKey).text;
  const newText = textArgument(context, args, newKey).text;
  return (before) => {
    if (oldText === '') return before;
    const pieces = before.text.split(oldText);
    context.trace.spend(((pieces.length - 1) * newText.length) / 64);
    return withText(before, pieces.join(newText));
  };
}

function inserting(context: Context, args: ToolArguments): (before: Value) => Value {
  const { text } = textArgument(context, args, 'new_str');
  return (before) =>
    withText(
      before,
      before.text
        .split('\n')
        .toSpliced(Number(args.insert_line) || 0, 0, text)
        .join('\n'),
    );
}

function editorCommand(context: Context, name: Value, args: ToolArguments): void {
  const { files } = context;
  const command = textArgument(context, args, 'command').text;
  if (command === 'view') files.record(files.isFolder(name) ? 'list' : 'read', name);
  else if (command === 'create') files.write(name, textArgument(context, args, 'file_text'));
  else if (command === 'insert') files.edit(name, inserting(context, args));
  else files.edit(name, replacing(context, args, 'old_str', 'new_str'));
}

const read = onPath('file_path', ({ files }, name) => files.record('read', name));

export const fileTools: Record<string, Tool> = {
  read,
  read_image: read,
  lsp: read,
  write: onPath('file_path', (context, name, args) =>
    context.files.write(name, textArgument(context, args, 'content')),
  ),
  edit: onPath('file_path', (context, name, args) =>
    context.files.edit(name, replacing(context, args, 'old_string', 'new_string')),
  ),
  str_replace_editor: onPath('path', editorCommand),
  glob: onPath('path', ({ files }, name) => files.record('list', name), '.'),
  grep: onPath('path', ({ files, cwd }, name) => files.record('search', name, { recursive: true, base: cwd }), '.'),
};
