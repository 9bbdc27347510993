import fs from 'node:fs';
import { baseName, fromWindows, join, parentOf, resolveText } from '../../common/paths';
import { type SensitivityTest, sensitivityTest } from '../sensitive-paths';
import type { MaskingPlan } from './plan';

/** `savedOutput` holds an earlier result, so its lines start with file names of their own. */
export type FileKind = 'sensitive' | 'missingSensitive' | 'savedOutput' | 'file' | 'nothing';

/** A name that is not on the disk counts only if it is plainly a path, alone or after git's revision. */
const PLAIN_PATH = /^(?:[\w./~^@{}-]+:(?=.*[./])|(?=\.|.*\/))([\w./@+-]+)$/;

interface Listing {
  entries: Map<string, fs.Dirent>;
  realFolder: string;
}

let compiled: { key: string; tests: SensitivityTest[] } | undefined;

/** Tells which of the names in one result are those of sensitive files. It looks at metadata only. */
export class ResultFiles {
  /** The files met that are sensitive only if they are not committed, which takes a Guard to tell. */
  readonly unsure = new Set<string>();
  private readonly kinds = new Map<string, FileKind>();
  private readonly listings = new Map<string, Listing>();

  constructor(
    private readonly plan: MaskingPlan,
    private readonly committed: readonly string[],
  ) {}

  get isSearch(): boolean {
    return this.plan.isSearch;
  }

  /** How the names in the plan's folders begin. */
  nameStarts(): string[] {
    const names = this.plan.folders.flatMap((folder) => [...this.listingOf(folder).entries.keys()]);
    return [...new Set(names.map((name) => name.slice(0, 4)))];
  }

  /** For a text that may or may not be a file's name. */
  kindOf(name: string): FileKind {
    // Most guesses are plain words, and the folders' listings refute them without any work on paths.
    if (!/[./\\]/.test(name) && !this.plan.folders.some((folder) => this.listingOf(folder).entries.has(name))) return 'nothing';
    let kind = this.kinds.get(name);
    if (kind === undefined) this.kinds.set(name, (kind = this.lookUp(name)));
    return kind;
  }

  /** For a name that is known to be a file's, whether or not it is still there. */
  isSensitive(name: string): boolean {
    const kind = this.kindOf(name);
    return kind === 'sensitive' || (kind !== 'file' && this.pathsOf(name).some((path) => this.matches(path)));
  }

  private lookUp(name: string): FileKind {
    const files = this.pathsOf(name).flatMap((path) => this.spellingsOfFile(path));
    if (files.some((path) => this.matches(path))) return 'sensitive';
    if (files.length > 0) return /\.(?:log|out)$/.test(name) ? 'savedOutput' : 'file';
    const plain = PLAIN_PATH.exec(name)?.[1];
    const isMissing =
      plain !== undefined &&
      this.pathsOf(plain).some((path) => this.matches(path) && (plain !== name || !fs.existsSync(path)));
    return isMissing ? 'missingSensitive' : 'nothing';
  }

  private pathsOf(name: string): string[] {
    return this.plan.folders.map((folder) => resolveText(folder, portable(name)));
  }

  /** A file's path, and its real path if that differs. None if no file is there. */
  private spellingsOfFile(path: string): string[] {
    const { entries, realFolder } = this.listingOf(parentOf(path));
    const entry = entries.get(baseName(path));
    if (!entry || entry.isDirectory()) return [];
    const real = entry.isSymbolicLink() && fs.existsSync(path) ? realPathOf(path) : join(realFolder, entry.name);
    return real === path ? [path] : [path, real];
  }

  private listingOf(folder: string): Listing {
    let listing = this.listings.get(folder);
    if (!listing) this.listings.set(folder, (listing = list(folder)));
    return listing;
  }

  private matches(path: string): boolean {
    const answers = testsOf(this.plan).map((test) => test(path, fs.existsSync));
    if (answers.includes('always')) return true;
    if (!answers.includes('unlessCommitted') || this.committed.includes(path)) return false;
    if (fs.existsSync(path)) this.unsure.add(path);
    return true;
  }
}

const testsByPlan = new WeakMap<MaskingPlan, SensitivityTest[]>();

/** Each plan is a new copy, nearly always of the same globs. */
function testsOf(plan: MaskingPlan): SensitivityTest[] {
  const known = testsByPlan.get(plan);
  if (known) return known;
  const key = JSON.stringify(plan.sensitive);
  if (compiled?.key !== key) compiled = { key, tests: plan.sensitive.map(sensitivityTest) };
  testsByPlan.set(plan, compiled.tests);
  return compiled.tests;
}

function list(folder: string): Listing {
  try {
    const entries = fs.existsSync(folder) ? fs.readdirSync(folder, { withFileTypes: true }) : [];
    return { entries: new Map(entries.map((it) => [it.name, it])), realFolder: entries.length > 0 ? realPathOf(folder) : folder };
  } catch {
    // It is a file, or closed to the user.
    return { entries: new Map(), realFolder: folder };
  }
}

function realPathOf(path: string): string {
  return portable(fs.realpathSync.native(path));
}

function portable(path: string): string {
  return process.platform === 'win32' ? fromWindows(path) : path;
}
