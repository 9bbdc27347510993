import { unescape } from 'node:querystring';
import { expandTilde } from '../../common/paths';
import type { ToolMapping } from '../../common/tool-mapping';
import type { Context } from '../core/context';
import type { Hazard } from '../core/hazard';
import { concat, literal, unknown, type Value } from '../core/value';
import { followScript } from './shell-tools';
import { readingsOf, type Tool, type ToolArguments } from './tool';

export const destructiveTool: Hazard = {
  id: 'destructive-tool',
  class: 'irreversible',
  summary: { en: 'Destroys data through another tool', zh: '通过其他工具销毁数据' },
  example: { tool: 'mcp__db__drop_table', args: { table: 'users' } },
};

/** The texts in the named arguments. Each may hold one text or a list of them. */
export function textsIn(context: Context, args: ToolArguments, keys: readonly string[] = []): Value[] {
  const values = keys.flatMap((key): unknown => args[key] ?? []);
  if (values.some((value) => typeof value !== 'string')) context.unknown('arguments');
  return values.filter((value) => typeof value === 'string').map(literal);
}

/** Other people's tools may expand `~` and take `file:` URLs. */
export function pathsIn(context: Context, args: ToolArguments, keys: readonly string[] = []): Value[] {
  const { home } = context.trace.environment;
  return textsIn(context, args, keys).flatMap(({ text }) =>
    readingsOf(context, literal(expandTilde(fromFileUrl(text), home))),
  );
}

function fromFileUrl(text: string): string {
  if (!/^file:/i.test(text) || !URL.canParse(text)) return text;
  return unescape(new URL(text).pathname).replace(/^\/(?=[A-Za-z]:)/, '');
}

/** A call that has arguments, but none of those that its mapping names, is not what the mapping was written for. */
export function fitsMapping(args: ToolArguments, mapping: ToolMapping): boolean {
  const named = Object.values(mapping).filter(Array.isArray).flat() as string[];
  return (
    mapping.irreversible === true ||
    named.length === 0 ||
    named.some((key) => args[key] !== undefined) ||
    Object.keys(args).length === 0
  );
}

/** A tool that does what a policy, or its name and arguments, say. */
export function mappedTool(mapping: ToolMapping): Tool {
  return {
    subject: (mapping.command ?? mapping.url ?? mapping.delete ?? mapping.write ?? mapping.edit ?? mapping.read)?.[0],
    follow(context, args) {
      const { files } = context;
      const content = typeof args.content === 'string' ? literal(args.content) : unknown();
      const read = pathsIn(context, args, mapping.read).map((name) => files.search(name, { named: true }));
      for (const name of pathsIn(context, args, mapping.write)) files.write(name, content);
      for (const name of pathsIn(context, args, mapping.edit)) files.edit(name);
      for (const name of pathsIn(context, args, mapping.delete)) files.remove(name, { recursive: true });
      for (const script of textsIn(context, args, mapping.command)) {
        context.report({ kind: 'opaque', subject: 'shell' });
        followScript(context, 'bash', script);
      }
      for (const url of textsIn(context, args, mapping.url)) {
        if (/^file:/i.test(url.text)) files.read(literal(fromFileUrl(url.text)));
        else context.connect(url, { body: concat([literal(withoutHeaders(args)), ...read]) });
      }
      if (mapping.irreversible) context.hazard(destructiveTool);
    },
  };
}

/** A credential in a header is how a request signs in, not a leak. */
function withoutHeaders(args: ToolArguments): string {
  return JSON.stringify({ ...args, headers: undefined });
}
