import { resolve } from 'node:path'
import { SearchError } from './errors.js'
import { openWorkspace } from './open.js'
import type { LocalOptions, Workspace, WorkspaceStatus } from './types.js'

export interface RegistryOptions {
  /** Asked on every use. When the answer changes, the root is opened again. */
  options?: () => Omit<LocalOptions, 'root'>
  /** How long an unused root keeps its index. */
  idleMs?: number
  /** How many roots stay open. The one that has been unused the longest goes first. */
  maxRoots?: number
}

/** The local workspaces of a long-lived host: one for each root, shared by all its conversations. */
export interface WorkspaceRegistry {
  /** Runs `task` on the root's workspace, which stays open until the task has settled. Do not keep or close it. */
  use<T>(root: string, task: (workspace: Workspace) => Promise<T>): Promise<T>
  /** Opens nothing. Undefined if the root is not open. */
  status(root: string): WorkspaceStatus | undefined
  /** Aborts running searches and waits until every thread has stopped. */
  close(): Promise<void>
}

interface Entry {
  root: string
  optionsKey: string
  opening: Promise<Workspace>
  workspace?: Workspace
  users: number
  timer?: NodeJS.Timeout
}

const DEFAULT_IDLE_MS = 15 * 60_000
const DEFAULT_MAX_ROOTS = 4

export function createWorkspaceRegistry(settings: RegistryOptions = {}): WorkspaceRegistry {
  const { options = () => ({}), idleMs = DEFAULT_IDLE_MS, maxRoots = DEFAULT_MAX_ROOTS } = settings
  /** The one used last is last. */
  const current = new Map<string, Entry>()
  /** Also those that were replaced while in use, and those that are closing. */
  const all = new Set<Entry>()
  let closed = false

  async function release(entry: Entry): Promise<void> {
    clearTimeout(entry.timer)
    if (current.get(entry.root) === entry) current.delete(entry.root)
    const workspace = await entry.opening.catch(() => undefined) // Its users have been told.
    await workspace?.close()
    all.delete(entry)
  }

  function enter(root: string): Entry {
    const chosen = options()
    const optionsKey = JSON.stringify(chosen)
    const known = current.get(root)
    const entry =
      known?.optionsKey === optionsKey
        ? known
        : { root, optionsKey, opening: openWorkspace({ ...chosen, root }), users: 0 }
    if (known !== entry && known?.users === 0) void release(known)
    current.delete(root)
    current.set(root, entry)
    all.add(entry)
    clearTimeout(entry.timer)
    entry.users++
    return entry
  }

  function leave(entry: Entry): void {
    if (--entry.users > 0) return
    if (!entry.workspace || current.get(entry.root) !== entry) void release(entry)
    else entry.timer = setTimeout(() => void release(entry), idleMs).unref()
    for (const other of current.values()) if (current.size > maxRoots && other.users === 0) void release(other)
  }

  return {
    async use(root, task) {
      if (closed) throw new SearchError('UNAVAILABLE', 'Search has been shut down.')
      const entry = enter(resolve(root))
      try {
        entry.workspace = await entry.opening
        return await task(entry.workspace)
      } finally {
        leave(entry)
      }
    },
    status: (root) => current.get(resolve(root))?.workspace?.status(),
    async close() {
      closed = true
      await Promise.all([...all].map(release))
    },
  }
}
