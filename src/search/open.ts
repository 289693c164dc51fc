import { LocalWorkspace } from './local/workspace.js'
import { checkOptions } from './query.js'
import type { LocalOptions, Workspace } from './types.js'

export type OpenOptions = LocalOptions

/** Opens the folder `root` for searching. Rejects with `PATH_NOT_FOUND` if there is none. */
export async function openWorkspace(options: OpenOptions): Promise<Workspace> {
  return new LocalWorkspace(checkOptions(options))
}
