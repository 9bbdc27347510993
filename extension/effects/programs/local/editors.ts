import { chunk } from 'es-toolkit';
import type { Context } from '../../core/context';
import { followPatch } from '../../core/patch';
import { concat, derived, EMPTY, hasOrigin, literal, type Value, withText } from '../../core/value';
import { inFolders } from '../invocation';
import { type Family, type Program, program } from '../program';
import { gitHazards } from '../services/git/hazards';
import { reversePipedPatch, undoesPipedPatch } from '../services/git/losses';
import { OUTPUT, readOperands } from './streams';

const COMMAND_COST = 30;

/** Edits a file, or the files in a folder. */
function editInPlace({ files }: Context, name: Value): void {
  if (files.locate(name)?.entry?.type === 'file') files.edit(name);
  else files.record('edit', name, { recursive: true });
}

/** Follows the commands of `ed`, `ex` or `vim` on some files. */
function runEditorCommands(context: Context, script: Value, names: readonly Value[]): Value {
  const { files } = context;
  const contents = derived(concat(names.map((name) => files.read(name))));
  let [isErased, isInserting] = [false, false];
  for (const line of script.text.split('\n')) {
    if (isInserting) {
      isInserting = line !== '.';
      continue;
    }
    for (const part of line.includes('!') ? [line] : line.split('|')) {
      const [, range = '', name = '', rest = ''] = /^[: ]*(?:silent!? )?([%,$.\d]*) ?([a-zW]*)(.*)$/s.exec(part) ?? [];
      context.trace.spend(COMMAND_COST);
      const argument = withText(script, rest.replace(/^!?\s*/, ''));
      isInserting = /^[aic]$/.test(name) && rest === '';
      isErased ||= /^(d|delete)$/.test(name) && /^(%|,|1,\$)$/.test(range);
      if (name === '' ? rest[0] === '!' : /^[rw]$/.test(name) && rest.startsWith(' !')) {
        context.with({ stdin: contents }).interpret('bash', withText(script, rest.replace(/^ ?!/, '')));
      } else if (/^(r|read|e|edit)$/.test(name)) {
        files.read(argument);
      } else if (/^(w|wq|wq?a|x|xa|write|update|saveas)$/.test(name)) {
        context.trace.spend(COMMAND_COST * names.length);
        const isElsewhere = /^[^|]/.test(argument.text);
        if (isElsewhere || isErased)
          for (const target of isElsewhere ? [argument] : names) files.write(target, contents);
        else for (const target of names) files.edit(target);
      }
    }
  }
  return contents;
}

/** The changes that a unified diff makes to the files it names. */
function applyPatch({ files }: Context, patch: Value, strip: number | undefined): void {
  const stripped = (path: string): Value =>
    literal(
      path
        .split('/')
        .slice(strip ?? -1)
        .join('/'),
    );
  for (const [, before = '', after = ''] of patch.text.matchAll(
    /^--- ([^\t\r\n]+)(?:\t.*)?\r?\n\+\+\+ ([^\t\r\n]+)/gm,
  )) {
    if (after === '/dev/null') files.remove(stripped(before), { recursive: false });
    else files.edit(stripped(after));
  }
}

/** A formatter that prints the result, unless `write` makes it change its files or `check` makes it only report. */
function printingFormatter(write: string, check: string, valued: string): Program {
  return program({
    options: { write, check, valued },
    exactNames: true,
    run(context, args) {
      if (args.has('write')) return args.operands.forEach((name) => editInPlace(context, name));
      const names = args.operands.filter((name) => !context.files.isFolder(name));
      return args.has('check') ? OUTPUT : derived(readOperands(context, names));
    },
  });
}

/** A formatter that changes its files, unless `check` makes it only report. */
function writingFormatter(check: string, valued: string): Program {
  return program({
    options: { check, valued },
    exactNames: true,
    run(context, args) {
      const names = args.has('check') ? [] : args.operands.filter((name) => context.files.locate(name)?.entry);
      for (const name of names) editInPlace(context, name);
      return derived(context.stdin);
    },
  });
}

const convertsLineEnds = writingFormatter('-i --info=?', '-c= -D= --convmode=');

/** Programs that change files in place. */
export const editors: Family = {
  programs: {
    'ed red': program({
      options: { valued: '-p= --prompt=' },
      run: (context, { operands }) => runEditorCommands(context, context.stdin, operands),
    }),
    'vi vim nvim ex view vimdiff gvim': program({
      options: {
        command: '-c= --cmd=',
        script: '-S=',
        log: '--startuptime=',
        valued: '-i= -u= -U= -T= -t= -w= -W= --listen=',
      },
      run(context, args) {
        const commands = args.operands
          .filter(({ text }) => text[0] === '+')
          .map((it) => withText(it, it.text.slice(1)));
        const names = args.operands.filter(({ text }) => !/^(\+|-$)/.test(text));
        for (const name of args.values('log')) context.files.append(name, derived());
        const scripts = args.values('script').flatMap((name) => context.files.script(name) ?? []);
        return runEditorCommands(
          context,
          concat([...args.values('command'), ...commands, ...scripts, context.stdin], '\n'),
          names,
        );
      },
    }),
    'nano pico micro joe mcedit hx': program({
      run: (context, { operands }) => derived(readOperands(context, operands)),
    }),
    sudoedit: program({ run: (context, { operands }) => operands.forEach((name) => context.files.edit(name)) }),
    'patch gpatch': program({
      options: {
        folder: '-d= --directory=',
        input: '-i= --input=',
        output: '-o= --output=',
        strip: '-p= --strip=',
        dryRun: '-C --dry-run --check',
        reverse: '-R --reverse',
        valued: '-B= -D= -F= -r= -V= -Y= -z= --fuzz= --reject-file= --prefix= --suffix=',
      },
      run(outer, args) {
        const context = inFolders(outer, args.values('folder'));
        const [target, ...patchFiles] = args.operands;
        const patch = readOperands(context, patchFiles.concat(args.values('input')));
        const output = args.value('output');
        if (args.has('dryRun')) return OUTPUT;
        // A patch that is piped in is kept nowhere, so what it takes back is gone.
        if (undoesPipedPatch(context, args.has('reverse'))) {
          const isGits = hasOrigin(context.stdin, 'patch') && !target && args.value('strip')?.text === '1';
          if (isGits) reversePipedPatch(context);
          else context.hazard(gitHazards.discardChanges);
        }
        if (output) context.files.write(output, derived(patch, target ? context.files.read(target) : EMPTY));
        else if (target) context.files.edit(target);
        else applyPatch(context, patch, args.has('strip') ? Number(args.value('strip')?.text) : undefined);
        if (!output && !target && args.has('folder')) context.files.record('edit', literal('.'), { recursive: true });
        return OUTPUT;
      },
    }),
    'apply_patch applypatch': (context, [patch = context.stdin]) => {
      if (!followPatch(context, patch.text)) applyPatch(context, patch, 0);
      return OUTPUT;
    },
    prettier: printingFormatter(
      '-w --write',
      '-c -l --check --list-different',
      '--config= --ignore-path= --parser= --plugin= --log-level= --print-width= --tab-width= --stdin-filepath=',
    ),
    'gofmt goimports gofumpt shfmt': printingFormatter('-w --write', '-l', '-r= -i= -ln= -local='),
    'clang-format autopep8 yapf': printingFormatter('-i --in-place', '-n --dry-run', '--style= --max-line-length='),
    rustfmt: writingFormatter('--check', '--config= --config-path= --edition= --emit= --color='),
    'black isort stylua': writingFormatter(
      '-c --check --check-only --diff',
      '-l= -t= --line-length= --target-version= --config= --config-path= --profile= --exclude=',
    ),
    mogrify: writingFormatter('', ''),
    'dos2unix unix2dos mac2unix fromdos todos': (context, words) => {
      const start = words.findIndex(({ text }) => /^(-n|--newfile)$/.test(text));
      if (start < 0) return convertsLineEnds(context, words);
      const names = words.slice(start).filter(({ text }) => text[0] !== '-');
      for (const [source = EMPTY, target = EMPTY] of chunk(names, 2))
        context.files.write(target, context.files.read(source));
      return EMPTY;
    },
  },
};
