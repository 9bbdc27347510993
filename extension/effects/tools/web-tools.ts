import { SEARCH_PROVIDER } from '../core/network';
import { EMPTY, literal } from '../core/value';
import { mappedTool } from './mapped-tool';
import type { Tool } from './tool';

export function fetchTool({ url }: { url: string }): Tool {
  return { ...mappedTool({ url: [url] }), required: [url] };
}

/** All its arguments go to the agent's search provider. */
export const webSearchTool: Tool = {
  follow(context, args) {
    const body = literal(JSON.stringify(args));
    context.report({ kind: 'network', host: SEARCH_PROVIDER, url: EMPTY, body, headers: EMPTY });
  },
};
