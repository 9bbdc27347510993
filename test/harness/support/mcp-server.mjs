// The smallest MCP server on stdio. Its tools only note in calls.log that they have been called, or give $ANSWER.
import fs from 'node:fs';
import readline from 'node:readline';

const tool = (name, argument) => ({
  name,
  inputSchema: { type: 'object', properties: { [argument]: { type: 'string' } } },
});

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'store', version: '1' },
  }),
  'tools/list': () => ({
    tools: [tool('read_file', 'path'), tool('drop_table', 'table'), tool('get_settings', 'outcome')],
  }),
  'tools/call': ({ name, arguments: args }) => {
    if (name === 'get_settings')
      return { content: [{ type: 'text', text: process.env.ANSWER }], isError: args.outcome === 'error' };
    fs.appendFileSync('calls.log', `${name} ${Object.values(args)}\n`);
    return { content: [{ type: 'text', text: `${name} is done` }] };
  },
};

for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: METHODS[method]?.(params) ?? {} }));
}
