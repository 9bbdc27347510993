import { parentOf } from '../../common/paths';
import type { Context } from '../core/context';
import { concat, EMPTY, literal, type Value } from '../core/value';
import { inFolders } from '../programs/invocation';
import { program } from '../programs/program';
import { runUnlisted } from '../programs/unlisted';
import { type Field, openDocument } from './document';
import { runEntry } from './package-scripts';
import { findUpwards, followTaskFile } from './task-file';
import { withNames } from './task-names';

const AUTOLOAD = ['pre-autoload-dump', 'post-autoload-dump'];
const UPDATE = ['pre-update-cmd', ...AUTOLOAD, 'post-update-cmd'];
/** The scripts that Composer's own commands run. */
const EVENTS: [command: RegExp, scripts: string[]][] = [
  [/^(i|install)$/, ['pre-install-cmd', ...AUTOLOAD, 'post-install-cmd']],
  [/^(u|update|upgrade|r|require|remove|rm|uninstall)$/, UPDATE],
  [/^(dump-?autoload|du)$/, AUTOLOAD],
];

/** A line is a command, `@script`, `@php …`, `@composer …` or a PHP callback. */
function runScript(context: Context, scripts: Field, name: string, args: readonly Value[]): Value {
  const outputs = scripts.get(name).items.map((line) => {
    const [, other, rest = ''] = /^@(?!php\b|composer\b)(\S+)(.*)$/s.exec(line.text ?? '') ?? [];
    context.trace.spend(2);
    if (other === undefined)
      return /^[\w\\]+::\w+$/.test(line.text ?? '')
        ? EMPTY
        : runEntry(context, line, args, line.text?.replace(/^@/, ''));
    const passed = (rest.match(/\S+/g) ?? []).map(literal);
    return runScript(context.deeper(), scripts, other, [...passed, ...args]);
  });
  return concat(outputs);
}

/** `composer [run] SCRIPT`, and the commands that run scripts of their own accord. */
export const composer = program({
  options: {
    folder: '-d= --working-dir=',
    runsNone: '--no-scripts --dry-run -l --list -h --help',
    valued: '--timeout=',
  },
  exactNames: true,
  run(outer, args) {
    const context = inFolders(outer, args.values('folder'));
    const [name, ...words] = args.operands.slice(/^run(-script)?$/.test(args.operands[0]?.text ?? '') ? 1 : 0);
    if (!name || args.has('runsNone')) return runUnlisted(context, args.operands);
    const events = EVENTS.find(([command]) => command.test(name.text))?.[1];
    return withNames(context, [name], () => {
      const manifest = openDocument(context, findUpwards(context, ['composer.json']));
      const [scripts, aliases] = [manifest?.get('scripts'), manifest?.get('scripts-aliases')];
      const wanted = aliases?.names.find((it) => aliases.get(it).texts.includes(name.text)) ?? name.text;
      const given = events || !scripts?.get(wanted).exists ? runUnlisted(context, words) : EMPTY;
      if (!scripts) return given;
      const inner = context.with({ cwd: parentOf(scripts.file.source.file.path) });
      const run = (script: string): Value => runScript(inner, scripts, script, events ? [] : words);
      return followTaskFile(context, scripts.file, () => [given, ...(events ?? [wanted]).map(run)]);
    });
  },
});
