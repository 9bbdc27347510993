import type { Context } from '../../core/context';
import { commonHazards } from '../../core/hazard';
import { concat, isKnown, type Value } from '../../core/value';
import { type Family, type Program, program } from '../program';
import { harmfulWhen } from './harmful-when';
import { OUTPUT } from './streams';

const hazards = {
  destroyVolume: {
    id: 'destroy-volume',
    class: 'catastrophic',
    summary: { en: 'Destroys a volume, a storage pool or its keys', zh: '销毁卷、存储池或其密钥' },
    example: 'lvremove -f vg0/data',
  },
  deleteSnapshots: {
    id: 'delete-snapshots',
    class: 'irreversible',
    summary: { en: 'Deletes or rolls back snapshots or backups', zh: '删除或回滚快照或备份' },
    example: 'zfs destroy tank/home@monday',
  },
} satisfies Family['hazards'];

function isOrdinaryFile({ files }: Context, name: Value): boolean {
  const location = isKnown(name) ? files.locate(name) : undefined;
  if (!location || location.entry?.type === 'device') return false;
  return ![location.path, name.text].some((path) => /^(\/dev\/|[\\/]{2}[.?]|[A-Za-z]:[\\/]?$|r?disk\d)/.test(path));
}

/** In an image file it is a write of that file; anywhere else it takes a disk. */
function format(
  context: Context,
  operands: readonly Value[],
  image: Value | undefined,
  change: 'write' | 'append',
): Value {
  if (image && operands.every((name) => isOrdinaryFile(context, name))) context.files[change](image, OUTPUT);
  else context.hazard(commonHazards.formatDisk);
  return OUTPUT;
}

function formatter(harmless: string): Program {
  return program({
    options: { harmless: `${harmless} --help`, valued: '-t= -L= -b= -d= -E= -I= -i= -m= -O= -T= -U= --type= --label=' },
    exactNames: true,
    run(context, args) {
      const image = args.operands.findLast(({ text }) => !/^\d+[kKmMgG]?$/.test(text));
      // Options differ between file systems, so a device counts wherever it stands.
      const devices = args.words.filter(({ text }) => text.startsWith('/dev/'));
      return args.has('harmless') || concat(args.words).text === '-V'
        ? OUTPUT
        : format(context, args.operands.concat(devices), image, 'write');
    },
  });
}

/** A partitioner that only reads if all its options are in `listing`. */
function partitioner(listing: RegExp, modifiers = /^$/): Program {
  return (context, words) => {
    const options = words.filter(({ text }) => text[0] === '-' && !modifiers.test(text));
    if (options.length > 0 && options.every(({ text }) => listing.test(text))) return OUTPUT;
    const operands = words.filter(({ text }) => text[0] !== '-');
    return format(context, operands, operands.at(-1), 'append');
  };
}

const { formatDisk } = commonHazards;
const { destroyVolume, deleteSnapshots } = hazards;

/** Programs that format, partition and destroy disks and volumes. */
export const disks: Family = {
  hazards,
  programs: {
    'mkfs mkfs.* mkswap mkdosfs mkntfs mkexfatfs mkreiserfs mkudffs fdformat newfs newfs_*': formatter('--no-action'),
    'mke2fs mkfs.ext2 mkfs.ext3 mkfs.ext4': formatter('-n'),
    'mkfs.xfs': formatter('-N'),
    'fdisk gdisk cfdisk cgdisk gparted': partitioner(
      /^(-[lu]*[lx]u?|-[shvV]|--list(-details)?)$/,
      /^(-[uo]|--(units|output|color|bytes).*)$/,
    ),
    sfdisk: partitioner(
      /^(-[ldJsgFVTh]+|--(list.*|dump|json|show-.*|verify|no-act))$/,
      /^(-[uoq]\w?|--(output|quiet|bytes).*)$/,
    ),
    sgdisk: partitioner(/^(-[pvLOEFD]+|-[ib]\d*|--(print.*|info.*|verify|list-types|backup.*))$/),
    parted: program({
      options: { list: '-l --list', valued: '-a= --align=' },
      run(context, args) {
        const commands = concat(args.operands.slice(1), ' ').text.replace(/\bunit \S+|\balign-check \S+/g, '');
        const isListing =
          commands.trim() === ''
            ? args.has('list')
            : /^(print|p|free|all|list|devices|quit|help|[\d ])+$/.test(commands);
        return isListing ? OUTPUT : format(context, args.operands.slice(0, 1), args.operands[0], 'append');
      },
    }),
    wipefs: program({
      options: { erase: '-a -o= --all --offset=', dryRun: '-n --no-act', valued: '-t= -O= --types= --output=' },
      run: (context, args) =>
        args.has('erase') && !args.has('dryRun') ? format(context, args.operands, args.operands[0], 'write') : OUTPUT,
    }),
    'blkdiscard nwipe sg_format sg_sanitize delpart': harmfulWhen([[/./, formatDisk]]),
    partx: harmfulWhen([[/(^| )(-d|--delete)( |$)/, formatDisk]]),
    badblocks: harmfulWhen([[/(^| )-[svf]*w/, formatDisk]]),
    hdparm: harmfulWhen([[/--(security-erase|trim-sector|write-sector|make-bad-sector|sanitize-[cbo])/, formatDisk]]),
    nvme: harmfulWhen([[/^(format|sanitize|delete-ns|write(-zeroes)?)( |$)/, formatDisk]]),
    diskutil: harmfulWhen([
      [
        /^(quiet )?(erase|secureerase|zerodisk|randomdisk|reformat|partitiondisk|splitpartition|mergepartitions)/,
        formatDisk,
      ],
      [/^(apfs|ap|cs|corestorage|appleraid) deletesnapshot/, deleteSnapshots],
      [/^(apfs|ap|cs|corestorage|appleraid) (delete|erase)/, destroyVolume],
    ]),
    'gpart gpt': harmfulWhen([[/(^| )(destroy|delete|remove|create)( |$)/, formatDisk]]),
    asr: harmfulWhen([[/--?erase/, formatDisk]]),
    'lvremove vgremove pvremove pvcreate lvreduce': harmfulWhen([[/./, destroyVolume]], /^(-t|--test)$/),
    lvm: (context, words) => context.spawn(words),
    dmsetup: harmfulWhen([[/^(remove_all|wipe_table)/, destroyVolume]]),
    zfs: harmfulWhen(
      [
        [/^(rollback |destroy .*[@#])/, deleteSnapshots],
        [/^destroy /, destroyVolume],
      ],
      /^-[a-mo-zR]*n/,
    ),
    zpool: harmfulWhen([[/^(destroy|labelclear|create) /, destroyVolume]], /^-n$/),
    btrfs: harmfulWhen([[/^su\w* d/, deleteSnapshots]]),
    cryptsetup: harmfulWhen([[/(^| )(luksformat|lukserase|erase|lukskillslot|luksremovekey)( |$)/, destroyVolume]]),
    mdadm: harmfulWhen([[/(^| )(--zero-superblock|--create|-c \/dev)/, destroyVolume]]),
    tmutil: harmfulWhen([[/^(delete|thinlocalsnapshots)/, deleteSnapshots]]),
    'format format.com': harmfulWhen([[/(^| )[a-z]:/, formatDisk]]),
    diskpart(context, words) {
      const commands = context.stdin.text.split('\n').map((line) => line.trim());
      const isListing =
        words.length === 0 &&
        context.stdin.text !== '' &&
        commands.every((it) => /^(list|detail|select|exit|$)/i.test(it));
      if (!isListing && words[0]?.text !== '/?') context.hazard(formatDisk);
      return OUTPUT;
    },
    wmic: harmfulWhen([
      [/^(?=.*shadowcopy ).*delete/, deleteSnapshots],
      [/^process (?!where \W?processid).*(delete|terminate)/, commonHazards.killByName],
      [/^os .*call (reboot|shutdown|win32shutdown)/, commonHazards.power],
    ]),
    'vssadmin wbadmin': harmfulWhen([[/^(delete|resize) /, deleteSnapshots]]),
  },
};
