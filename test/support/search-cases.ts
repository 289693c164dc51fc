import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { openWorkspace } from '../../src/search/index.js'

/** Each way to answer a query. */
export const MODES = {
  scan: { index: false },
  watch: {},
  strict: { freshness: 'strict' },
  'past the watch limit': { maxWatches: 2, cacheBytes: 0 },
}

// While any workspace is open the scan threads stay up, which saves starting them for each case.
await openWorkspace({ root: tmpdir(), index: false })

/**
 * Runs `body` with a new folder, whose `home` is `$HOME` meanwhile, and a way to open workspaces that are closed after.
 * It needs no test runner, so the fuzz targets use it too.
 */
export async function inScratch(body: (top: string, open) => Promise<void>) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'winnow-search-')))
  const { HOME = '', USERPROFILE = '', XDG_CONFIG_HOME = '' } = process.env
  const saved = { HOME, USERPROFILE, XDG_CONFIG_HOME }
  Object.assign(process.env, { HOME: join(top, 'home'), USERPROFILE: join(top, 'home'), XDG_CONFIG_HOME: '' })
  const opened = []
  const open = async (root: string, options = {}) => {
    const workspace = await openWorkspace({ root, ...options })
    opened.push(workspace)
    await workspace.ready()
    return workspace
  }
  try {
    await body(top, open)
  } finally {
    await Promise.all(opened.map((workspace) => workspace.close()))
    Object.assign(process.env, saved)
    rmSync(top, { recursive: true, force: true })
  }
}

/** A workspace on `root` in every mode. */
export function openAll(open, root: string, options = {}) {
  return Promise.all(Object.values(MODES).map((mode) => open(root, { ...mode, ...options })))
}
