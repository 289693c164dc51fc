// What one conversation has been shown, for a host that starts a process for each call. It is a cache: losing it only
// means that text is shown again. Each record is one append, and starts with its newline, as in the ledger.
import { appendFileSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { contentId } from '../base/content-id.js'
import { ignoreMissing, recallFolders } from './recall.js'

const FORMAT_VERSION = 1
/** Every call reads the whole journal, so one that reaches this size starts afresh. */
const MAX_BYTES = 2 ** 20

export interface Journal {
  /** Oldest first. Nothing from before a damaged record counts, since what that held is unknown. */
  read<T>(): T[]
  append(record: object): void
  clear(): void
}

function parse(line: string): { v?: number } {
  try {
    return Object(JSON.parse(line))
  } catch {
    return {} // A torn write.
  }
}

export function openJournal(home: string, conversation: string): Journal {
  const folder = recallFolders(home).journals
  const file = join(folder, contentId(conversation))
  const clear = (): void => rmSync(file, { force: true })
  return {
    read<T>() {
      try {
        const records = readFileSync(file, 'utf8').split('\n').map(parse)
        return records.slice(records.findLastIndex(({ v }) => v !== FORMAT_VERSION) + 1) as T[]
      } catch (error) {
        return ignoreMissing(error as NodeJS.ErrnoException) ?? []
      }
    },
    append(record) {
      mkdirSync(folder, { recursive: true, mode: 0o700 })
      const line = `\n${JSON.stringify({ v: FORMAT_VERSION, ...record })}`
      if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) + line.length > MAX_BYTES) clear()
      if (line.length <= MAX_BYTES) appendFileSync(file, line, { mode: 0o600 })
    },
    clear,
  }
}
