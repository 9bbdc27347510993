import type { ToolCall } from '../../effects/core/call';
import { field } from '../../common/values';
import { textArgument } from '../arguments';

/** Characters before and after, together. Redacting more would stall the host. */
export const LARGEST_DIFF = 2 ** 20;

/** What a file's text would become. */
export type ProposedChange = (current: string) => string;

/** Undefined unless the call is a file tool that says what it writes. */
export function proposedChange({ tool, args }: ToolCall): ProposedChange | undefined {
  const text = (name: string): string => textArgument(args, name);
  switch (tool === 'str_replace_editor' ? `${tool} ${text('command')}` : tool) {
    case 'write':
      return () => text('content');
    case 'edit':
      return replacing(text('old_string'), text('new_string'), field(args, 'replace_all') === true);
    case 'str_replace_editor create':
      return () => text('file_text');
    case 'str_replace_editor str_replace':
      return replacing(text('old_str'), text('new_str'), false);
    case 'str_replace_editor insert':
      return (current) =>
        current
          .split('\n')
          .toSpliced(Number(field(args, 'insert_line')), 0, text('new_str'))
          .join('\n');
    default:
      return undefined;
  }
}

function replacing(old: string, replacement: string, everywhere: boolean): ProposedChange {
  return (current) => {
    if (old === '') return current;
    // The model writes LF, whatever the file has.
    const asInFile = (text: string): string => (current.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text);
    const inserted = asInFile(replacement);
    return current[everywhere ? 'replaceAll' : 'replace'](asInFile(old), () => inserted);
  };
}
