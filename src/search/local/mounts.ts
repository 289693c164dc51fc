import { statfsSync } from 'node:fs'
import type { BytePath } from '../select/byte-path.js'
import { systemPath } from './disk.js'

/** Linux filesystems that only this kernel writes to, by the magic number that `statfs` reports. */
const LOCAL_TYPES = new Set(
  Object.values({
    ext: 0xef53,
    xfs: 0x58465342,
    btrfs: 0x9123683e,
    zfs: 0x2fc12fc1,
    f2fs: 0xf2f52010,
    bcachefs: 0xca451a4e,
    tmpfs: 0x01021994,
    ramfs: 0x858458f6,
    overlay: 0x794c7630,
    ecryptfs: 0xf15f,
    squashfs: 0x73717368,
    erofs: 0xe0f5e1e2,
  }),
)

/**
 * Whether the real path `folder` is on a disk of this machine. On a network, FUSE or VM-shared mount other machines
 * write unseen and `stat` answers from a cache, so nothing may be kept.
 */
export function isLocalDisk(folder: BytePath): boolean {
  // A mapped drive's real path is a UNC path too.
  if (process.platform === 'win32') return !folder.startsWith('//')
  try {
    const { type } = statfsSync(systemPath(folder))
    // Elsewhere the numbers are assigned at boot, so only the system disk's own kind is known to be local.
    return process.platform === 'linux' ? LOCAL_TYPES.has(type >>> 0) : type === statfsSync('/').type
  } catch {
    return false // What cannot be identified is scanned.
  }
}
