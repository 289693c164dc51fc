/** Says in few words where else a finding occurs. */

import { PREFIX } from '../../../base/marks.js'
import { commonFolder, groupBy, listWithin } from '../../collections.js'
import type { Finding } from './parse.js'

/** Up to this many, each place is spelled out as `file:line`. */
const SPELLED_OUT = 16
const ROWS_PER_FILE = 12

/** The names and values in a message. What is left is the same for all findings of a kind. */
export const PARTICULARS = /(?<!\w)'[^']{0,200}'|"[^"]{0,200}"|`[^`]{0,200}`|‘[^’]{0,200}’|(?<![\w-])\d+/g

/** Lines that list `others`, which are of the same kind as `shown`, in about `room` characters. */
export function describePlaces(shown: Finding, others: Finding[], room: number): string[] {
  const root = commonRoot(others)
  const variants = [...groupBy(others, ({ message }) => message).values()]
  const brief = others.length > SPELLED_OUT
  const lead = `${PREFIX} ${others.length} more${root ? ` under ${root}` : ''}:`
  const same = variants.length === 1 && others[0]!.message === shown.message
  // Among many, the names in warnings and the numbers in anything (`91 > 80`) are not worth a list.
  if (same || (brief && (shown.warning || !/['"`‘]/.test(shown.message)))) {
    return [`${lead} ${listWithin(places(others, root, brief), room)}`]
  }
  const usual: string[] = shown.message.match(PARTICULARS) ?? []
  const detailed = variants
    .sort((a, b) => a.length - b.length)
    .map((variant) => {
      const own = variant[0]!.message.match(PARTICULARS)?.filter((part, at) => part !== usual[at]) ?? []
      return `${places(variant, root, brief).join(' ')}${own.length > 0 ? ` (${own.join(' ')})` : ''}`
    })
  if (detailed.join('; ').length <= room) return [`${lead} ${detailed.join('; ')}`]
  const files = [...new Set(others.map(({ path }) => path.slice(root.length)))]
  return [`${lead} ${listWithin(detailed, room, '; ')}; all are in ${listWithin(files, room)}`]
}

function places(findings: Finding[], root: string, brief: boolean): string[] {
  return [...groupBy(findings, ({ path }) => path.slice(root.length))].map(([path, inFile]) => {
    const rows = [...new Set(inFile.map(({ row }) => row))]
    if (!brief) return rows.map((row) => `${path}:${row}`).join(' ')
    if (inFile[0]!.warning) return path
    return `${path}:${rows.slice(0, ROWS_PER_FILE).join(',')}${rows.length > ROWS_PER_FILE ? ',…' : ''}`
  })
}

/** What absolute paths share, short of their last common folder, so that what is left reads as a project path. */
function commonRoot(findings: Finding[]): string {
  if (findings.length < 3 || !/^(?:\/|[A-Za-z]:)/.test(findings[0]!.path)) return ''
  const folders = commonFolder(findings.map(({ path }) => path)).split(/(?<=[/\\])/)
  const root = folders.slice(0, -1).join('')
  return root.length > 10 ? root : ''
}
