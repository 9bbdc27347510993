import fs from 'node:fs';
import path from 'node:path';
import { name as PACKAGE_NAME } from '../../../../package.json';
import type { Place } from '../../../policy/layers';
import type { PolicyRequest } from '../../../policy/store';
import { agentHome } from '../../environment';
import { PatchFile } from './patch-file';

export interface Profile {
  name: string;
  patchFile: string;
  /** `dsh plugin add` has put the guard's package into this profile. */
  hasPackage: boolean;
}

export function patchFileIn(folder: string): string {
  return path.join(folder, 'cordis.patch.yml');
}

export function readPatchFile(file: string): PatchFile {
  return new PatchFile(file, readIfThere(file));
}

/** A place with the `config` that the home patch gives the plugin, for a host that no plugin has told. */
export function mountedRequest(place: Place): PolicyRequest {
  try {
    const file = patchFileIn(agentHome(place.environment, 'harness'));
    const text = readIfThere(file);
    // Most patches give no config, and so need no parser.
    return text.includes('config') ? { ...place, config: new PatchFile(file, text).guardRows()[0]?.config } : place;
  } catch {
    // No Harness starts with a broken patch, and the doctor reports it.
    return place;
  }
}

export function readIfThere(file: string): string {
  return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
}

/** The profiles that the Harness has set up so far. */
export function listProfiles(harnessHome: string): Profile[] {
  const parent = path.join(harnessHome, 'profiles');
  const names = fs.existsSync(parent) ? fs.readdirSync(parent) : [];
  return names.flatMap((name) => {
    const manifest = readIfThere(path.join(parent, name, 'package.json'));
    const hasPackage = manifest.includes(JSON.stringify(PACKAGE_NAME));
    return manifest === '' ? [] : { name, patchFile: patchFileIn(path.join(parent, name)), hasPackage };
  });
}

export function removePackageCommand({ name }: Profile): string {
  return `dsh plugin --profile ${name} remove ${PACKAGE_NAME}`;
}
