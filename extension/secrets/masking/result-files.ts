import fs from 'node:fs';
import { baseName, fromWindows, join, parentOf, resolveText } from '../../common/paths';
import { type SensitivityTest, sensitivityTest } from '../sensitive-paths';
import type { MaskingPlan } from './plan';

/** `savedOutput` holds an earlier result, so its lines start with file names of their own. */
type FileKind = 'sensitive' | 'missingSensitive' | 'savedOutput' | 'file' | 'nothing';

/** A name that is not on the disk counts only if it is plainly a path, alone or after git's revision. */
const PLAIN_PATH = /^(?:[\w./~^@{}-]+:(?=.*[./])|(?=\.|.*\/))([\w./@+-]+)$/;

let compiled: { key: string; tests: SensitivityTest[] } | undefined;

/** Tells which of the names in one result are those of sensitive files. It looks at metadata only. */
export class ResultFiles {
  /** The files met that are sensitive only if they are not committed, which takes a Guard to tell. */
  readonly unsure = new Set<string>();
  private readonly kinds = new Map<string, FileKind>();
  private readonly realFolders = new Map<string, string>();
  private readonly listings = new Map<string, Set<string>>();

  constructor(
    private readonly plan: MaskingPlan,
    private readonly committed: readonly string[],
  ) {}

  get isSearch(): boolean {
    return this.plan.isSearch;
  }

  /** How the names in the plan's folders begin. */
  nameStarts(): string[] {
    const names = this.plan.folders.flatMap((folder) => [...this.namesIn(folder)]);
    return [...new Set(names.map((name) => name.slice(0, 4)))];
  }

  /** For a text that may or may not be a file's name. */
  kindOf(name: string): FileKind {
    // Most guesses are plain words, and the folders' listings refute them without any work on paths.
    if (!/[./\\]/.test(name) && !this.plan.folders.some((folder) => this.namesIn(folder).has(name))) return 'nothing';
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

  /** A file's path, and its real path if that differs. None if no file is there. */
  private spellingsOfFile(path: string): string[] {
    // A look at a share would be a network request.
    const entry = path.startsWith('//') ? undefined : entryAt(path);
    if (!entry || entry.isDirectory()) return [];
    if (entry.isSymbolicLink() && (!fs.existsSync(path) || fs.statSync(path).isDirectory())) return [];
    const real = this.realPath(path, entry);
    return real === path ? [path] : [path, real];
  }

  /** The system would look at every folder above each file, and a search names many files under the same folders. */
  private realPath(path: string, entry: fs.Stats): string {
    const folder = parentOf(path);
    if (entry.isSymbolicLink() || folder === path) return portable(fs.realpathSync.native(path));
    let real = this.realFolders.get(folder);
    if (real === undefined) this.realFolders.set(folder, (real = this.realPath(folder, fs.lstatSync(folder))));
    return join(real, baseName(path));
  }

  private pathsOf(name: string): string[] {
    return this.plan.folders.map((folder) => resolveText(folder, portable(name)));
  }

  private namesIn(folder: string): Set<string> {
    let names = this.listings.get(folder);
    if (!names) this.listings.set(folder, (names = new Set(listing(folder))));
    return names;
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

function listing(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    return [];
  }
}

/** Any text may be tried as a name, so one that is too long or leads through a file is simply not there. */
function entryAt(path: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function portable(path: string): string {
  return process.platform === 'win32' ? fromWindows(path) : path;
}
