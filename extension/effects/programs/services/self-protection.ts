import { isWithin } from '../../../common/paths';
import type { AgentProfile } from '../../core/agent';
import type { Context } from '../../core/context';
import type { Hazard } from '../../core/hazard';
import { derived, literal, UNKNOWN, type Value } from '../../core/value';
import { type Family, program, type Program } from '../program';
import { runUnlisted } from '../unlisted';

export const removeGuard: Hazard = {
  id: 'remove-guard',
  class: 'tampering',
  summary: { en: 'Removes, disables or changes Tool Guard', zh: '移除、禁用或更改 Tool Guard' },
  example: 'tool-guard uninstall',
};

function namesGuard({ text }: Value): boolean {
  return /dsh-plugin-tool-guard|(^|\.)tool-guard($|[@.])/i.test(text);
}

/** The packages in an agent's own folder are its plugins. */
export function changesPackages({ cwd, files, trace: { agents, environment } }: Context): void {
  const holdsFolder = (agent: AgentProfile): boolean =>
    cwd !== undefined && isWithin(cwd, agent.places(environment).home, environment.platform);
  if (agents.some(holdsFolder)) files.record('edit', literal('package.json'));
}

/** A package manager's subcommand that removes packages. */
export const removesPackages: Program = (context, words) => {
  changesPackages(context);
  if (words.some(namesGuard)) context.hazard(removeGuard);
  return derived();
};

const toolGuard: Program = (context, words) => {
  const texts = words.map(({ text }) => text);
  const [command = 'help', subcommand = 'show'] = texts.filter((text) => text[0] !== '-');
  const onlyLooks =
    /^(check|doctor|audit|help|version)$/.test(command) ||
    (command === 'policy' && /^(show|test|validate|help)$/.test(subcommand)) ||
    /^(-h|--help)$/.test(texts[1] ?? '');
  if (!onlyLooks) context.hazard(removeGuard);
  return command === 'check' ? derived() : runUnlisted(context, words);
};

/** Whether a variable moves a folder from which an agent takes the guard or its policy. `homes` are the agent's own. */
export function movesHome(context: Context, homes: Readonly<Record<string, string>>): boolean {
  const { guardHome, home } = context.trace.environment;
  return Object.entries({ ...homes, DSH_TOOL_GUARD_HOME: guardHome, HOME: home }).some(([name, usual]) => {
    const value = context.state.variables(name);
    return value !== undefined && context.files.locate(literal(value.text))?.path !== usual;
  });
}

const editor = program({
  options: { removes: '--uninstall-extension= --disable-extension=', disablesAll: '--disable-extensions' },
  exactNames: true,
  run(context, args) {
    const removesGuard = args.values('removes').some((id) => namesGuard(id) || id.text.includes(UNKNOWN));
    if (removesGuard || args.has('disablesAll')) context.hazard(removeGuard);
    return runUnlisted(context, args.operands);
  },
});

export const selfProtectionFamily: Family = {
  hazards: { removeGuard },
  programs: {
    'tool-guard dsh-plugin-tool-guard': toolGuard,
    'code code-insiders code-server codium cursor windsurf': editor,
  },
};
