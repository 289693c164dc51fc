/** Decides the errors and the warnings, and finds the lines around them. */
import { ends, groupBy } from '../collections.js'
import { isBlank, type Line } from '../line.js'
import { Grid } from './grid.js'
import { noteCount } from './names.js'
import { byScore } from './outliers.js'
import { fromBothEnds, type Quota } from './quota.js'
import { type Family, findTemplates, isTemplate } from './templates.js'

/** How far a failure's explanation is looked for, in lines. Runners print it after the verdict, a few before. */
const LINES_AFTER = 30
const LINES_BEFORE = 5
const NAME_CHARS = 4000
const DETAIL = /^(?:\W|E |[a-z][a-z ]{0,20}:|\S+:\d|expect)/i

export interface Allowance {
  /** Lines shown of a kind that differ in a name, such as failing tests. */
  named: number
  /** Lines shown of a kind that differ only in numbers, such as retries. */
  numbered: number
}

/** Keeps every distinct error or warning, and some of each kind that recurs, with a count. Returns those kept. */
export function keepAlarms(alarms: Line[], allowance: Allowance, quota: Quota): Line[] {
  const found = findTemplates(new Grid(alarms))
  const { odd, outliers } = found
  const families = found.families.filter(isTemplate)
  const single = found.single.concat(found.families.flatMap((family) => (isTemplate(family) ? [] : family.lines)))
  const kinds = [...groupBy(families, (family) => family.kind).values()]
  quota.keep(fromBothEnds(families.map((family) => family.lines[0]!)))
  quota.keep(odd.sort(byScore).map(({ line }) => line))
  quota.keep(fromBothEnds(single.sort((a, b) => a.number - b.number)))
  quota.keep(ends(outliers.sort(byScore), 5, 0).map(({ line }) => line))
  for (const kind of kinds) {
    for (const family of kind) quota.keep(sample(family, allowance, kind.length))
  }
  for (const kind of kinds) noteCount(kind[0]!.lines[0]!, kind, NAME_CHARS / kinds.length)
  return alarms.filter((line) => line.fate === 'keep')
}

function sample({ lines, variables }: Family, { named, numbered }: Allowance, siblings: number): Line[] {
  // The same message under each of a few failing tests is a fact about each.
  if (lines.length <= numbered / 2) return lines
  const distinct = [...groupBy(lines, (line) => line.text).values()].map((same) => same[0]!)
  const allowed = Math.ceil((variables > 0 ? named : numbered) / siblings)
  if (distinct.length <= allowed) return distinct
  return variables > 0 ? ends(distinct, allowed - 1, 1) : ends(distinct, Math.ceil(allowed / 8), 1)
}

/** Each line near one of `failures`, with its distance. A recogniser's cut of a passing test ends the search. */
export function surroundings(lines: Line[], failures: ReadonlySet<Line>): Map<Line, number> {
  const near = new Map<Line, number>()
  const walk = (from: number, step: number, reach: number): void => {
    for (let distance = 1; distance <= reach; distance++) {
      const line = lines[from + step * distance]
      if (!line || failures.has(line) || line.number !== lines[from]!.number + step * distance) return
      if (line.fate === 'open' && !isBlank(line)) near.set(line, Math.min(distance, near.get(line) ?? distance))
    }
  }
  lines.forEach((line, index) => {
    // A record of JSON Lines is complete in itself.
    if (!failures.has(line) || (line.text.startsWith('{"') && line.text.endsWith('}'))) return
    walk(index, 1, LINES_AFTER)
    walk(index, -1, LINES_BEFORE)
  })
  return near
}

/** Whether a family is found only beside failures, as `Expected: 5` is. Its lines are then details, and not routine. */
export function explainsFailures({ lines }: Family, near: Map<Line, number>, total: number): boolean {
  const beside = lines.filter((line) => near.has(line))
  if (beside.length < 0.8 * lines.length) return false
  // Where nearly everything is beside some failure, an explanation must also look like one, or keep its distance.
  if (near.size < total / 2 || DETAIL.test(lines[0]!.text)) return true
  return [...groupBy(beside, (line) => near.get(line)).values()].some((same) => same.length >= beside.length / 2)
}
