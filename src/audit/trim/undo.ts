// The record from which `winnow trim --undo` puts a settings file back.
import { existsSync, readFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { writeAtomically } from '../../base/atomic-write.js'
import { contentId } from '../../base/content-id.js'
import { readConfigFile } from '../../config/file.js'
import type { TrimHost } from './choose.js'
import { type Edit, editing, type TrimPlan } from './plan.js'
import { HOST_SETTINGS, type Switch } from './settings.js'

const FORMAT_VERSION = 1

interface TrimRecord {
  v: typeof FORMAT_VERSION
  file: string
  off: Switch[]
  /** The id of the text that the last trim left. */
  left: string
  /** The bytes from before the first trim, in base64, or null if there was no file. Absent after an edit in between. */
  original?: string | null | undefined
}

const recordFile = (home: string, file: string): string => join(home, 'trims', `${contentId(file)}.json`)

function readRecord(home: string, file: string): TrimRecord | undefined {
  const path = recordFile(home, file)
  if (!existsSync(path)) return undefined
  try {
    const record = JSON.parse(readFileSync(path, 'utf8'))
    if (record.v === FORMAT_VERSION && Array.isArray(record.off)) return record
  } catch {
    // Reported below.
  }
  throw new Error(
    `The record of the last trim is damaged or from a later version. Edit ${file} by hand, and delete ${path}.`,
  )
}

/** To be called before the edit is written, so that no edit is ever without its record. Gives a way to take it back. */
export async function recordTrim(home: string, { edit, off }: TrimPlan): Promise<() => Promise<void>> {
  const { file, before, after } = edit
  const earlier = readRecord(home, file)
  const found = existsSync(file) ? readFileSync(file).toString('base64') : null
  const original = earlier ? (earlier.left === contentId(before) ? earlier.original : undefined) : found
  const all = [...(earlier?.off ?? []), ...off.map(({ kind, name }) => ({ kind, name }))]
  const save = (record: TrimRecord): Promise<void> => writeAtomically(recordFile(home, file), JSON.stringify(record))
  await save({ v: FORMAT_VERSION, file, off: all, left: contentId(after), original })
  return () => (earlier ? save(earlier) : forgetTrim(home, file))
}

export function forgetTrim(home: string, file: string): Promise<void> {
  return rm(recordFile(home, file), { force: true })
}

/** The old bytes. If the file has been edited since, those edits stay and only what `trim` added goes. */
export function planUndo(home: string, host: TrimHost, project: string): { edit: Edit; exact: boolean } | undefined {
  const settings = HOST_SETTINGS[host]
  const file = join(project, settings.file)
  const record = readRecord(home, file)
  if (!record) return undefined
  return editing(file, () => {
    const { text: before, encode } = readConfigFile(file)
    const after = record.off.reduce(settings.switchOn, before)
    const { original, left } = record
    if (original === undefined || left !== contentId(before)) {
      return { edit: { file, before, after, bytes: encode(after) }, exact: false }
    }
    const bytes = original === null ? null : Buffer.from(original, 'base64')
    return { edit: { file, before, after: bytes ? after : '', bytes }, exact: true }
  })
}
