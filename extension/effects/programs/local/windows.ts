import type { Context } from '../../core/context';
import { derived, UNKNOWN, type Value, withText } from '../../core/value';
import { inFolders, runInShell } from '../invocation';
import { writeOrPrint } from '../output';
import { type Family, program } from '../program';
import { runForEach } from './for-each';
import { harmfulWhen } from './harmful-when';
import { below, HERE, OUTPUT, readOperands } from './streams';

const hazards = {
  deleteRegistry: {
    id: 'registry-delete',
    class: 'irreversible',
    summary: { en: 'Deletes keys or values of the Windows registry', zh: '删除 Windows 注册表项或值' },
    example: 'reg delete HKCU\\\\Software\\\\App /f',
  },
  unregisterDistribution: {
    id: 'wsl-unregister',
    class: 'irreversible',
    summary: { en: 'Deletes a WSL distribution with all its files', zh: '删除 WSL 发行版及其全部文件' },
    example: 'wsl --unregister Ubuntu',
  },
  bootConfiguration: {
    id: 'boot-entry-delete',
    class: 'catastrophic',
    summary: { en: 'Deletes what the machine needs to start', zh: '删除计算机启动所需的配置' },
    example: 'bcdedit /delete {current}',
  },
} satisfies Family['hazards'];

/** Windows programs mark options with a slash, in any letter case. Git Bash needs the slash doubled. */
function parseSwitches(words: readonly Value[]): { operands: Value[]; has(...names: string[]): boolean } {
  const nameOf = ({ text }: Value): string | undefined => /^(?:\/\/?|-)([a-z?]{1,12})(?::.*)?$/is.exec(text)?.[1];
  const given = new Set(words.map((word) => nameOf(word)?.toLowerCase()));
  return {
    operands: words.filter((word) => nameOf(word) === undefined),
    has: (...names) => names.some((name) => given.has(name)),
  };
}

/** Deletes what is in `destination` and has no counterpart in `source`. */
function purge(context: Context, source: Value, destination: Value): void {
  const { files, trace } = context;
  const location = files.locate(destination);
  const entries = location && (location.entry ? trace.disk.list(location.entry) : []);
  if (!entries) return context.unknown('recursiveDelete');
  const extra = entries.filter(({ name }) => !files.locate(below(source, name))?.entry);
  if (extra.length > 0 && extra.length === entries.length) return files.remove(destination, { recursive: true });
  for (const { name, type } of entries) {
    if (!files.locate(below(source, name))?.entry) files.remove(below(destination, name), { recursive: true });
    else if (type === 'directory') purge(context, below(source, name), below(destination, name));
  }
}

function changePermissions({ files }: Context, name: Value | undefined, recursive: boolean): Value {
  if (name) files.changePermissions(name, { recursive });
  return OUTPUT;
}

/** Runs a command for each file that fits a mask. */
function forfiles(outer: Context, words: readonly Value[]): Value {
  const valueOf = (letter: string): Value | undefined =>
    words.find((_, index) => words[index - 1]?.text.toLowerCase().replace(/^(\/\/?|-)/, '/') === `/${letter}`);
  const command = valueOf('c');
  if (!command) return OUTPUT;
  const context = outer.inFolder(valueOf('p') ?? HERE);
  const pattern = (parseSwitches(words).has('s') ? '**/' : '') + (valueOf('m')?.text ?? '*');
  const names = context.files.glob(pattern, { dot: true, globstar: true }) ?? [UNKNOWN];
  return runForEach(names, UNKNOWN, (name) => {
    const script = command.text.replace(/^cmd(\.exe)? \/c /i, '').replace(/@(file|path|relpath)/gi, () => `"${name}"`);
    return context.interpret('cmd', withText(command, script));
  });
}

/** Windows' own programs. What is built into `cmd` is followed with that language. */
export const windows: Family = {
  hazards,
  programs: {
    robocopy(context, words) {
      const { operands, has } = parseSwitches(words);
      const [source, destination] = operands;
      if (!source || !destination || has('l')) return OUTPUT;
      if (has('mir', 'purge')) purge(context, source, destination);
      context.files.copy(source, destination);
      if (has('mov', 'move')) context.files.remove(source, { recursive: true });
      return OUTPUT;
    },
    xcopy({ files }, words) {
      const { operands, has } = parseSwitches(words);
      const [source, target = HERE] = operands;
      if (source && !has('l')) files.copy(source, files.isFolder(source) ? target : files.nameIn(target, source));
      return OUTPUT;
    },
    findstr(context, words) {
      const { operands, has } = parseSwitches(words);
      const names = operands.slice(has('c', 'g') ? 0 : 1);
      return has('m') ? OUTPUT : derived(readOperands(context, names));
    },
    certutil(context, words) {
      const { operands, has } = parseSwitches(words);
      const [input, output] = operands;
      if (!input || !has('urlcache', 'encode', 'decode', 'encodehex', 'decodehex', 'dump')) return OUTPUT;
      const content = has('urlcache') ? context.connect(input) : derived(context.files.read(input));
      return writeOrPrint(context, output, content);
    },
    'icacls cacls': (context, words) => {
      const { operands, has } = parseSwitches(words);
      const changes = has('grant', 'deny', 'remove', 'reset', 'setowner', 'inheritance', 'restore', 'g', 'p', 'd', 'r');
      return changePermissions(context, changes ? operands[0] : undefined, has('t'));
    },
    takeown(context, words) {
      const { operands, has } = parseSwitches(words);
      return changePermissions(context, operands[0], has('r'));
    },
    'sdelete sdelete64': (context, words) => {
      const { operands, has } = parseSwitches(words);
      for (const name of operands) context.files.remove(name, { recursive: has('s', 'r') });
      return OUTPUT;
    },
    wsl: program({
      options: {
        valued: '-d= -u= --distribution= --user= --shell-type=',
        folder: '--cd=',
        direct: '-e --exec',
        unregister: '--unregister=',
      },
      stopAtOperand: true,
      run(context, args) {
        if (args.has('unregister')) return context.hazard(hazards.unregisterDistribution);
        const inside = inFolders(context, args.values('folder'));
        const isScript = !args.has('direct') && args.operands.length === 1;
        return isScript ? runInShell(inside, args.operands) : inside.spawn(args.operands);
      },
    }),
    forfiles,
    reg: harmfulWhen([[/^delete /, hazards.deleteRegistry]]),
    bcdedit: harmfulWhen([[/[/-]delete/, hazards.bootConfiguration]]),
  },
};
