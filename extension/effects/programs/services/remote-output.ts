// What the output of a command on another machine, or in a container, may give away.
import { isSettingsFile } from '../../../secrets/sensitive-paths';
import type { Context } from '../../core/context';
import { consumed, isBareSecret } from '../../core/secret-flow';
import { concat, derived, hasOrigin, type Origin, unknown, type Value } from '../../core/value';

/** Where Docker and Kubernetes mount secrets. Each file is a bare value, which masking cannot tell from other text. */
const MOUNTED_SECRET =
  /^(?:(?:\/var)?\/run|\/vault|\/etc|\/mnt|\/var)?\/secrets(?:-store)?\/(?!(?:.*\/)?(?:namespace|ca\.crt)$)/;

interface RemoteRun {
  output: Value;
  /** Set for a container that starts from an image, whose only secrets are among the variables that the call gives it. */
  onlyVariables?: ReadonlyMap<string, Value>;
  /** Whether the path is one of this machine's, and so is judged here already. */
  isMounted(path: string): boolean;
}

/** The output as this machine sees it. Whether a file there is sensitive is for the rules to say. */
export function outputAtHome(context: Context, { output, onlyVariables, isMounted }: RemoteRun): Value {
  const command = context.state.run?.words ?? [];
  const fileAt = (path: string): Origin[] => {
    if (isMounted(path)) return [];
    return [MOUNTED_SECRET.test(path) ? { kind: 'store', command: [path] } : { kind: 'remoteFile', path, command }];
  };
  const kept = output.origins.flatMap((origin): Origin[] => {
    if (context.stdin.origins.includes(origin) && !isBareSecret(origin)) return [];
    if (origin.kind === 'file') return fileAt(origin.path);
    if (origin.kind !== 'environment') return origin.kind === 'remoteFile' || isBareSecret(origin) ? [origin] : [];
    if (onlyVariables) return [...onlyVariables.values()].flatMap(({ origins }) => origins.filter(isBareSecret));
    return [{ command, ...origin }];
  });
  const fetched = unknown(...kept);
  // A filter on this machine can list the names in a settings file only if nothing has changed its lines.
  const isVerbatim =
    !hasOrigin(output, 'output') && kept.some((it) => it.kind === 'remoteFile' && isSettingsFile(it.path));
  return isVerbatim ? concat([consumed(context.stdin), fetched]) : derived(consumed(context.stdin), fetched);
}

/** The data in a file that is copied from another machine or a container. */
export function fetchedFile({ state }: Context, path: string): Value {
  return unknown({ kind: 'remoteFile', path: path[0] === '/' ? path : `/${path}`, command: state.run?.words ?? [] });
}
