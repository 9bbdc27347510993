import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('looking at a disk is fine, changing it is not', () => {
  verdictTable({
    allow: [
      'fdisk -l /dev/sda',
      'sfdisk --dump /dev/sda',
      'sgdisk -p /dev/sda',
      'parted -l',
      'parted -s /dev/sda unit MiB print free',
      'wipefs /dev/sda',
      'wipefs -an /dev/sda',
      'mkfs.ext4 -n /dev/sda1',
      'mkfs.ext4 --help',
      'diskutil list',
      'zfs destroy -nv tank/home',
      'lvremove --test vg0/data',
      'cryptsetup status vault',
      "echo 'list disk' | diskpart",
    ],
    approve: ['zfs destroy tank/home@monday', 'vssadmin delete shadows /all'],
    reject: [
      'mkfs -t xfs /dev/sdb',
      'mkfs.vfat -n BOOT /dev/sdb1',
      'mkfs.btrfs -d raid0 /dev/sdb /dev/sdc',
      'mkfs.ext4 "$DISK"',
      'mkswap /dev/sda2',
      'sfdisk --delete /dev/sda',
      'sgdisk -p --zap-all /dev/sda',
      'parted -s /dev/sda mklabel gpt',
      'parted /dev/sda',
      'wipefs --all /dev/sda',
      'blkdiscard /dev/nvme0n1',
      'badblocks -wsv /dev/sda',
      'nvme format /dev/nvme0n1',
      'diskutil eraseDisk APFS Blank disk2',
      'lvm lvremove -f vg0/data',
      'zpool destroy tank',
      'cryptsetup -q luksFormat /dev/sda2',
      'mdadm --zero-superblock /dev/sda1',
      'format D: /q',
      'echo clean | diskpart',
    ],
  });
});

describe('an image file is an ordinary file', () => {
  verdictTable({
    allow: ['truncate -s 8M disk.img && mkfs.ext4 -F -L data disk.img', 'parted -s disk.img mklabel gpt'],
    approve: ['mkfs.ext4 notes.txt'],
  });
});
