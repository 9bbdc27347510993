import { memoize } from '../../common/memoize';
import type { AgentProfile } from '../core/agent';
import { byNames } from '../core/by-names';
import { families } from './families';
import familyIndex from './family-index';
import type { Family, Program } from './program';

/** All that the guard knows of a program. */
export interface Entries {
  own: Program | undefined;
  alongside: readonly Program[];
  secret: Program | undefined;
}

const tablesOf = memoize((open: () => Family) => {
  const { programs, alongside = {}, secrets = {} } = open();
  return { programs: byNames(programs), alongside: byNames(alongside), secrets: byNames(secrets) };
});

const knownTo = memoize((agents: readonly AgentProfile[]) => ({
  agentPrograms: byNames<Program>(...agents.map(({ programs = {} }) => programs)),
  byName: new Map<string, Entries>(),
}));

const MAX_REMEMBERED_NAMES = 2000;
const LONGEST_NAME = 255;

export function entriesFor(name: string, agents: readonly AgentProfile[]): Entries {
  const { agentPrograms, byName } = knownTo(agents);
  const known = byName.get(name);
  if (known) return known;
  const keys = keysFor(name);
  const words = keys.map((key) => ` ${key} `);
  const tables = families.filter((_, place) => words.some((word) => familyIndex[place]?.includes(word))).map(tablesOf);
  // Of two entries for one name, the later counts.
  const owners = [...tables.map(({ programs }) => programs), agentPrograms].reverse();
  const [own] = keys.flatMap((key) => owners.flatMap((programs) => programs.get(key) ?? []));
  const alongside = tables.flatMap((table) => keys.flatMap((key) => table.alongside.get(key) ?? []).slice(0, 1));
  const [secret] = tables.flatMap(({ secrets }) => secrets.get(name) ?? []);
  const entries = { own, alongside, secret };
  if (byName.size >= MAX_REMEMBERED_NAMES) byName.clear();
  if (name.length <= LONGEST_NAME) byName.set(name, entries);
  return entries;
}

/** `python3.12` is `python`, `mkfs.ext4` is `mkfs.*` and `create-vite` is `create-*`, unless they have entries of their own. */
function keysFor(name: string): string[] {
  if (!/[\d._-]/.test(name)) return [name];
  return [name, /^([a-z]+)-?[\d.]+$/.exec(name)?.[1] ?? '', name.replace(/([._]|^create-).*/s, '$1*')];
}
