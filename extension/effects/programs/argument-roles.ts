// What a command's words are, for the places that show or keep them.
import { once } from 'es-toolkit';
import { isSecretName } from '../../secrets/names';
import { looksRandom } from '../../secrets/values';
import { byNames } from '../core/by-names';

/**
 * Programs whose operands only name things: branches, packages, tasks, resources and files. A list of subcommands limits
 * that to those; a number is how many operands there are before the words that are handed on to something else.
 */
const TAKES_NAMES: Record<string, string | number> = {
  git: `push pull fetch reset checkout switch restore clean branch tag stash rebase merge cherry-pick revert add rm mv
    status diff log show worktree submodule reflog gc update-ref`,
  'kubectl oc': 'get describe logs delete drain apply rollout scale diff',
  helm: 'install upgrade uninstall delete rollback list status',
  'docker podman docker-compose':
    'build push pull ps images logs start stop restart kill rm rmi up down volume system image',
  'terraform tofu pulumi cdk': 'init plan apply destroy up deploy preview validate fmt state workspace',
  gh: 'pr issue repo release run workflow',
  'systemctl service brew apt apt-get pip pip3 uv poetry':
    'install uninstall remove add sync lock start stop restart status',
  'vercel fly flyctl netlify wrangler firebase': 'deploy destroy remove rm publish',
  'npm pnpm yarn bun npx cargo go dotnet': 2,
  'make just task gradle gradlew mvn rake node python python3': 1,
  'pytest jest vitest tsc eslint prettier ruff mypy ls cat head tail wc rm rmdir mv cp mkdir touch pkill killall dropdb':
    Infinity,
};
const takesNames = once(() => byNames(TAKES_NAMES));

const FLAG = /^(?:--[a-z][a-z-]*|-[A-Za-z]{1,3}|--)$/;
const COMMON_VERB =
  /^(?:build|test|lint|check|format|fmt|run|start|stop|restart|dev|serve|watch|clean|install|update|upgrade|generate|migrate|deploy|publish|release|status|list|show|get|delete|destroy|reset|apply|plan|sync|init|compose|up|down|prune)$/;
const FILE_NAME = /^[\w./-]+\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|sh|sql|txt|md|json|ya?ml|toml|html|css|csv)$/;
const NAME = /^[\w./@:*+~^-]+$/;

/** Options whose value picks what is acted on. */
const SELECTOR = /^(?:-l|--selector|--field-selector|--filter|--filters|--label|--tag|--target|-target|--name|--grep)$/;
/** `--secret` names a secret to these, and gives one to others. */
const NAMES_SECRETS = /^(?:gcloud|docker|podman|kubectl|oc|aws|az|pulumi)$/;
/** `topic:main`, `auth:reset-db`, `auth:latest`, `token:42`, `auth-server:/srv`. */
const COLON_NAME = /^[\w./@+-]+:[\w./@:*+~-]+$/;
/** `s3://logs/token=1/`: in a bucket, `name=value` is a folder. */
const BUCKET_PATH = /^(?:s3|gs):\/\/[\w./=-]+$/;
/** Where `name:value` is a header, a sign-in or text. */
const TAKES_PAIRS = /^(?:curl|wget|https?|xhs?|grpcurl|openssl|echo|printf)$/;

/** The parts of a command that say what it acts on, although a secret's name is in them. */
export function targetsAmong([program = '', ...words]: readonly string[]): string[] {
  return words.flatMap((word, index) => {
    const previous = words[index - 1] ?? '';
    const [option = ''] = word.split('=', 1);
    const selects = (flag: string): boolean =>
      SELECTOR.test(flag) || (flag === '--secret' && NAMES_SECRETS.test(program));
    if (looksRandom(word.replace(/^.*[:=]/s, '')) && !selects(previous) && !selects(option)) return [];
    if (selects(previous)) return [word.includes('=') ? word : `${previous} ${word}`];
    if (selects(option)) return option === word ? [] : [word];
    if (BUCKET_PATH.test(word)) return [word];
    const isPair = TAKES_PAIRS.test(program) || /^(?:-H|--header)$/.test(previous) || /^pass(?:word)?:/i.test(word);
    return !isPair && COLON_NAME.test(word) && !(previous[0] === '-' && isSecretName(previous)) ? [word] : [];
  });
}

/** Whether every word of a command is known to be no secret, so that the command may be kept on disk. */
export function isVouchedFor([program = '', ...words]: readonly string[]): boolean {
  const operands = words.filter((word) => !word.startsWith('-'));
  const known = takesNames().get(program) ?? 0;
  const isListed = (subcommand = ''): boolean => String(known).split(/\s+/).includes(subcommand);
  const namedCount =
    typeof known === 'number' ? known : isListed(operands.find((it) => it !== 'compose')) ? Infinity : 0;
  let count = 0;
  return words.every((word, index) => {
    if (word.startsWith('-')) return FLAG.test(word);
    const previous = words[index - 1] ?? '';
    if (previous[0] === '-' && (isSecretName(previous) || /^(?:-[pPm]|--(?:body|message|otp))$/.test(previous)))
      return false;
    if (count++ >= namedCount) return COMMON_VERB.test(word) || FILE_NAME.test(word);
    return SELECTOR.test(previous) || (NAME.test(word) && !word.includes('://'));
  });
}
