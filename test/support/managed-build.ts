import fs from 'node:fs';
import path from 'node:path';
import { REPOSITORY, type Scratch } from '../../sandbox/scratch';
import { currentPlatform } from '../../extension/common/environment';
import { managedFolders } from '../../extension/policy/locations';

/**
 * Nothing at run time can move the managed policy, and a test must not write to the machine's own. So this rewrites
 * the path in the bundles of a scratch installation, and gives the file that they then read.
 */
export function moveManagedPolicy(bundles: string, scratch: Scratch): string {
  const folder = path.join(scratch.root, 'managed');
  const [usual, moved] = [managedFolders(currentPlatform())[0], folder].map((name) => JSON.stringify(name));
  const files = fs
    .readdirSync(bundles)
    .map((name) => path.join(bundles, name))
    .filter((file) => /\.[cm]?js$/.test(file) && fs.readFileSync(file, 'utf8').includes(usual));
  if (files.length === 0) throw new Error(`No bundle in ${bundles} names ${usual}.`);
  for (const file of files) fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll(usual, moved));
  fs.mkdirSync(folder, { recursive: true });
  return path.join(folder, 'policy.yaml');
}

/** A copy of dist/ whose managed policy is `file`. */
export function managedBuild(scratch: Scratch): { dist: string; file: string } {
  const dist = path.join(scratch.root, 'dist');
  fs.cpSync(path.join(REPOSITORY, 'dist'), dist, { recursive: true, filter: (file) => !/\.cache$|vendor$/.test(file) });
  return { dist, file: moveManagedPolicy(dist, scratch) };
}
