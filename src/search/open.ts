import { LocalWorkspace } from './local/workspace.js'
import { checkOptions } from './query.js'
import type { RemoteOptions } from './remote/workspace.js'
import type { LocalOptions, Workspace } from './types.js'
import type { VirtualOptions } from './virtual/workspace.js'

/** With `fs` the workspace is virtual, with `shell` remote, and otherwise local. */
export type OpenOptions = LocalOptions | VirtualOptions | RemoteOptions

/**
 * Opens the folder `root` for searching. Rejects with `PATH_NOT_FOUND` if there is none, except that a remote workspace
 * finds out at its first query.
 */
export async function openWorkspace(options: OpenOptions): Promise<Workspace> {
  const { fs, shell, ...rest } = checkOptions<LocalOptions & Partial<VirtualOptions & RemoteOptions>>(options)
  if (fs !== undefined && shell !== undefined) throw new TypeError('Give `fs` or `shell`, not both.')
  // Only `undefined` means local: a sandbox that failed to start must not turn into this machine.
  if (fs !== undefined) return (await import('./virtual/workspace.js')).openVirtual({ ...rest, fs })
  if (shell !== undefined) return (await import('./remote/workspace.js')).openRemote({ ...rest, shell })
  return new LocalWorkspace(rest)
}
