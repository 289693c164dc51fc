/** Says in few words where else a finding occurs. */
import { groupBy, listWithin } from '../../collections.js'
import { PREFIX } from '../../marks.js'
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
  if (variants.length === 1 && others[0]!.message === shown.message) {
    return [`${lead} ${listWithin(places(others, root, brief), room)}`]
  }
  const usual: string[] = shown.message.match(PARTICULARS) ?? []
  const detailed = variants
    .sort((a, b) => a.length - b.length)
    .map((same) => {
      const own = same[0]!.message.match(PARTICULARS)?.filter((part, at) => part !== usual[at]) ?? []
      return `${places(same, root, brief).join(' ')}${own.length > 0 ? ` (${own.join(' ')})` : ''}`
    })
  if (shown.warning && brief) return [`${lead} ${listWithin(places(others, root, true), room)}`]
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
  let root = findings[0]!.path
  if (findings.length < 3 || !/^(?:\/|[A-Za-z]:)/.test(root)) return ''
  for (const { path } of findings) while (!path.startsWith(root)) root = root.slice(0, -1)
  const parts = root.split(/(?<=[/\\])/)
  const shared = parts.slice(0, /[/\\]$/.test(root) ? -1 : -2).join('')
  return shared.length > 10 ? shared : ''
}
