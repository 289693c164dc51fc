import { PREFIX } from '../../base/marks.js'
import { addDigest, type Line } from '../line.js'

const PLACE = /(?<![\w./\\-])[\w./\\-]{1,200}\.(?:[a-z]{1,4}|java|swift|scala):\d+(?![\w.])/g
const HAS_PLACE = /\.[a-z]{1,5}:\d/
const NOT_SOURCE = /node_modules|-packages\/|^\/usr\/(?:lib|include)|\.(?:com|org|net|io|dev|local)\b/
/** A longer list of places is left out: it is probably a profile, or the callers that a logger prints. */
const MAX_CHARS = 1500

/** Lines that differ only in a line number share a template, but after a failure each `file:line` is a lead. */
export function listCutPlaces(all: Line[]): void {
  const placesIn = (lines: Line[]): string[] => lines.flatMap(({ text }) => text.slice(0, 500).match(PLACE) ?? [])
  const located = all.filter(({ fate, text }) => fate !== 'cut' && HAS_PLACE.test(text))
  const cut = located.filter((line) => line.fate === 'open')
  if (cut.length === 0 || cut.length > MAX_CHARS) return
  const shown = new Set(placesIn(located.filter((line) => line.fate === 'keep')))
  const list = [...new Set(placesIn(cut))].filter((place) => !shown.has(place) && !NOT_SOURCE.test(place)).join(', ')
  if (list && list.length <= MAX_CHARS) addDigest(cut.at(-1)!, [`${PREFIX} other places in the cut lines: ${list}`])
}
