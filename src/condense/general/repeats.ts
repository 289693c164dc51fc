import { PREFIX } from '../../base/marks.js'
import { listWithin } from '../collections.js'
import { addDigest, isBlank, type Line } from '../line.js'

/** The fewest lines of a repeat that is cut. A shorter one stays: `expected 200` twice is two facts about two tests. */
const MIN_RUN = 4
const NAME_REACH = 40
const PLACES_CHARS = 3000
/** A source file and perhaps a place in it. */
const PLACE = /(?<![\w./\\-])[\w.\\-]{0,80}\/[\w./\\-]{1,200}\.[a-z]{1,5}\b(?::\d+)*/g
const RULE = /([_=\-⎯─━*])\1{3,}/g

/**
 * Cuts each stretch of open lines that repeats an earlier stretch, such as one traceback in 24 files. A repeat may
 * differ in the files that some of its lines name, and those are listed.
 */
export function cutRepeatedBlocks(all: Line[]): void {
  const lines = all.filter((line) => line.fate === 'open' && !isBlank(line))
  const keys = lines.map(({ text }) => (text.includes('/') && text.length < 300 ? wording(text) : text))
  const firstAt = new Map<string, number>()
  const places = new Set<string>()
  let lastCut: Line | undefined
  // The last cut line that differs from its model. It names the record whose own lines come next.
  let name: Line | undefined
  for (let at = 0; at < lines.length; ) {
    const earlier = firstAt.get(keys[at]!) ?? at
    if (earlier === at) firstAt.set(keys[at]!, at)
    let length = 0
    let same = 0
    for (; earlier + length < at && keys[earlier + length] === keys[at + length]; length++) {
      if (lines[earlier + length]!.text === lines[at + length]!.text) same++
    }
    if (same < Math.max(MIN_RUN, length / 2)) {
      if (name && lines[at]!.number - name.number <= NAME_REACH && !lines[at]!.inBlock) lines[at]!.head = name
      at += Math.max(1, length)
      continue
    }
    for (let offset = 0; offset < length; offset++) {
      const line = lines[at + offset]!
      line.fate = 'cut'
      if (line.text === lines[earlier + offset]!.text) continue
      for (const place of line.text.match(PLACE) ?? []) places.add(place)
      lastCut = line
      name = line
    }
    at += length
  }
  if (lastCut) addDigest(lastCut, [`${PREFIX} the same again for ${listWithin(fullest(places), PLACES_CHARS)}`])
}

function wording(text: string): string {
  return text.replace(PLACE, '').replace(RULE, '$1')
}

/** Drops a bare path if that file also appears with a line number. */
function fullest(places: Set<string>): string[] {
  const fileOf = (place: string): string => place.slice(place.lastIndexOf('/')).split(':')[0]!
  const placed = new Set([...places].filter((place) => place.includes(':')).map(fileOf))
  return [...places].filter((place) => place.includes(':') || !placed.has(fileOf(place)))
}
