import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import writeFileAtomic from 'write-file-atomic';
import type { Environment } from '../../../common/environment';
import { agentHome } from '../../environment';
import { copyRuntime, removeRuntime } from '../../runtime';
import type { PatchFile } from './patch-file';
import { listProfiles, patchFileIn, type Profile, readPatchFile } from './profiles';

export interface MountRequest {
  environment: Environment;
  /** The bundled plugin to copy. The engine lies beside it. */
  pluginFile: string;
  version: string;
}

export interface MountResult {
  patchFile: string;
  changed: boolean;
  /** The profiles that load the guard as a package of their own, whatever the home patch says. */
  packagedIn: Profile[];
}

/**
 * A missing plugin file stops the Harness. So the copy lives beside the patch that names it, where removing or
 * updating the extension or the package cannot take it away.
 */
function copyOf(environment: Environment): string {
  return path.join(agentHome(environment, 'harness'), 'tool-guard', 'plugin.mjs');
}

/** Mounts the plugin for every Harness profile. A running `dsh web` loads it within a second or so. */
export function mountPlugin(request: MountRequest): MountResult {
  return editPatches(request.environment, (patch) => patch.mount(copyPlugin(request)));
}

export function unmountPlugin(environment: Environment): MountResult {
  const result = editPatches(environment, (patch) => patch.unmount());
  removeRuntime(copyOf(environment));
  return result;
}

/** Brings a mounted copy up to this build. It never mounts, enables or downgrades one. Returns whether it changed. */
export function refreshMountedPlugin(request: MountRequest): boolean {
  const patchFile = patchFileIn(agentHome(request.environment, 'harness'));
  const patch = readPatchFile(patchFile);
  const name = patch.guardRows()[0]?.name ?? '';
  if (!name.startsWith(pathToFileURL(copyOf(request.environment)).href)) return false;
  const isNewer = compareVersions(versionIn(name) ?? '0', request.version) > 0;
  if (isNewer && fs.existsSync(copyOf(request.environment))) return false;
  return saveIfChanged(patchFile, patch, () => patch.repoint(copyPlugin(request)));
}

/** The version of the copy that a row names. */
export function versionIn(rowName: string): string | undefined {
  return /[?&]version=([^&]+)/.exec(rowName)?.[1];
}

export function compareVersions(version: string, other: string): number {
  return version.localeCompare(other, 'en', { numeric: true });
}

/** Returns the copy's URL. It changes with the code, because the Harness reloads a plugin only when its URL does. */
function copyPlugin({ environment, pluginFile, version }: MountRequest): string {
  const copy = copyOf(environment);
  const build = copyRuntime(pluginFile, path.dirname(copy));
  return `${pathToFileURL(copy).href}?version=${version}&build=${build}`;
}

function editPatches(environment: Environment, editHome: (patch: PatchFile) => void): MountResult {
  const harnessHome = agentHome(environment, 'harness');
  const patchFile = patchFileIn(harnessHome);
  const home = readPatchFile(patchFile);
  const profiles = listProfiles(harnessHome);
  // The same id in a profile's patch and in the home patch would stop that profile from starting.
  const mountedByHand = profiles
    .map((profile) => ({ file: profile.patchFile, patch: readPatchFile(profile.patchFile) }))
    .filter(({ patch }) => patch.guardRows().length > 0);
  const kept = mountedByHand.map(({ file, patch }) => saveIfChanged(file, patch, () => patch.unmount()));
  const changed = saveIfChanged(patchFile, home, () => editHome(home)) || kept.includes(true);
  return { patchFile, changed, packagedIn: profiles.filter(({ hasPackage }) => hasPackage) };
}

function saveIfChanged(file: string, patch: PatchFile, edit: () => void): boolean {
  return patch.change(edit, (text) => writeFileAtomic.sync(file, text));
}
