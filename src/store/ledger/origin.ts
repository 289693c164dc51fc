import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { isLedgerFile, parseRecord, type TokenRecord } from './record.js'

/** Some 400,000 records, read in about 30 ms. A recall of anything older is counted, but against no program. */
const MAX_SEARCH_BYTES = 64 << 20
const NEWLINE = 10

function lastStoring(bytes: Buffer, original: string): TokenRecord | undefined {
  const needle = `"original":${JSON.stringify(original)}`
  for (let at = bytes.lastIndexOf(needle); at > 0; at = bytes.lastIndexOf(needle, at - 1)) {
    const end = bytes.indexOf(NEWLINE, at)
    const record = parseRecord(bytes.toString('utf8', bytes.lastIndexOf(NEWLINE, at) + 1, end < 0 ? undefined : end))
    if (record?.kind === 'call' || record?.kind === 'overhead') return record
  }
  return undefined
}

/** The newest record that stored `original`. Looking it up when a recall is written spares every reader a table of ids. */
export function findOrigin(folder: string, original: string): TokenRecord | undefined {
  let budget = MAX_SEARCH_BYTES
  try {
    for (const name of readdirSync(folder).filter(isLedgerFile).sort().reverse()) {
      budget -= statSync(join(folder, name)).size
      const found = budget < 0 ? undefined : lastStoring(readFileSync(join(folder, name)), original)
      if (found || budget < 0) return found
    }
  } catch {
    // The recall still counts, without an origin.
  }
  return undefined
}
