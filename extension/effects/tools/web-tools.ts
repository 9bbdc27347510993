import { SEARCH_PROVIDER } from '../core/network';
import { EMPTY, literal } from '../core/value';
import { mappedTool } from './mapped-tool';
import type { Tool } from './tool';

export function fetchTool({ url }: { url: string }): Tool {
  return { ...mappedTool({ url: [url] }), required: [url] };
}

/** A resource of an MCP server is the server's own matter, unless its address is that of a file or a web page. */
export function mcpResourceTool({ uri }: { uri: string }): Tool {
  const fetch = fetchTool({ url: uri });
  return {
    ...fetch,
    follow(context, args, call) {
      if (/^(file|https?):/i.test(String(args[uri]))) fetch.follow(context, args, call);
    },
  };
}

/** All its arguments go to the agent's search provider. */
export const webSearchTool: Tool = {
  follow(context, args) {
    const body = literal(JSON.stringify(args));
    context.report({ kind: 'network', host: SEARCH_PROVIDER, url: EMPTY, body, headers: EMPTY });
  },
};
