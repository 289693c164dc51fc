/** Decides the lines that raise no alarm. */
import { ends, groupBy } from '../collections.js'
import { type Line, sizeOf } from '../line.js'
import { Grid } from './grid.js'
import { byScore } from './outliers.js'
import { fromBothEnds, Quota } from './quota.js'
import { readTables } from './tables.js'
import { countOf, type Family, findTemplates, isTemplate } from './templates.js'
import { explainsFailures } from './trouble.js'
import { readVocabulary } from './vocabulary.js'

const TABLE_CHARS = 24_000
const EXPLANATION_CHARS = 14_000
const ODD_CHARS = 5000
const EXAMPLE_CHARS = 1800
/** Lines that fit no template but use only familiar words are kept if they take no more than this. */
const FAMILIAR_CHARS = 3000
/** A line of familiar words is still kept this close to a failure, where it may be the name of the test. */
const BESIDE = 3
const MAX_OUTLIERS = 12
/** The score of a line that is one of a very few exceptions among many. */
const STRIKING = 30
const LONG_RUN = 20
/** A kind with no more lines than this, and no larger a share of the output, is an event and not a routine. */
const FEW_LINES = 12
const SMALL_SHARE = 0.01

export interface Ordinary {
  /** The kinds of line that were folded. */
  kinds: Family[][]
  /** The lines that were kept for standing out from them. */
  rare: Line[]
}

/** `near` gives the distance of a line from a failure. `room` is for the lines that are like no others. */
export function keepOrdinary(lines: Line[], near: Map<Line, number>, room: number): Ordinary {
  const grid = new Grid(lines)
  const { families, odd, outliers, single } = findTemplates(grid)
  const { familiar, novel } = readVocabulary(grid)
  const routine = families.filter((family) => isTemplate(family) && !explainsFailures(family, near, lines.length))
  const folded = new Set(routine.flatMap((family) => family.lines))
  const loose = single.concat(families.flatMap((family) => (isTemplate(family) ? [] : family.lines)))
  const { telling, measured } = readTables(lines, folded)
  new Quota(TABLE_CHARS).keep(telling)

  const stale = loose
    .concat(odd.flatMap(({ line, score }) => (score < STRIKING ? line : [])))
    .filter((line) => familiar.has(line))
  const dull = new Set(sizeOf(stale) > FAMILIAR_CHARS ? stale : [])
  const isNews = (line: Line): boolean => !dull.has(line) && !measured.has(line)
  const explanation = [...near]
    .filter(([line, distance]) => !folded.has(line) && !line.failure && (distance <= BESIDE || !dull.has(line)))
    .sort((a, b) => a[1] - b[1])
  new Quota(EXPLANATION_CHARS).keep(explanation.map(([line]) => line))

  const exceptions = odd.concat(novel).filter(({ line, score }) => score >= STRIKING || isNews(line))
  const rare = [...ends(outliers.sort(byScore), MAX_OUTLIERS, 0), ...exceptions.sort(byScore)].map(({ line }) => line)
  new Quota(ODD_CHARS).keep(rare)
  const kinds = [...groupBy(routine, (family) => family.kind).values()]
  const sampled = examples(kinds, lines.length).filter((line) => !measured.has(line))
  // Free text leaves many small kinds that differ by chance, and a few of those stand for all.
  new Quota(dull.size > 0 ? EXAMPLE_CHARS / 3 : EXAMPLE_CHARS).keep(sampled)
  new Quota(room).keep(fromBothEnds(loose.filter(isNews).sort((a, b) => a.number - b.number)))
  return { kinds, rare: rare.filter((line) => line.fate === 'keep') }
}

/** The lines that stand for the folded kinds, best first: one of the commonest kind, one of each other from the rarest up, then all of the very rare. */
function examples(kinds: Family[][], total: number): Line[] {
  const rarestFirst = kinds.toSorted((a, b) => countOf(a) - countOf(b))
  const firsts = [...rarestFirst.slice(-1), ...rarestFirst].map((kind) => kind[0]!.lines[0]!)
  const events = rarestFirst.filter((kind) => countOf(kind) <= Math.min(FEW_LINES, total * SMALL_SHARE))
  return firsts.concat(events.flat().flatMap(({ lines }) => lines))
}

/** The last line of the two largest kinds, to show how far the run got. */
export function lastOfLongRuns(kinds: Family[][]): Line[] {
  const long = kinds.filter((kind) => countOf(kind) >= LONG_RUN).sort((a, b) => countOf(b) - countOf(a))
  const lastOf = (kind: Family[]): Line =>
    kind.map(({ lines }) => lines.at(-1)!).reduce((a, b) => (a.number > b.number ? a : b))
  return long.slice(0, 2).map(lastOf)
}
