import { baseName, join } from '../../../common/paths';
import type { Context } from '../../core/context';
import { nameMatcher } from '../../disk/glob';
import { concat, derived, EMPTY, literal, type SearchFilter, type Value } from '../../core/value';
import { runInShell } from '../invocation';
import type { Arguments } from '../options';
import { type Family, program } from '../program';
import { isRemoteName } from '../urls';
import { remoteHazards } from './remote';
import { onServer, receive, reportUpload } from './ssh';
import { named } from './targets';
import { spendOnOptions, splitOnce } from './words';

const OPTIONS = {
  dryRun: '-n --dry-run --list-only',
  recursive: '-r -a -d --recursive --archive --dirs',
  deletes: '--del --delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded',
  deletesExcluded: '--delete-excluded',
  moves: '--remove-source-files --remove-sent-files',
  keeps: '--ignore-existing -b --backup',
  exclude: '--exclude=',
  include: '--include=',
  shell: '-e= --rsh=',
  flags:
    '-v -z -h -P -u -c -l -L -p -t -g -o -D -H -A -X -i -q -R -W -x -m -S -O -k -K -E -I --progress --compress --partial --checksum --stats --update',
  other: `-f= -B= -T= -M= --filter= --exclude-from= --include-from= --files-from= --rsync-path= --port= --timeout= --bwlimit=
    --chmod= --chown= --backup-dir= --suffix= --link-dest= --compare-dest= --copy-dest= --partial-dir= --temp-dir=
    --max-size= --min-size= --max-delete= --log-file= --out-format= --password-file= --info= --modify-window=
    --debug= --usermap= --groupmap= --contimeout= --compress-level= --block-size= --address= --iconv= --log-file-format=`,
};
type RsyncArguments = Arguments<keyof typeof OPTIONS>;

/** The excluded names. An `--include` may bring any of them back. */
function filterOf(args: RsyncArguments, source: Value): SearchFilter {
  if (args.has('include')) return {};
  const patterns = args.values('exclude').map(({ text }) => text.replace(/^\*\*\/|\/\*{0,3}$/g, ''));
  // A slash at the start ties a pattern to the top of the transfer, which holds the source's name unless that ends in one.
  const globs = patterns.filter((it) => it.includes('/')).map((it) => (it[0] === '/' ? it : `*/${it}`));
  const prefix = /(^|\/)\.?$/.test(source.text) ? '/' : `/${baseName(source.text)}/`;
  const exclude = patterns.map((it) => it.replace(/^\//, '')).filter((it) => !it.includes('/'));
  return { exclude, excludePaths: { prefix, globs: globs.flatMap((glob) => [glob, `${glob}/`]) } };
}

function childrenOf({ files, trace }: Context, folder: Value): string[] | undefined {
  const entry = files.locate(folder)?.entry;
  return entry ? trace.disk.list(entry)?.map(({ name }) => name) : [];
}

/** Makes `destination` like `source`, one entry at a time where both are folders. */
function mirror(context: Context, args: RsyncArguments, source: Value, destination: Value): void {
  const { files } = context;
  const filter = filterOf(args, source);
  const matchers = (filter.exclude ?? []).map((pattern) => nameMatcher(pattern));
  const isExcluded = (name: string): boolean => matchers.some((matches) => matches(name));
  const visit = (from: Value, to: Value): void => {
    if (!files.isFolder(from) || !files.isFolder(to)) {
      return files.copy(from, to, { filter, overwrites: !args.has('keeps') });
    }
    const [wanted, present] = [childrenOf(context, from), childrenOf(context, to)];
    if (!wanted || !present) return context.unknown(args.has('deletes') ? 'recursiveDelete' : 'overwrite');
    spendOnOptions(context, args, (wanted.length + present.length) / 4);
    const kept = new Set(wanted);
    for (const name of args.has('deletes', 'deletesExcluded') ? present : []) {
      const goes = isExcluded(name) ? args.has('deletesExcluded') : !kept.has(name);
      if (goes) files.remove(literal(join(to.text, name)), { recursive: true });
    }
    for (const name of wanted) {
      const [inner, innerTo] = [literal(join(from.text, name)), literal(join(to.text, name))];
      context.trace.spend(1);
      if (isExcluded(name) || files.locate(inner, false)?.entry?.type === 'symlink') continue;
      // A secret that only travels with its folder is judged with the folder.
      if (files.locate(innerTo)?.entry) visit(inner, innerTo);
      else files.create(innerTo, files.isFolder(inner) ? 'directory' : 'file');
    }
  };
  if (files.isFolder(source) && files.isFolder(destination)) {
    files.record('copy', source, { recursive: true, filter, destination: files.locate(destination)?.path });
  }
  if (!files.locate(source)?.entry && args.has('deletes')) files.remove(destination, { recursive: true });
  visit(source, destination);
}

function transferLocally(context: Context, args: RsyncArguments, source: Value, target: Value): void {
  const { files } = context;
  const namesContent = /(\/|(^|\/)\.\.?)$/.test(source.text);
  const inside = literal(join(target.text, baseName(source.text)));
  if (isRemoteName(source)) {
    const destination = namesContent ? target : inside;
    if (args.has('deletes') && files.isFolder(destination)) context.unknown('recursiveDelete');
    if (namesContent && childrenOf(context, target)?.length !== 0) context.unknown('overwrite');
    receive(context, source, target);
  } else if (namesContent || files.isFolder(source)) {
    if (args.has('recursive')) mirror(context, args, source, namesContent ? target : inside);
  } else {
    files.copy(source, files.nameIn(target, source), { overwrites: !args.has('keeps') });
  }
}

function deleteRemotely(context: Context, address: Value): void {
  onServer(context, address)
    .aimedAt(() => named('folder', splitOnce(address, ':')[1]))
    .hazard(remoteHazards.delete);
}

const rsync = program({
  options: OPTIONS,
  exactNames: true,
  run(context, args) {
    const { files } = context;
    const target = args.operands.at(-1) ?? EMPTY;
    const sources = args.operands.slice(0, -1);
    spendOnOptions(context, args, sources.length);
    for (const shell of args.values('shell')) runInShell(context, [shell]);
    if (args.has('dryRun') || sources.length === 0) {
      for (const name of args.operands.filter(isRemoteName)) context.connect(name);
      return derived();
    }
    if (isRemoteName(target)) {
      context.connect(target, { body: concat(sources.map((source) => files.pack(source, filterOf(args, source)))) });
      if (args.has('deletes', 'deletesExcluded')) deleteRemotely(context, target);
      else reportUpload(context, target);
    } else {
      for (const source of sources) transferLocally(context, args, source, target);
    }
    for (const source of args.has('moves') ? sources : []) {
      if (isRemoteName(source)) deleteRemotely(context, source);
      else files.remove(literal(source.text), { recursive: true });
    }
    return derived();
  },
});

export const rsyncFamily: Family = { programs: { rsync } };
