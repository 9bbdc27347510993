import type { Hazard } from '../../../core/hazard';
import { EMPTY } from '../../../core/value';
import type { Family, Program } from '../../program';
import { optionParser } from '../../options';

const skipHooks: Hazard = {
  id: 'git-skip-hooks',
  class: 'optional',
  summary: { en: "Skips git's hooks", zh: '跳过 git 钩子' },
  doing: "skipping git's hooks",
  example: 'git commit -n -m wip',
};

/** Variables that switch off the hooks of Husky, Lefthook, pre-commit and Overcommit. */
const SWITCHES = {
  HUSKY: /^0$/,
  HUSKY_SKIP_HOOKS: /^(1|true)$/,
  LEFTHOOK: /^(0|false)$/,
  LEFTHOOK_EXCLUDE: /./,
  SKIP: /./,
  OVERCOMMIT_DISABLE: /^1$/,
};

const parseGit = optionParser(
  { setting: '-c=', other: '-C= --git-dir= --work-tree=' },
  { stopAtOperand: true, exactNames: true },
);
const parseCommit = optionParser({
  skips: '-n --no-verify',
  other: '-m= --message= -F= --file= -C= -c= -t= -u=? -S=? --author= --date=',
});
const parseOthers = optionParser({ skips: '--no-verify', other: '-m= --message= --no-verify-signatures' });

const git: Program = (context, words) => {
  const args = parseGit(words);
  const [subcommand = EMPTY, ...rest] = args.operands;
  if (!/^(commit|push|merge|pull|rebase|am)$/.test(subcommand.text)) return EMPTY;
  const skips =
    (subcommand.text === 'commit' ? parseCommit : parseOthers)(rest).has('skips') ||
    args.values('setting').some(({ text }) => /^core\.hookspath=/i.test(text)) ||
    Object.entries(SWITCHES).some(([name, off]) => off.test(context.state.variables(name)?.text ?? ''));
  if (skips) context.hazard(skipHooks);
  return EMPTY;
};

export const skippedHookFamily: Family = { hazards: { skipHooks }, programs: {}, alongside: { git } };
