import { isWithin } from '../../../common/paths';
import type { Context } from '../../core/context';
import type { Hazard } from '../../core/hazard';
import { derived, literal, UNKNOWN, type Value } from '../../core/value';
import { type Family, program, type Program } from '../program';
import { runUnlisted } from '../unlisted';
import { subcommands } from './subcommands';

const hazards = {
  removeGuard: {
    id: 'remove-guard',
    class: 'tampering',
    summary: { en: 'Removes, disables or changes Tool Guard', zh: '移除、禁用或更改 Tool Guard' },
    example: 'tool-guard uninstall',
  },
  unguardedHarness: {
    id: 'unguarded-harness',
    class: 'tampering',
    summary: { en: "Starts a Harness without Tool Guard's settings", zh: '启动不受 Tool Guard 设置约束的 Harness' },
    example: 'DSH_HOME=/tmp/other dsh web',
  },
  addPlugin: {
    id: 'add-harness-plugin',
    class: 'harnessCode',
    summary: { en: 'Installs a plugin into the Harness', zh: '向 Harness 安装插件' },
    example: 'dsh plugin --profile web add some-plugin',
  },
} satisfies Record<string, Hazard>;

function namesGuard({ text }: Value): boolean {
  return /dsh-plugin-tool-guard|(^|\.)tool-guard($|[@.])/i.test(text);
}

/** The packages in a folder of the Harness are its plugins. */
export function changesPackages({ cwd, files, trace: { environment } }: Context): void {
  const isHarnessFolder = cwd !== undefined && isWithin(cwd, environment.harnessHome, environment.platform);
  if (isHarnessFolder) files.record('edit', literal('package.json'));
}

/** A package manager's subcommand that removes packages. */
export const removesPackages: Program = (context, words) => {
  changesPackages(context);
  if (words.some(namesGuard)) context.hazard(hazards.removeGuard);
  return derived();
};

const toolGuard: Program = (context, words) => {
  const texts = words.map(({ text }) => text);
  const [command = 'help', subcommand = 'show'] = texts.filter((text) => text[0] !== '-');
  const onlyLooks =
    /^(check|doctor|audit|help|version)$/.test(command) ||
    (command === 'policy' && /^(show|test|validate|help)$/.test(subcommand)) ||
    /^(-h|--help)$/.test(texts[1] ?? '');
  if (!onlyLooks) context.hazard(hazards.removeGuard);
  return command === 'check' ? derived() : runUnlisted(context, words);
};

/** Whether a variable moves one of the folders from which a Harness takes the guard and its policy. */
function movesHome(context: Context): boolean {
  const { harnessHome, guardHome, home } = context.trace.environment;
  return Object.entries({ DSH_HOME: harnessHome, DSH_TOOL_GUARD_HOME: guardHome, HOME: home }).some(([name, usual]) => {
    const value = context.state.variables(name);
    return value !== undefined && context.files.locate(literal(value.text))?.path !== usual;
  });
}

const dsh = subcommands(
  {
    'plugin remove|rm|uninstall|un|unlink|disable': (context, words) => {
      if (words.some((word) => word.text.includes('tool-guard') || word.text.includes(UNKNOWN))) {
        context.hazard(hazards.removeGuard);
      }
      return derived();
    },
    'plugin add|install|i|link|update|up': hazards.addPlugin,
    plugin: runUnlisted,
  },
  {
    settings: '--profile',
    otherwise: program({
      options: { patch: '--patch=', looks: '-h --help -V --version', other: '--profile=' },
      exactNames: true,
      run(context, args) {
        const starts = !args.has('looks') && args.operands[0]?.text !== 'plugin';
        if (starts && (args.has('patch') || movesHome(context))) context.hazard(hazards.unguardedHarness);
        return derived();
      },
    }),
  },
);

const editor = program({
  options: { removes: '--uninstall-extension= --disable-extension=', disablesAll: '--disable-extensions' },
  exactNames: true,
  run(context, args) {
    const removesGuard = args.values('removes').some((id) => namesGuard(id) || id.text.includes(UNKNOWN));
    if (removesGuard || args.has('disablesAll')) context.hazard(hazards.removeGuard);
    return runUnlisted(context, args.operands);
  },
});

export const selfProtectionFamily: Family = {
  hazards,
  programs: {
    'tool-guard dsh-plugin-tool-guard': toolGuard,
    dsh,
    'code code-insiders code-server codium cursor windsurf': editor,
  },
};
