// Programs that change files which the command does not name, and whose changes are the session's all the same.
import { baseName } from '../common/paths';
import type { RunEffect } from '../effects/core/effect';

/** What a run may change: any source file, only manifests and lock files, or whatever git checks out. */
export type Reach = 'sources' | 'manifests' | 'git';

export const MANIFESTS =
  `package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb go.mod
  go.sum go.work.sum Cargo.toml Cargo.lock pyproject.toml uv.lock poetry.lock Pipfile.lock Gemfile.lock composer.json
  composer.lock`.split(/\s+/);

const REWRITER =
  /^(prettier|biome|dprint|go(fmt|fumpt|imports|lines)|gci|rustfmt|black|isort|autopep8|yapf|pyupgrade|clang-format|shfmt|pre-commit|lint-staged|jscodeshift|codemod|mockgen|mockery|stringer|wire|swag|sqlc|protoc|controller-gen|gqlgen|graphql-codegen)$/;
const RUNNER =
  /^(npm|pnpm|yarn|bun|deno|turbo|nx|make|just|task|mise|mage|go|cargo|uv|poetry|pipenv|bundle|composer|ruff|dotnet|mix|buf|prisma|terraform|golangci-lint)$/;
const REWRITING_TASK = /(^|[-:_])(fmt|format|prettier|fix|gen|generate|codegen)($|[-:_])/;
const REWRITING_FLAG = /^(--(fix|write|update-?snapshots?|snapshot-update)|--?update)$/i;
const PACKAGE_TASK =
  /^(i|install|add|remove|rm|uninstall|up|update|upgrade|dedupe|audit|version|pkg|init|get|mod|tidy|lock|sync|require|build)$/;
const GIT_CHECKOUT = /^(stash|checkout|switch|restore|reset|merge|rebase|pull|cherry-pick|revert)$/;

export function reachOf({ words }: RunEffect): Reach | undefined {
  const [program = ''] = words;
  const has = (pattern: RegExp): boolean => words.some((word, index) => index > 0 && pattern.test(word));
  if (program === 'git') return has(GIT_CHECKOUT) ? 'git' : undefined;
  if (REWRITER.test(program) || has(REWRITING_FLAG)) return 'sources';
  if (/^(jest|vitest)$/.test(program)) return words.includes('-u') ? 'sources' : undefined;
  if (!RUNNER.test(program)) return undefined;
  return has(REWRITING_TASK) ? 'sources' : words.length === 1 || has(PACKAGE_TASK) ? 'manifests' : undefined;
}

const OUTPUT_OPTION = /^(-o|--?(out|output|log|report|junit)[-\w]*|-\w+profile)$/i;
const RESULT_FILE =
  /^[\w./@-]+\.(txt|log|out|jsonl?|ya?ml|xml|html?|md|csv|tsv|png|jpe?g|svg|pdf|zip|t?gz|db|sqlite3?)$/i;

/** The words of a run that may name a file for it to create, as in `go build -o app`. */
export function possibleOutputs({ words, cwd = '' }: RunEffect): string[] {
  if (words[0] === 'git') return [];
  const named = words.slice(1).flatMap((word, before) => {
    const equals = word[0] === '-' ? word.indexOf('=') : -1;
    const [option = '', value] = equals < 0 ? [words[before], word] : [word.slice(0, equals), word.slice(equals + 1)];
    return OUTPUT_OPTION.test(option) || RESULT_FILE.test(value) ? value : [];
  });
  // Without -o, Go names a program after its folder.
  const isGoBuild = words[0] === 'go' && words[1] === 'build';
  return isGoBuild ? [...named, baseName(cwd), baseName(words.at(-1) ?? '').replace(/\.go$/, '')] : named;
}
