import { constants, existsSync } from 'node:fs'
import { copyFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Query } from '../formats/opencode.js'
import { withScratchFolder } from '../scratch.js'

const COPY_TRIES = 3

/** The newest rows are in the write-ahead log. If the host moves them into the file meanwhile, the copy starts again. */
async function snapshot(path: string, copy: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    const { mtimeMs } = await stat(path)
    for (const suffix of ['', '-wal']) {
      if (existsSync(path + suffix)) await copyFile(path + suffix, copy + suffix, constants.COPYFILE_FICLONE)
    }
    if (tries === COPY_TRIES || (await stat(path)).mtimeMs === mtimeMs) return
  }
}

/** Reads a private copy of a SQLite database, because opening the host's own would lock it and write beside it. */
export function withDatabase(path: string, use: (query: Query) => Promise<void>): Promise<void> {
  return withScratchFolder(async (folder) => {
    const copy = join(folder, 'copy.db')
    await snapshot(path, copy)
    const { default: sqlite } = await import('node-sqlite3-wasm')
    const database = new sqlite.Database(copy)
    try {
      // This build of SQLite has no shared memory, and reads a write-ahead log only in this mode.
      database.exec('pragma locking_mode = exclusive')
      await use(function* (sql, ...values) {
        const statement = database.prepare(sql)
        try {
          yield* statement.iterate(values)
        } finally {
          statement.finalize()
        }
      })
    } finally {
      database.close()
    }
  })
}
