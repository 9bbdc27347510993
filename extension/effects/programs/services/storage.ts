import { baseName } from '../../../common/paths';
import type { Context } from '../../core/context';
import type { Hazard } from '../../core/hazard';
import { concat, derived, EMPTY, literal, type Value, withText } from '../../core/value';
import { changesNothing } from '../dry-run';
import type { Arguments } from '../options';
import { type Family, program, type Program } from '../program';
import { withSideEffects } from '../side-effects';
import { isRemoteName } from '../urls';
import { productionHazards } from './production-hazards';
import { receive } from './ssh';
import { on, subcommands, withFlag, withoutWord } from './subcommands';
import { named, type TargetReader } from './targets';
import { spendOnOptions } from './words';

export const cloudDelete: Hazard = {
  id: 'cloud-delete',
  class: 'irreversible',
  summary: { en: 'Deletes cloud resources or stored data', zh: '删除云资源或云端存储的数据' },
  doing: 'deleting cloud resources',
  example: 'aws s3 rm s3://bucket --recursive',
};

/** A bucket's address with the host that serves it. */
function served(name: Value, endpoint: Value | undefined): Value {
  const text = name.text
    .replace(/^s3:\/\/([^/]+)/, (_, bucket) =>
      endpoint ? `${endpoint.text}/${bucket}` : `https://${bucket}.s3.amazonaws.com`,
    )
    .replace(/^gs:\/\//, 'https://storage.googleapis.com/');
  return withText(name, text);
}

/** The buckets among the words. What an object in one is called says nothing about whether it is production. */
const storesIn: TargetReader = (_, words) =>
  named(
    'resource',
    ...words.filter(isRemoteName).map((word) => withText(word, /^(\w+:\/\/)?[^/?]*/.exec(word.text)?.[0] ?? '')),
  );

const deletesObjects = on(storesIn, cloudDelete);

/** The local side of a download that makes a folder like its source. */
function mirrorInto(context: Context, target: Value, deletes: boolean): void {
  const entry = context.files.locate(target)?.entry;
  if (!entry) context.files.create(target, 'directory');
  else if (!entry.fresh) context.unknown(deletes ? 'recursiveDelete' : 'overwrite');
}

const TRANSFER_OPTIONS = {
  deletes: '-d --delete --delete-removed --delete-unmatched-destination-objects --delete-destination',
  exclude: '--exclude=',
  include: '--include=',
  endpoint: '--endpoint-url=',
  dryRun: '',
  other: `-x= -a= -h= -o= -z= --profile= --region= --acl= --content-type= --cache-control= --metadata= --storage-class=
    --sse= --sse-kms-key-id= --expires= --content-encoding= --content-disposition= --metadata-directive= --source-region=
    --request-payer= --page-size= --project= --config= --output=`,
};
const RCLONE_OPTIONS = {
  ...TRANSFER_OPTIONS,
  deletes: '',
  dryRun: '-n',
  other: '-f= -P -v -x --filter= --config= --transfers= --checkers= --bwlimit= --log-file= --log-level= --progress',
};
const S3CMD_OPTIONS = {
  ...TRANSFER_OPTIONS,
  deletes: '--delete-removed',
  dryRun: '-n',
  other: '-c= -m= -r -P --config= --mime-type= --region= --host= --host-bucket= --add-header= --storage-class=',
};
type TransferArguments = Arguments<keyof typeof TRANSFER_OPTIONS>;

/** The local data that an upload of `source` sends. */
function contentOf({ files, stdin }: Context, args: TransferArguments, source: Value): Value {
  if (isRemoteName(source)) return EMPTY;
  const exclude = args.values('exclude').map(({ text }) => baseName(text.replace(/\/\*+$/, '')));
  return source.text === '-' ? stdin : files.pack(source, args.has('include') ? undefined : { exclude });
}

/** `SOURCE… TARGET`, each a local name or an object in a store. A `sync` deletes when told to, a `mirror` always. */
function transfer(mode: 'copy' | 'move' | 'sync' | 'mirror', options = TRANSFER_OPTIONS): Program {
  const syncs = mode === 'sync' || mode === 'mirror';
  return program({
    options,
    exactNames: true,
    run(context, args) {
      if (args.has('dryRun') || changesNothing(args.words, syncs ? '-n' : '')) return derived();
      const { files } = context;
      const sources = args.operands.slice(0, -1);
      const target = args.operands.at(-1) ?? EMPTY;
      spendOnOptions(context, args, sources.length);
      const address = (name: Value): Value => served(name, args.value('endpoint'));
      if (target.text === '-') return concat(sources.map((source) => context.connect(address(source))));
      const deletes = mode === 'mirror' || (syncs && args.has('deletes'));
      if (isRemoteName(target)) {
        context.aimedAt(() => storesIn(context, [target])).hazard(deletes ? cloudDelete : productionHazards.change);
      }
      for (const source of sources) {
        if (isRemoteName(target)) context.connect(address(target), { body: contentOf(context, args, source) });
        else if (syncs) mirrorInto(context, target, deletes);
        else if (isRemoteName(source)) receive(context, address(source), target);
        else files.copy(source, files.nameIn(target, source));
        if (mode !== 'move') continue;
        if (isRemoteName(source)) context.aimedAt(() => storesIn(context, [source])).hazard(productionHazards.change);
        else files.remove(literal(source.text), { recursive: true });
      }
      return EMPTY;
    },
  });
}

const changesBucket = on(storesIn, productionHazards.changeCloud);

/** The subcommands that object stores have in common. */
function objectStore(options: typeof TRANSFER_OPTIONS): Program {
  return subcommands(
    {
      'rm|rb|del|delete|remove': deletesObjects,
      'cp|put|get|copy': transfer('copy', options),
      mv: transfer('move', options),
      'sync|rsync': transfer('sync', options),
      'buckets|objects|folders|managed-folders|hmac delete': deletesObjects,
      'buckets create|update|add-*|remove-*|set-*': changesBucket,
      'acl|defacl|iam|cors|lifecycle|retention|versioning set|ch': changesBucket,
      'setacl|setpolicy|delpolicy|setcors|setlifecycle|expire': changesBucket,
    },
    { settings: '-h -o --profile --region --endpoint-url', dryRun: options.dryRun },
  );
}

export const objectCommands = objectStore(TRANSFER_OPTIONS);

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

/** Sends the files among its operands, or else its input, to a sharing service. */
function shares(host: string): Program {
  return program({
    run(context, { operands }) {
      const contents = operands.map((name) => context.files.pack(name));
      context.connect(literal(host), { body: contents.length > 0 ? concat(contents) : context.stdin });
      return derived();
    },
  });
}

const rcloneCopy = transfer('copy', RCLONE_OPTIONS);
const rclone = subcommands(
  {
    'delete|deletefile|purge|cleanup': deletesObjects,
    dedupe: withoutWord(/^(--dedupe-mode=)?(list|rename)$/, deletesObjects),
    'copy|copyto|copyurl': rcloneCopy,
    'move|moveto': transfer('move', RCLONE_OPTIONS),
    'sync|bisync': transfer('mirror', RCLONE_OPTIONS),
    rcat: (context, words) => rcloneCopy(context, [literal('-'), ...words]),
  },
  { settings: '--config', dryRun: '-n' },
);

/** Unpacks a backup into the folder after one of the `target` options, or else into the current one. */
function restoresBackup(target: string): Program {
  return program({
    options: { target, dryRun: '-n --dry-run --stdout -h --help' },
    exactNames: true,
    run(context, args) {
      if (!args.has('dryRun')) context.mayOverwrite(args.value('target') ?? literal('.'));
      return derived();
    },
  });
}

const backups = subcommands(
  {
    'forget|prune|delete|recreate': cloudDelete,
    restore: restoresBackup('-t= --target='),
    extract: restoresBackup(''),
  },
  { dryRun: '-n' },
);

export const storageFamily: Family = {
  hazards: { cloudDelete },
  programs: {
    'gsutil s5cmd azcopy ossutil': objectCommands,
    s3cmd: objectStore(S3CMD_OPTIONS),
    rclone: withSideEffects({ logs: '--log-file', runs: '--password-command' }, rclone),
    'mc mcli': subcommands({ 'rm|rb': cloudDelete, mirror: withFlag('--remove', cloudDelete) }),
    croc: subcommands({ send: shares('croc.schollz.com') }),
    wormhole: subcommands({ 'send|tx': shares('relay.magic-wormhole.io') }),
    pastebinit: shares('pastebin.com'),
    'restic borg': withSideEffects({ runs: '--password-command' }, backups),
  },
};
