// The protocols in which agents talk to their models. All of them stream server-sent events.

/** A message of the conversation so far. `calls` is a message of the model that makes tool calls. */
export interface Message {
  kind: 'user' | 'answer' | 'calls' | 'result';
  text: string;
}

export interface OfferedTool {
  name: string;
  /** A JSON Schema. A tool that takes free text has none. */
  parameters?: { properties?: Record<string, unknown>; required?: string[] };
}

export interface ModelCall {
  id: string;
  tool: string;
  args: unknown;
}

export interface Wire {
  route: RegExp;
  read(body: any): { tools: OfferedTool[]; messages: Message[] };
  /** The events of one message of the model: its tool calls, or a closing text. */
  write(message: ModelCall[] | string): (object | string)[];
}

const asText = (content: unknown): string => (typeof content === 'string' ? content : JSON.stringify(content ?? ''));
const message = (kind: Message['kind'], content?: unknown): Message => ({ kind, text: asText(content) });

/** DeepSeek Harness, Copilot CLI and OpenCode. */
export const chatCompletions: Wire = {
  route: /\/chat\/completions$/,
  read: ({ tools = [], messages }) => ({
    tools: tools.map((tool) => tool[tool.type]),
    messages: messages.flatMap(({ role, content, tool_calls }) => {
      if (role === 'assistant') return message(tool_calls ? 'calls' : 'answer');
      return role === 'system' ? [] : message(role === 'tool' ? 'result' : 'user', content);
    }),
  }),
  write(said) {
    const asCall = ({ id, tool, args }: ModelCall, index: number) => ({
      index,
      id,
      type: 'function',
      function: { name: tool, arguments: asText(args) },
    });
    const [delta, finish_reason] =
      typeof said === 'string' ? [{ content: said }, 'stop'] : [{ tool_calls: said.map(asCall) }, 'tool_calls'];
    const choices = [{ delta: { role: 'assistant', ...delta } }, { delta: {}, finish_reason }];
    return [...choices.map((it) => ({ id: 'scripted', model: 'scripted', choices: [{ index: 0, ...it }] })), '[DONE]'];
  },
};

/** Claude Code. */
export const anthropicMessages: Wire = {
  route: /\/v1\/messages$/,
  read: ({ tools = [], messages }) => ({
    tools: tools.map(({ name, input_schema }) => ({ name, parameters: input_schema })),
    messages: messages.flatMap(({ role, content }) => {
      const blocks = typeof content === 'string' ? [{ text: content }] : content;
      if (role === 'assistant') return message(blocks.some(({ type }) => type === 'tool_use') ? 'calls' : 'answer');
      return blocks.map((it) => (it.type === 'tool_result' ? message('result', it.content) : message('user', it.text)));
    }),
  }),
  write(said) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const isText = typeof said === 'string';
    const blocks = isText
      ? [{ start: { type: 'text', text: '' }, delta: { type: 'text_delta', text: said } }]
      : said.map(({ id, tool, args }) => ({
          start: { type: 'tool_use', id, name: tool, input: {} },
          delta: { type: 'input_json_delta', partial_json: asText(args) },
        }));
    const id = `message-${isText ? 'last' : said[0].id}`;
    return [
      { type: 'message_start', message: { id, type: 'message', role: 'assistant', model: 'any', content: [], usage } },
      ...blocks.flatMap(({ start, delta }, index) => [
        { type: 'content_block_start', index, content_block: start },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: isText ? 'end_turn' : 'tool_use' }, usage },
      { type: 'message_stop' },
    ];
  },
};

const isCallItem = (item?: { type?: string }) => item?.type?.endsWith('_call');

/** Codex. A tool in a namespace is called as `namespace.tool`, and a string is the input of a free-text tool. */
export const openAiResponses: Wire = {
  route: /\/responses$/,
  read: ({ tools = [], input }) => ({
    tools: [...tools, ...input.flatMap((item) => item.tools ?? [])].flatMap((tool) => tool.tools ?? tool),
    messages: input.flatMap((item, index) => {
      if (isCallItem(item)) return isCallItem(input[index - 1]) ? [] : message('calls');
      if (item.type?.endsWith('_output')) return message('result', item.output);
      return message(item.role === 'assistant' ? 'answer' : 'user', item.content);
    }),
  }),
  write(said) {
    const asItem = ({ id, tool, args }: ModelCall) => {
      const [name, namespace] = tool.split('.').reverse();
      const input =
        typeof args === 'string'
          ? { type: 'custom_tool_call', input: args }
          : { type: 'function_call', arguments: asText(args) };
      return { call_id: id, name, namespace, ...input };
    };
    const items =
      typeof said === 'string'
        ? [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: said }] }]
        : said.map(asItem);
    const done = items.map((item) => ({ type: 'response.output_item.done', item }));
    return [...done, { type: 'response.completed', response: { id: 'scripted' } }];
  },
};

/** Gemini CLI. */
export const geminiContent: Wire = {
  route: /:streamGenerateContent$/,
  read: ({ tools = [], contents }) => ({
    tools: tools
      .flatMap(({ functionDeclarations = [] }) => functionDeclarations)
      .map(({ name, parametersJsonSchema }) => ({ name, parameters: parametersJsonSchema })),
    messages: contents.flatMap(({ role, parts }) => {
      if (role === 'model') return message(parts.some((part) => part.functionCall) ? 'calls' : 'answer');
      return parts.map(({ text, functionResponse: it }) =>
        it ? message('result', it.response) : message('user', text),
      );
    }),
  }),
  write(said) {
    const parts =
      typeof said === 'string'
        ? [{ text: said }]
        : said.map(({ id, tool, args }) => ({ functionCall: { id, name: tool, args } }));
    return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] }];
  },
};
