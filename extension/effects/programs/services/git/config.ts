import type { Context } from '../../../core/context';
import { derived, EMPTY, literal, type Value, withText } from '../../../core/value';
import { runInShell } from '../../invocation';
import { program } from '../../program';
import { splitOnce } from '../words';
import { gitHazards } from './hazards';
import { fromTop } from './repository';

const COMMAND_KEYS = [
  /^core\.(pager|editor|sshcommand|fsmonitor|askpass|gitproxy)$/,
  /^(pager\.[^.]*|sequence\.editor|diff\.external|interactive\.difffilter)$/,
  /\.(helper|textconv|command|cmd|driver|clean|smudge|process|program|uploadpack|receivepack)$/,
];
/** Keys that name a place from which git takes code. */
const CODE_SOURCE_KEY = /^(core\.hookspath|init\.templatedir|include\.path|includeif\..*)$/;
const EVERYDAY_COMMAND =
  /^(|true|false|cat|less|more|delta|vi|n?vim|nano|emacs|code|gpg2?|store|cache|osxkeychain|manager)( [\w =-]*)?$/;
const COMMAND_VARIABLES =
  `PAGER EDITOR VISUAL GIT_SSH_COMMAND GIT_SSH GIT_PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_EXTERNAL_DIFF
  GIT_ASKPASS`.split(/\s+/);

/** The shell command that an alias stands for. */
export function aliasCommand(value: Value): Value {
  return withText(value, value.text[0] === '!' ? value.text.slice(1) : `git ${value.text}`);
}

/** Follows the command in a setting, if it holds one, and says whether git would run code of the setter's choice. */
function followSetting(context: Context, key: string, value: Value): boolean {
  if (!COMMAND_KEYS.some((pattern) => pattern.test(key))) return CODE_SOURCE_KEY.test(key);
  if (EVERYDAY_COMMAND.test(value.text)) return false;
  runInShell(context, [withText(value, value.text.replace(/^!/, ''))]);
  return true;
}

/** Follows a `key=value` that holds for one command. */
export function applySetting(context: Context, setting: Value): void {
  const [name, value = EMPTY] = splitOnce(setting, '=');
  const key = name.text.toLowerCase();
  followSetting(context, key, value);
  const forces = key.endsWith('.push') ? value.text[0] === '+' : key.endsWith('.mirror') && value.text !== 'false';
  if (key.startsWith('remote.') && forces) context.hazard(gitHazards.forcePush);
  if (/^gc\.(prune|reflog)expire/.test(key) && /^(now|all|0)/.test(value.text))
    context.hazard(gitHazards.expireHistory);
}

/** Follows the commands in git's variables, and returns the settings in them as `key=value`. */
export function applyVariables(context: Context): Value[] {
  const { variables } = context.state;
  // A command that starts git again would otherwise be followed without end.
  const inner = context.with({
    variables: (name) => (name.startsWith('GIT_') || COMMAND_VARIABLES.includes(name) ? undefined : variables(name)),
  });
  for (const command of COMMAND_VARIABLES.map(variables)) if (command) runInShell(inner, [command]);
  const settings: Value[] = [];
  for (let key; (key = variables(`GIT_CONFIG_KEY_${settings.length}`));) {
    context.trace.spend(1);
    const value = context.variable(`GIT_CONFIG_VALUE_${settings.length}`);
    settings.push(withText(value, `${key.text}=${value.text}`));
  }
  return settings;
}

export const config = program({
  options: {
    file: '-f= --file=',
    global: '--global',
    looks: '-l --list --get --get-all --get-regexp --get-urlmatch --unset --unset-all',
    other: '-t= --type= --default= --blob= --comment=',
  },
  run(context, args) {
    const { files, trace } = context;
    const [name, value] = args.operands.slice(args.operands[0]?.text === 'set' ? 1 : 0);
    const file = args.value('file');
    if (!name?.text.includes('.') || !value || args.has('looks')) return derived(file ? files.read(file) : EMPTY);
    const key = name.text.toLowerCase();
    const isAlias = key.startsWith('alias.');
    if (isAlias) runInShell(context, [aliasCommand(value)]);
    const runsCode = isAlias ? value.text[0] === '!' : followSetting(context, key, value);
    const usual = args.has('global')
      ? literal(`${trace.environment.home}/.gitconfig`)
      : fromTop(context, '.git/config');
    if (file || runsCode) files.edit(file ?? usual);
    return EMPTY;
  },
});
