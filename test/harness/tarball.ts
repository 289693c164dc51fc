import { join } from 'node:path'
import { CACHE } from '../../scripts/paths.js'
import { packSelf } from '../../src/cli/install/pack.js'
import { withLock } from './lock.js'

let tarball: Promise<string> | undefined

/** The current `dist`, packed as `winnow install` packs it. */
export function packedTarball(): Promise<string> {
  tarball ??= withLock('pack', () => packSelf(join(CACHE, 'packages')))
  return tarball
}
