import { PREFIX } from '../../base/marks.js'
import { commonFolder, listWithin } from '../collections.js'
import { addDigest, type Line } from '../line.js'
import { countOf } from './examples.js'
import type { Family } from './templates.js'

/** `Compiling x` and `[3/9] Linking y` tell of work in hand. `reformatted x` and a table's row are results. */
const IN_PROGRESS = /^[^a-z]*[a-z]+ing\b/i
const RANDOM = /\d[a-z]+\d|[a-z]\d+[a-z]|[a-z][A-Z]{2}/

/** The names that differ among the cut lines of `families`. */
function hiddenNames(families: Family[]): string[] {
  const names = families.flatMap((family) => family.names().filter((_, at) => family.lines[at]!.fate !== 'keep'))
  return [...new Set(names)].filter(Boolean)
}

/** Paths are given whole if there is room, and otherwise with their common folder said once. */
function listOf(names: string[], room: number): string {
  if (names.join(', ').length <= room) return names.join(', ')
  const folder = commonFolder(names)
  const rest = names.map((name) => name.slice(folder.length))
  return `${folder && `in ${folder} `}${listWithin(rest, room)}`
}

/** Under the example of each main kind of result among `total` lines, lists what the cut ones were about, if it fits. */
export function listNames(kinds: Family[][], total: number, room: number): void {
  let left = room
  for (const kind of kinds) {
    const example = kind[0]!.lines[0]!
    if (example.fate !== 'keep' || kind[0]!.variables === 0 || IN_PROGRESS.test(example.text)) continue
    if (countOf(kind) < total / 8) continue
    const names = hiddenNames(kind)
    const list = listOf(names, left)
    const distinct = names.length >= countOf(kind) / 3
    const random = names.filter((name) => RANDOM.test(name)).length > names.length / 3
    if (!distinct || random || list.length > left || list.endsWith(' more')) continue
    addDigest(example, [`${PREFIX} likewise: ${list}`])
    left -= list.length
  }
}

/** Under an error or a warning, says how many like it were cut and what they were about. */
export function noteCount(example: Line, kind: Family[], room: number): void {
  const hidden = kind.flatMap(({ lines }) => lines).filter((line) => line.fate !== 'keep').length
  if (hidden < 3 || example.fate !== 'keep') return
  const names = hiddenNames(kind)
  addDigest(example, [`${PREFIX} ${hidden} more like this${names.length > 0 ? `: ${listOf(names, room)}` : ''}`])
}
