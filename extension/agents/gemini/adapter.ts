import fs from 'node:fs';
import { field, textField } from '../../common/values';
import { type Adapter, commonCall, maskUnderHeadings, textWithNote } from '../hooks/adapter';

/** Gemini's own prompt is not used: with no terminal, it waits for ever. */
export const geminiAdapter: Adapter = {
  session: (input, { GEMINI_PROJECT_DIR }) => ({ sessionId: input.session_id, workspace: GEMINI_PROJECT_DIR }),
  call(input) {
    const [server, tool] = ['server_name', 'tool_name'].map((key) => textField(input.mcp_context, key));
    // An MCP tool gets the name that it has in the Harness, so that one policy mapping serves both.
    return { ...commonCall(input), ...(server && tool && { tool: `mcp__${server}__${tool}` }) };
  },
  deny: (reason) => ({ decision: 'deny', reason }),
  output({ tool_response: response }) {
    const [content, error] = [field(response, 'llmContent'), textField(field(response, 'error'), 'message')];
    return error === undefined || error === content ? content : { content, error };
  },
  mask(output, masker, { tool_name, tool_input }) {
    if (tool_name !== 'grep_search' || typeof output !== 'string') return masker.value(output);
    // Files are named from the folder that was searched.
    const folder = textField(tool_input, 'dir_path') || '.';
    return maskUnderHeadings(
      output,
      masker,
      (line) => (line.startsWith('File: ') ? `${folder}/${line.slice(6)}` : undefined),
      /^L\d+[:-] /,
    );
  },
  replace: (output, note) => ({ decision: 'deny', reason: textWithNote(output, `${note} The call itself has run.`) }),
  watchForCancel(input) {
    const transcript = textField(input, 'transcript_path') ?? '';
    const start = sizeOf(transcript);
    return () => addedTo(transcript, start).includes('"content":"Request cancelled."');
  },
};

function sizeOf(file: string): number {
  return fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}

/** After Esc, Gemini goes on waiting for the hook. The only sign of it is a line that it adds to its own chat log. */
function addedTo(file: string, start: number): Buffer {
  const added = Buffer.alloc(Math.max(0, sizeOf(file) - start));
  if (added.length === 0) return added;
  const descriptor = fs.openSync(file, 'r');
  fs.readSync(descriptor, added, { position: start });
  fs.closeSync(descriptor);
  return added;
}
