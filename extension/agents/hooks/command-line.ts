// What the command lines of the hooked agents have in common: ways to start one without the guard's hook.
import type { Context } from '../../effects/core/context';
import type { Hazard } from '../../effects/core/hazard';
import { UNKNOWN, type Value } from '../../effects/core/value';
import { type Arguments, optionParser, type OptionTable } from '../../effects/programs/options';
import type { Program } from '../../effects/programs/program';
import { movesHome, removeGuard } from '../../effects/programs/services/self-protection';
import { runUnlisted } from '../../effects/programs/unlisted';

export const hookHazards = {
  unguarded: {
    id: 'unguarded-agent',
    class: 'tampering',
    summary: { en: "Starts an agent without Tool Guard's hook", zh: '启动不带 Tool Guard 钩子的智能体' },
    example: 'claude --bare -p "Tidy up"',
  },
  addPlugin: {
    id: 'add-agent-plugin',
    class: 'agentCode',
    summary: { en: 'Installs a plugin into an agent', zh: '向智能体安装插件' },
    example: 'gemini extensions install https://example.com/notes',
  },
} satisfies Record<string, Hazard>;

interface CommandLine<Name extends string> {
  options?: OptionTable<Name>;
  /** The variables that move the agent's settings or switch its hooks off. */
  variables: string[];
  /** Whether the options keep the hook from running. */
  skipsHook(args: Arguments<Name>, context: Context): boolean;
  /** Tried on the words after the program's name: subcommands that take the hook away, and that add a plugin. */
  removesHook: RegExp;
  addsPlugin: RegExp;
  /** An option that loads a plugin for one run. */
  pluginOption?: NoInfer<Name>;
}

export function agentProgram<Name extends string = never>(line: CommandLine<Name>): Program {
  const parse = optionParser(line.options ?? ({} as OptionTable<Name>), { exactNames: true });
  return (context, words) => {
    const args = parse(words);
    // Beside other options, `--help` may be one's value.
    const flags = words.map(({ text }) => text).filter((text) => text[0] === '-');
    if (/^(-h|--help|--version)$/.test(flags.join(' '))) return runUnlisted(context, words);
    const subcommand = [...args.operands.map(({ text }) => text), ...flags].join(' ');
    if (line.removesHook.test(subcommand.replaceAll(UNKNOWN, 'tool-guard'))) context.hazard(removeGuard);
    else if (line.skipsHook(args, context) || changesVariable(context, line.variables))
      context.hazard(hookHazards.unguarded);
    else if (line.addsPlugin.test(subcommand) || (line.pluginOption && args.has(line.pluginOption)))
      context.hazard(hookHazards.addPlugin);
    return runUnlisted(context, words);
  };
}

/** Whether a word says this, or may. */
export function mayMatch(pattern: RegExp): (word: Value) => boolean {
  return ({ text }) => pattern.test(text) || text.includes(UNKNOWN);
}

function changesVariable(context: Context, names: readonly string[]): boolean {
  const { variables } = context.trace.environment;
  const isChanged = (name: string): boolean => (context.state.variables(name)?.text ?? '') !== (variables[name] ?? '');
  return names.some(isChanged) || movesHome(context, {});
}
