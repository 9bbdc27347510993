// Which names stand for output that a build, an install or a test run brings back, and which for data.
import { baseName, join, parentOf } from '../common/paths';
import type { FileSystem } from '../effects/disk/file-system';

const anyOf = (names: string): string => `(${names.trim().split(/\s+/).join('|')})`;

/** Folders that only tools write to. */
const TOOL_FOLDER = new RegExp(
  `^${anyOf(String.raw`
    node_modules bower_components jspm_packages vendor Pods Carthage DerivedData \.?venv __pycache__ __pypackages__
    .+\.egg-info \.?eggs site-packages deps _build _site _deps cmake-build-.+ CMakeFiles bazel-.+ zig-out dist-newstyle
    \.?coverage htmlcov lcov-report test-results test-reports playwright-report blob-report allure-results TestResults
    storybook-static staticfiles generated __generated__ \.?(.+[-_.])?caches? \.?logs?
    \.(next|nuxt|output|turbo|svelte-kit|astro|angular|docusaurus|expo|vite|vitest|swc|nx|nyc_output|pnpm-store|rollup)
    \.(gradle|tox|nox|hypothesis|terraform|dart_tool|build|stack-work|vscode-test|serverless|contentlayer|tshy-build)
  `)}$`,
);

/** Places where Rails, Laravel and others put their output, under names that say nothing by themselves. */
const TOOL_PLACE = new RegExp(
  `/${anyOf(String.raw`
    public/(assets|packs(-test)?|vite(-.+)?|bundles) assets/builds vendor/bundle storage/framework/(views|testing)
    \.yarn/unplugged tmp/pids
  `)}$`,
);

/** Folders for the results of a build, in which a running program may also keep data. */
const BUILD_FOLDER =
  /^((build|dist|out|lib)([-_.].+)?|target|bin|obj|esm?|cjs|umd|gen|types|typings|[Dd]ebug|[Rr]elease|temp|\.te?mp)$/;

const OUTPUT_FILE = new RegExp(
  String.raw`\.${anyOf(String.raw`
    log(\.\d+)? py[cod] o a so dylib dll exe obj class jar war wasm node test prof pprof coverprofile lcov gcda gcno
    tsbuildinfo (js|mjs|cjs|css|ts)\.map tgz whl vsix pid cache pb\.go (gen|generated)\.\w+ min\.(js|css)
  `)}$|^${anyOf(String.raw`
    \.DS_Store Thumbs\.db \.(eslint|stylelint|prettier)cache \.coverage(\..+)? nohup\.out lcov\.info junit\.xml
    (c|cpu|mem|profile|(.+[-_.])?cover(age)?([-_.].+)?)\.(out|txt|html|xml|json|cov) next-env\.d\.ts __debug_bin.*
    package-lock\.json yarn\.lock pnpm-lock\.yaml Cargo\.lock go\.work\.sum .+_gen\.go zz_generated.+
  `)}$`,
);

/** Endings of compiled files, with those of the sources that would lie beside them. */
const SOURCES: [RegExp, string[]][] = [
  [/\.([cm]?js|d\.[cm]?ts)$/, ['.ts', '.tsx', '.mts', '.cts']],
  [/\.c(pp)?$/, ['.pyx']],
  [/\.css$/, ['.scss', '.sass', '.less']],
  [/_templ\.go$/, ['.templ']],
];
/** A compiled program without an extension, as `go build` leaves it, is larger than any script. */
const SMALLEST_PROGRAM_BYTES = 500_000;

const DATA_FILE =
  /\.(db|sqlite3?|duckdb|mdb|rdb|aof|dump|sql|tfstate|bak|backup|ckpt|pth?|safetensors|h5|parquet|ipynb)([-.](wal|shm|journal|backup|gz))?$/i;
const DATA_FOLDER =
  /^\.?(uploads?|media|storage|backups?|dumps?|db|databases?|volumes?|checkpoints|(.+[-_]|pg)?data(sets?)?)$/i;

/** Tools leave their intermediate files in such a folder, but people also park their own there. */
const TEMP_FOLDER = /(^|\/)(temp|\.te?mp)\//;
const INTERMEDIATE_FILE = /\.([cm]?js|css|html|json|d\.[cm]?ts|api\.md|te?mp)$/;

/** `tools` if only tools write to the folder, `build` if it is for a build's results. */
export function outputFolderKind(path: string, fileSystem: FileSystem): 'tools' | 'build' | undefined {
  const name = baseName(path);
  const isMarked = (): boolean => ['CACHEDIR.TAG', 'pyvenv.cfg'].some((it) => fileSystem.lstat(join(path, it)));
  return TOOL_FOLDER.test(name) || TOOL_PLACE.test(path) || isMarked()
    ? 'tools'
    : BUILD_FOLDER.test(name)
      ? 'build'
      : undefined;
}

export function isOutputFile(path: string, fileSystem: FileSystem): boolean {
  const name = baseName(path);
  if (OUTPUT_FILE.test(name)) return true;
  const exists = (other: string): boolean => fileSystem.lstat(other) !== undefined;
  const compiled = SOURCES.find(([ending]) => ending.test(name));
  if (compiled) return compiled[1].some((source) => exists(path.replace(compiled[0], source)));
  const folder = parentOf(path);
  if (name.includes('.') || isData(name) || !['go.mod', 'main.go'].some((it) => exists(join(folder, it)))) return false;
  const isNamedByGo = name === 'main' || name === baseName(folder) || exists(join(folder, `cmd/${name}`));
  return isNamedByGo || (fileSystem.lstat(path)?.size ?? 0) >= SMALLEST_PROGRAM_BYTES;
}

/** Whether a name below the top folder is that of a database, an upload, a backup, a trained model or Terraform's state. */
export function isData(name: string): boolean {
  return DATA_FILE.test(name) || name.split('/').some((step) => DATA_FOLDER.test(step));
}

/** The narrower test that holds inside a build's results, where `data` and `media` are copies of sources. */
export function isLiveData(name: string): boolean {
  return /(?<!Thumbs|build)\.(db|sqlite3?|tfstate)$|(^|\/)uploads\/.*\.(?![cm]?[jt]s$|map$)\w+$/.test(name);
}

/** Whether a name in a temp folder may be something that a person put there. */
export function isParkedInTemp(name: string, isFolder: boolean): boolean {
  if (!TEMP_FOLDER.test(name)) return false;
  return isData(name) || !(isFolder || INTERMEDIATE_FILE.test(name) || OUTPUT_FILE.test(baseName(name)));
}

/** Whether a name that git has no say about looks like that of output. */
export function looksLikeOutput(name: string): boolean {
  return (
    OUTPUT_FILE.test(baseName(name)) ||
    name.split('/').some((step) => TOOL_FOLDER.test(step) || BUILD_FOLDER.test(step))
  );
}
