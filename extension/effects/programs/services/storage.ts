import { baseName } from '../../../common/paths';
import type { Context } from '../../context';
import type { Hazard } from '../../hazard';
import { concat, derived, EMPTY, literal, type Value, withText } from '../../value';
import { type Family, program, type Program } from '../program';
import { receive } from './ssh';
import { subcommands, withFlag } from './subcommands';
import { isRemoteName } from './words';

export const cloudDelete: Hazard = {
  id: 'cloud-delete',
  class: 'irreversible',
  summary: { en: 'Deletes cloud resources or stored data', zh: '删除云资源或云端存储的数据' },
  example: 'aws s3 rm s3://bucket --recursive',
};

/** A bucket's address with the host that serves it. */
function served(name: Value): Value {
  const text = name.text
    .replace(/^s3:\/\/([^/]+)/, 'https://$1.s3.amazonaws.com')
    .replace(/^gs:\/\//, 'https://storage.googleapis.com/');
  return withText(name, text);
}

/** The local side of a download that makes a folder like its source. */
function mirrorInto(context: Context, target: Value, deletes: boolean): void {
  const entry = context.files.locate(target)?.entry;
  if (!entry) context.files.create(target, 'directory');
  else if (!entry.fresh) context.unknown(deletes ? 'recursiveDelete' : 'overwrite');
}

/** `SOURCE… TARGET`, each a local name or an object in a store. `sourceGoes` for a move, `mirrors` for a sync. */
export function transfer({ sourceGoes = false, mirrors = false, prunes = false } = {}): Program {
  return program({
    options: {
      dryRun: `--dryrun --dry-run --help ${mirrors ? '-n' : ''}`,
      deletes: '-d --delete --delete-removed --delete-unmatched-destination-objects --delete-destination',
      exclude: '--exclude=',
      include: '--include=',
      other: `-x= -a= -h= -o= -z= --profile= --region= --endpoint-url= --acl= --content-type= --cache-control= --metadata=
        --storage-class= --sse= --expires= --project= --config= --transfers= --filter= --output=`,
    },
    exactNames: true,
    run(context, args) {
      const { files } = context;
      const target = args.operands.at(-1) ?? EMPTY;
      if (args.has('dryRun')) return derived();
      const deletes = prunes || (mirrors && args.has('deletes'));
      const exclude = args.has('include')
        ? []
        : args.values('exclude').map(({ text }) => baseName(text.replace(/\/\*+$/, '')));
      if (deletes && isRemoteName(target)) context.hazard(cloudDelete);
      const printed = args.operands.slice(0, -1).map((source) => {
        if (isRemoteName(target)) {
          const local =
            source.text === '-' ? context.stdin : isRemoteName(source) ? EMPTY : files.pack(source, { exclude });
          context.connect(served(target), { body: local });
        } else if (target.text === '-') return context.connect(served(source));
        else if (mirrors) mirrorInto(context, target, deletes);
        else if (isRemoteName(source)) receive(context, served(source), target);
        else files.copy(source, files.nameIn(target, source));
        if (sourceGoes && !isRemoteName(source)) files.remove(literal(source.text), { recursive: true });
        return EMPTY;
      });
      return concat(printed);
    },
  });
}

/** The subcommands that object stores have in common. */
export const objectCommands = subcommands(
  {
    'rm|rb|del|delete|remove': cloudDelete,
    'cp|put|get|copy': transfer(),
    mv: transfer({ sourceGoes: true }),
    'sync|rsync': transfer({ mirrors: true }),
    'buckets|objects delete': cloudDelete,
  },
  { settings: '-h -o --profile --region --endpoint-url' },
);

/** A subcommand that sends the files after one of `flags` to `host`. */
export function uploadsTo(host: string, flags: string): Program {
  return program({
    options: { file: flags },
    exactNames: true,
    run(context, args) {
      context.connect(literal(host), { body: concat(args.values('file').map((name) => context.files.pack(name))) });
    },
  });
}

const rclone = subcommands(
  {
    'delete|deletefile|purge|cleanup': cloudDelete,
    'copy|copyto': transfer(),
    'move|moveto': transfer({ sourceGoes: true }),
    'sync|bisync': transfer({ mirrors: true, prunes: true }),
    rcat: (context, words) => transfer()(context, [literal('-'), ...words]),
  },
  { settings: '--config', dryRun: '-n' },
);

export const storageFamily: Family = {
  hazards: { cloudDelete },
  programs: {
    'gsutil s3cmd s5cmd azcopy ossutil': objectCommands,
    rclone,
    'mc mcli': subcommands({ 'rm|rb': cloudDelete, mirror: withFlag('--remove', cloudDelete) }),
    'restic borg': subcommands({ 'forget|prune|delete': cloudDelete }, { dryRun: '-n' }),
  },
};
