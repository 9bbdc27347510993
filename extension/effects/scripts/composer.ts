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

/** A line is a command, `@script`, `@putenv …`, `@php …`, `@composer …` or a PHP callback. */
function runScript(outer: Context, scripts: Field, name: string, args: readonly Value[]): Value {
  let context = outer;
  const outputs = scripts.get(name).items.map((line) => {
    const [, other, rest = ''] = /^@(?!php\b|composer\b)(\S+)(.*)$/s.exec(line.text ?? '') ?? [];
    context.trace.spend(2);
    if (other === 'putenv') {
      const [key = '', value = ''] = rest.trim().split(/=(.*)/s);
      context = context.withVariables(new Map([[key, literal(value)]]));
      return EMPTY;
    }
    if (other === undefined)
      return /^[\w\\]+::\w+$/.test(line.text ?? '')
        ? EMPTY
        : runEntry(context, line, args, line.text?.replace(/^@/, ''));
    const passed = (rest.match(/\S+/g) ?? []).map(literal);
    return runScript(context.deeper(), scripts, other, [...passed, ...args]);
  });
  return concat(outputs);
}

/** Each part of a name with colons may be cut short, as long as only one script fits. */
function inFull(short: string, names: readonly string[]): string {
  const parts = short.split(':');
  const fitting = names.filter((name) => parts.every((part, index) => name.split(':')[index]?.startsWith(part)));
  return (parts.length > 1 && fitting.length === 1 && fitting[0]) || short;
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
    // Without a lock file, an install is an update.
    const isUpdate = /^(i|install)$/.test(name.text) && findUpwards(context, ['composer.lock']) === undefined;
    const events = isUpdate ? UPDATE : EVENTS.find(([command]) => command.test(name.text))?.[1];
    return withNames(context, [name], () => {
      const manifest = openDocument(context, findUpwards(context, ['composer.json']));
      const [scripts, aliases] = [manifest?.get('scripts'), manifest?.get('scripts-aliases')];
      const wanted =
        aliases?.names.find((it) => aliases.get(it).texts.includes(name.text)) ??
        inFull(name.text, scripts?.names ?? []);
      const given = events || !scripts?.get(wanted).exists ? runUnlisted(context, words) : EMPTY;
      if (!scripts) return given;
      const inner = context.with({ cwd: parentOf(scripts.file.source.file.path) });
      const run = (script: string): Value => runScript(inner, scripts, script, events ? [] : words);
      return followTaskFile(context, scripts.file, () => [given, ...(events ?? [wanted]).map(run)]);
    });
  },
});
