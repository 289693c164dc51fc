/** Compares the findings of a compiler or a linter with the last run's, across edits that have moved their lines. */
import { PREFIX } from '../../base/marks.js'
import { groupBy } from '../collections.js'
import type { Line, Sighting } from '../line.js'

/** New findings that are shown whatever their kind. */
const MAX_NEW = 20
const MAX_LINES_EACH = 12

const sightingsIn = (lines: readonly Line[]): Sighting[] => lines.flatMap(({ sighting }) => sighting ?? [])

/** How many of two lists agree from their start: on the source that they quote, and on how far it has moved. */
function agreeing(now: Sighting[], before: Sighting[]): number {
  const shift = (at: number): number => now[at]!.row - before[at]!.row
  const differs = before.findIndex(({ source }, at) => source !== now[at]!.source || shift(at) !== shift(0))
  return differs < 0 ? before.length : differs
}

/** Of the findings with one message in one file, those that were not there before. */
function added(now: Sighting[], before: Sighting[]): Sighting[] {
  const count = now.length - before.length
  if (count <= 0) return []
  const sources = new Set(before.map(({ source }) => source))
  const unseen = now.filter(({ source }) => !sources.has(source))
  if (unseen.length === count) return unseen
  const [fromStart, fromEnd] = [agreeing(now, before), agreeing(now.toReversed(), before.toReversed())]
  const start = fromStart >= fromEnd ? fromStart : before.length - fromEnd
  return now.slice(start, start + count)
}

function tally(noun: string, now: number, fresh: number, before: number): string[] {
  if (now + before === 0) return []
  const gone = before - (now - fresh)
  const parts = [`${fresh || 'no'} new ${noun}${fresh === 1 ? '' : 's'}`, `${now - fresh} as before`]
  return [`${PREFIX} ${[...parts, ...(gone > 0 ? [`${gone} no longer reported`] : [])].join(', ')}`]
}

/** An error keeps its first line, since its place may have moved. */
function hide({ lines, warning }: Sighting): void {
  for (const line of lines) {
    if (warning || !line.failure) line.fate = 'cut'
    if (warning) line.digest = undefined
  }
}

/** Shows each new finding, and cuts the old ones that the reader can still see. Returns the lines that count them. */
export function compareFindings(lines: Line[], lastLines: readonly Line[], visible: readonly string[]): string[] {
  const [now, before] = [sightingsIn(lines), sightingsIn(lastLines)]
  const keyOf = ({ path, message }: Sighting): string => `${path} ${message}`
  const old = groupBy(before, keyOf)
  const fresh = new Set([...groupBy(now, keyOf)].flatMap(([key, same]) => added(same, old.get(key) ?? [])))
  const seen = visible.join('\n').replace(/ {2,}/g, ' ')
  const shown = now.filter((each) => !fresh.has(each) && each.lines.some(({ fate }) => fate === 'keep'))
  for (const each of shown) if (seen.includes(each.message)) hide(each)
  for (const each of [...fresh].slice(0, MAX_NEW)) {
    for (const line of each.lines.slice(0, MAX_LINES_EACH)) Object.assign(line, { fate: 'keep', rank: 0 })
  }
  return [false, true].flatMap((isWarning) => {
    const count = (list: Iterable<Sighting>): number => [...list].filter(({ warning }) => warning === isWarning).length
    return tally(isWarning ? 'warning' : 'error', count(now), count(fresh), count(before))
  })
}
