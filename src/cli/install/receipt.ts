// What `install` found in a settings file that cannot be told from the file afterwards, so that `uninstall` can put it
// back. It holds no setting. Without one, `uninstall` still removes Winnow's entries, and leaves at least `{}`.
import { readFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { writeAtomically } from '../../base/atomic-write.js'
import { contentId } from '../../base/content-id.js'
import type { FoundEmpty } from '../../base/json-document.js'
import { winnowHome } from '../../config/home.js'

export interface Receipt {
  foundEmpty: FoundEmpty
  /** Set if the file held no JSON value: its blanks and comments, or null if there was no file. */
  blank?: string | null
}

const FORMAT_VERSION = 1

const receiptFor = (file: string): string => join(winnowHome(), 'installs', `${contentId(file)}.json`)

export function readReceipt(file: string): Receipt {
  try {
    const { v, foundEmpty, blank } = JSON.parse(readFileSync(receiptFor(file), 'utf8'))
    if (v === FORMAT_VERSION) return { foundEmpty: { ...foundEmpty }, blank }
  } catch {
    // There is none, as after an install by hand.
  }
  return { foundEmpty: {} }
}

/** Without a receipt, forgets the file. A failure is no reason to stop: a receipt only makes `uninstall` tidier. */
export async function saveReceipt(file: string, receipt?: Receipt): Promise<void> {
  const path = receiptFor(file)
  const saving = receipt
    ? writeAtomically(path, JSON.stringify({ v: FORMAT_VERSION, file, ...receipt }))
    : rm(path, { force: true })
  await saving.catch(() => {})
}
