// When each host last called Winnow: the time of an empty file. It shows an install that is there and never runs,
// such as a hook that the user has yet to trust. The ledger cannot, because a call that changes nothing may leave no record.
import { mkdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const markOf = (home: string, host: string): string => join(home, 'called', encodeURIComponent(host))

export function markCalled(home: string, host: string): void {
  try {
    mkdirSync(join(home, 'called'), { recursive: true, mode: 0o700 })
    writeFileSync(markOf(home, host), '', { mode: 0o600 })
  } catch {
    // The call itself goes on, and `doctor` reports a folder that cannot be written.
  }
}

export function lastCalled(home: string, host: string): Date | undefined {
  try {
    return statSync(markOf(home, host)).mtime
  } catch {
    return undefined // It never has.
  }
}
