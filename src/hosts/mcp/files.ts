import type { Runtime } from '../../conversation/runtime.js'
import { readLists } from '../../gateway/lists.js'
import { SearchError, type Workspace } from '../../search/index.js'
import { type DenySources, denyList } from './secrets.js'

export interface FilesOptions extends Omit<DenySources, 'allow'> {
  open(deny: string[]): Promise<Workspace>
}

export interface Files {
  /** The workspace under the deny list as it stands now. Rejects if that cannot be read. */
  workspace(): Promise<Workspace>
  close(): Promise<void>
}

function explained(error: unknown): never {
  if (!(error instanceof SearchError) || error.code !== 'INVALID_PATTERN') throw error
  const reason = error.message.replace(/\[([a-z])[A-Z]\]/g, '$1')
  throw new Error(`A list of files has a broken glob, so no file is served: ${reason}. Ask the user to correct it.`)
}

/** Opens on first need, so that a slow SSH login never delays the handshake. Only success is remembered. */
export function openFiles(runtime: Runtime, { open, deny, local }: FilesOptions): Files {
  let current: { key: string; opening: Promise<Workspace> } | undefined

  async function close(): Promise<void> {
    const opening = current?.opening
    current = undefined
    // Whoever asked for a workspace that failed to open has been told.
    await opening?.then((workspace) => workspace.close()).catch(() => {})
  }

  async function workspace(): Promise<Workspace> {
    const { denyFiles, allowFiles } = readLists(runtime.home)
    const sources = { deny: [...denyFiles, ...deny], allow: allowFiles, local }
    const key = JSON.stringify(sources)
    if (current?.key === key) return current.opening
    void close()
    const opening = open(denyList(sources)).catch((error) => {
      if (current?.opening === opening) current = undefined
      return explained(error)
    })
    current = { key, opening }
    return opening
  }

  return { workspace, close }
}
