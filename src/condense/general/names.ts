/** Digests that say what the cut lines were about: their names, their count, their places. */
import { PREFIX } from '../../base/marks.js'
import { commonFolder, listWithin } from '../collections.js'
import { addDigest, type Line } from '../line.js'
import { countOf, type Family } from './templates.js'

/** A line about work in hand, such as `Compiling x`. Its names are not listed, unlike a result's: `reformatted x`. */
const IN_PROGRESS = /^[^a-z]*[a-z]+ing\b/i
const RANDOM = /\d[a-z]+\d|[a-z]\d+[a-z]|[a-z][A-Z]{2}/
const PLACE = /(?<![\w./\\-])[\w./\\-]{1,200}\.(?:[a-z]{1,4}|java|swift|scala):\d+(?![\w.])/g
const HAS_PLACE = /\.[a-z]{1,5}:\d/
const NOT_SOURCE = /node_modules|-packages\/|^\/usr\/(?:lib|include)|\.(?:com|org|net|io|dev|local)\b/
/** A longer list of places is left out: it is probably a profile, or the callers that a logger prints. */
const PLACES_CHARS = 1500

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

/** Lists the `file:line` places in lines that were folded, since after a failure each of them is a lead. */
export function listCutPlaces(all: Line[]): void {
  const placesIn = (lines: Line[]): string[] => lines.flatMap(({ text }) => text.slice(0, 500).match(PLACE) ?? [])
  const located = all.filter(({ fate, text }) => fate !== 'cut' && HAS_PLACE.test(text))
  const cut = located.filter((line) => line.fate === 'open')
  if (cut.length === 0 || cut.length > PLACES_CHARS) return
  const shown = new Set(placesIn(located.filter((line) => line.fate === 'keep')))
  const list = [...new Set(placesIn(cut))].filter((place) => !shown.has(place) && !NOT_SOURCE.test(place)).join(', ')
  if (list && list.length <= PLACES_CHARS) addDigest(cut.at(-1)!, [`${PREFIX} other places in the cut lines: ${list}`])
}
