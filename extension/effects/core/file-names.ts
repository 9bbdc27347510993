// What a name means before the disk is looked at.
import { fromWindows, join, rootOf } from '../../common/paths';
import type { Context } from './context';
import { literal, UNKNOWN, type Value } from './value';

export const STANDARD_INPUT = /^\/(dev\/(stdin|fd\/0)|proc\/self\/fd\/0)$/;
export const DATA_SINK = /^\/(dev\/(null|zero|tty|std(out|err)|fd\/\d+)|proc\/self\/fd\/\d+)$/;
const SOCKET = /^\/dev\/(?:tcp|udp)\/([^/]+)\/([^/]+)$/;
export const PROCESS_ENVIRONMENT = /^\/proc\/[^/]+\/(task\/[^/]+\/)?environ$/;
const THROUGH_PROCESS = /^\/+proc\/(?:self|thread-self|[\d\uFFFE]+)\/(cwd|root)(\/.*)?$/;

/** The `host:port` that bash connects to for a name under /dev/tcp or /dev/udp. */
export function socketAddress(name: Value): Value | undefined {
  const match = SOCKET.exec(name.text);
  return match ? literal(`${match[1]}:${match[2]}`) : undefined;
}

/** The name made absolute, with its `..` and links still in it. It holds an unknown piece if the folder is lost. */
export function absoluteName(text: string, context: Context): string {
  const { cwd = `/${UNKNOWN}`, windowsPaths } = context.state;
  const name = windowsPaths ? fromWindows(text) : text;
  if (name[0] === UNKNOWN) return `/${name}`;
  if (name[0] !== '/') return windowsPaths && rootOf(name) ? name : join(cwd, name);
  if (context.trace.disk.platform === 'win32') return name[1] === '/' ? name : join(rootOf(cwd), name.slice(1));
  // Links in /proc describe the agent's process, which the guard cannot look at.
  const [, link, rest = ''] = THROUGH_PROCESS.exec(name) ?? [];
  if (link) return absoluteName((link === 'cwd' ? '.' : '/.') + rest, context);
  return name[1] === '/' ? name.replace(/^\/+/, '/') : name;
}
