import { globTest } from '../common/globs';
import { join } from '../common/paths';

export interface SensitiveGlobs {
  /** Its exceptions hold for both lists. */
  patterns: readonly string[];
  unlessCommitted: readonly string[];
}

export type Sensitivity = 'always' | 'unlessCommitted' | 'never';

const CHART_TEMPLATE = /^(.*)\/templates\/.*\.ya?ml$/;

/** Whether a file is sensitive by its real, portable path. Case never matters: Linux too mounts disks that ignore it. */
export function sensitivityTest({
  patterns,
  unlessCommitted,
}: SensitiveGlobs): (path: string, exists: (path: string) => boolean) => Sensitivity {
  const isAlways = globTest(patterns, { nocase: true });
  const isEither = globTest([...unlessCommitted, ...patterns], { nocase: true });
  return (given, exists) => {
    // On macOS, /etc is a link to /private/etc.
    const path = given.startsWith('/private/etc/') ? given.slice('/private'.length) : given;
    if (!isEither(path) && (path === given || !isEither(given))) return 'never';
    const chart = CHART_TEMPLATE.exec(path)?.[1];
    if (chart !== undefined && exists(join(chart, 'Chart.yaml'))) return 'never';
    return isAlways(path) || isAlways(given) ? 'always' : 'unlessCommitted';
  };
}
