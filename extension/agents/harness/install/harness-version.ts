import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import type { Environment } from '../../../common/environment';
import { agentHome } from '../../environment';
import { readIfThere } from './profiles';

const PACKAGE = '@deepseek-ai/dsh';

/** The version of the Harness that the user most likely starts. Only older ones link themselves into their home. */
export function findHarnessVersion(environment: Environment, workspaces: readonly string[]): string | undefined {
  const projects = [
    path.join(agentHome(environment, 'harness'), 'profiles'),
    ...workspaces,
    ...npxFolders(environment),
  ];
  for (const folder of [...packagesOnPath(), ...projects.map((it) => path.join(it, 'node_modules', PACKAGE))]) {
    const manifest = readIfThere(path.join(folder, 'package.json'));
    if (manifest.includes(`"${PACKAGE}"`)) return /"version":\s*"([^"]+)"/.exec(manifest)?.[1];
  }
  return undefined;
}

/** `dsh` is a link into its package, or a small script that names the package from its own folder. */
function packagesOnPath(): string[] {
  const program = which.sync('dsh', { nothrow: true });
  if (!program) return [];
  const real = fs.realpathSync(program);
  const script = fs.statSync(real).size < 10_000 ? fs.readFileSync(real, 'utf8').replaceAll('\\', '/') : '';
  const named = /(?:\$basedir|%~?dp0%?)\/([^"\s]*@deepseek-ai\/dsh)\//.exec(script)?.[1];
  return [path.join(real, '../..'), ...(named ? [path.join(program, '..', named)] : [])];
}

/** Newest first. */
function npxFolders({ platform, home, variables }: Environment): string[] {
  const cache = path.join(platform === 'win32' ? `${variables.LOCALAPPDATA}/npm-cache` : `${home}/.npm`, '_npx');
  const folders = fs.existsSync(cache) ? fs.readdirSync(cache).map((name) => path.join(cache, name)) : [];
  return folders.sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs);
}
