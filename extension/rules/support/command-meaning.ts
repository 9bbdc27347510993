import { baseName } from '../../common/paths';
import { byNames } from '../../effects/core/by-names';
import { literal } from '../../effects/core/value';
import { optionParser, type OptionTable } from '../../effects/programs/options';

// A custom rule's command and a running command are both brought into one form, and then compared.

/** Other names of one program. Different programs for one job stay apart: a rule may well ask for pnpm instead of npm. */
const PROGRAM_NAMES = byNames({
  pip3: ['pip'],
  python3: ['python'],
  nodejs: ['node'],
  yarnpkg: ['yarn'],
  gmake: ['make'],
  flyctl: ['fly'],
  gradlew: ['gradle'],
  mvnw: ['mvn'],
  'docker-compose': ['docker', 'compose'],
});

const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)$/;
/** `pnpm run publish` runs a script, and `pnpm publish` does not. */
const OWN_COMMAND = /^(publish|unpublish|install|add|remove|uninstall|update|exec|dlx|link|pack|version|audit|-.*)$/;
const INTERPRETER = /^((ba|z|da)?sh|node|tsx|python|ruby|php|perl)$/;
const SCRIPT_FILE = /\.(sh|bash|[cm]?[jt]s|py|rb|php|pl)$/;

/** For each program, the usual word for a subcommand or resource, and its other spellings. */
const WORD_ALIASES = byNames<Record<string, string>>({
  'npm pnpm yarn bun': {
    run: 'run-script',
    install: 'i',
    test: 't tst',
    uninstall: 'remove rm un',
    update: 'up upgrade',
  },
  'kubectl oc': {
    namespace: 'ns namespaces',
    pod: 'po pods',
    deployment: 'deploy deployments',
    service: 'svc services',
    secret: 'secrets',
    configmap: 'cm configmaps',
    node: 'no nodes',
    statefulset: 'sts statefulsets',
    persistentvolumeclaim: 'pvc persistentvolumeclaims',
  },
  helm: { uninstall: 'delete del un' },
  pulumi: { up: 'update', destroy: 'down dn' },
});

/** The options that have several spellings, by the program and subcommand that take them. */
const OPTION_SPELLINGS: Record<string, OptionTable> = {
  'git commit': {
    skip: '-n --no-verify',
    all: '-a --all',
    message: '-m= --message=',
    file: '-F= --file=',
    sign: '-S=? --gpg-sign=?',
  },
  'git push': { force: '-f --force', deletes: '-d --delete', upstream: '-u --set-upstream', dryRun: '-n --dry-run' },
  'git clean': { force: '-f --force', folders: '-d', ignored: '-x', dryRun: '-n --dry-run' },
  'git add': { all: '-A --all', force: '-f --force' },
  'git checkout': { force: '-f --force' },
  'git branch': { deletes: '-d --delete', force: '-f --force' },
  'npm install': { global: '-g --global', force: '-f --force', dev: '-D --save-dev' },
  'docker compose': { volumes: '-v --volumes', file: '-f= --file=' },
  kubectl: { namespace: '-n= --namespace=', everywhere: '-A --all-namespaces', file: '-f= --filename=' },
  helm: { namespace: '-n= --namespace=' },
  rm: { recursive: '-r -R --recursive', force: '-f --force' },
  chmod: { recursive: '-R --recursive' },
};

/** A command's words with one spelling for its program and subcommands. `--name=value` becomes two words. */
export function usualWords([written = '', ...given]: readonly string[]): string[] {
  const name = baseName(written);
  const [program = '', ...words] = [...(PROGRAM_NAMES.get(name) ?? [name]), ...given];
  if (INTERPRETER.test(program) && SCRIPT_FILE.test(words[0] ?? '')) return usualWords(words);
  const aliases = Object.entries(WORD_ALIASES.get(program) ?? {});
  const usual = words.flatMap((word) => {
    const option = /^(--[\w-]+)=(.*)/s.exec(word);
    return option?.slice(1) ?? aliases.find(([, others]) => others.split(' ').includes(word))?.[0] ?? word;
  });
  const run = PACKAGE_MANAGER.test(program) ? usual.indexOf('run') : -1;
  if (run >= 0 && !OWN_COMMAND.test(usual[run + 1] ?? '-')) usual.splice(run, 1);
  if (
    /^(docker|podman)$/.test(program) &&
    /^(container|image)$/.test(usual[0] ?? '') &&
    /^(run|exec|push|pull|build|stop|kill)$/.test(usual[1] ?? '')
  )
    usual.shift();
  return [program, ...usual];
}

export function startsWith(words: readonly string[], prefix: readonly string[]): boolean {
  return prefix.every((word, index) => words[index] === word);
}

/** A rule that stops `git push` also stops `git -C app push`: options, and the word after each, may come between. */
export function startsWithBesideOptions(words: readonly string[], prefix: readonly string[]): boolean {
  if (words[0] !== prefix[0]) return false;
  let matched = 1;
  for (let index = 1; index < words.length && matched < prefix.length; index++) {
    const isOptionOrValue = words[index]?.[0] === '-' || (index > 1 && words[index - 1]?.[0] === '-');
    if (words[index] === prefix[matched]) matched++;
    else if (!isOptionOrValue && prefix[matched]?.[0] !== '-') return false;
  }
  return matched === prefix.length;
}

/** A test for commands that have a rule's subcommands and all its options, in any order and spelling. */
export function meaningTest(rule: readonly string[]): (words: readonly string[]) => boolean {
  const [program = '', subcommand = ''] = rule;
  const [, table = {}] =
    Object.entries(OPTION_SPELLINGS).find(([key]) => key === `${program} ${subcommand}` || key === program) ?? [];
  const known = new Set(Object.values(table).flatMap((spellings) => spellings.split(/[=? ]+/)));
  const parse = optionParser(table, { exactNames: true });
  const optionsOf = (words: readonly string[]): string[] =>
    parse(words.map(literal)).options.map(({ name, value }) => `${name}=${value.text}`);
  const isSpelledOut = (word: string): boolean =>
    /^-[^-]/.test(word) && [...word.slice(1)].every((letter) => known.has(`-${letter}`));
  const wanted = optionsOf(rule);
  const isOption = (word = ''): boolean => word[0] === '-';
  const isValue = (index: number): boolean => wanted.some((option) => option.endsWith(`=${rule[index]}`));
  // An option that the table does not know must be there as written, together with a word that may be its value.
  const literals = rule.flatMap((word, index) =>
    isOption(word) && !known.has(word) && !isSpelledOut(word)
      ? [rule.slice(index, isOption(rule[index + 1]) ? index + 1 : index + 2)]
      : [],
  );
  const path = rule.filter(
    (word, index) => !isOption(word) && !isValue(index) && !literals.some(([flag]) => flag === rule[index - 1]),
  );
  return (words) => {
    if (!startsWithBesideOptions(words, path)) return false;
    const given = optionsOf(words);
    const has = (part: string[]): boolean => words.some((_, index) => startsWith(words.slice(index, index + 2), part));
    return wanted.every((option) => given.includes(option)) && literals.every(has);
  };
}
