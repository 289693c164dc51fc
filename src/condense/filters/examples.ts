/** Runs the examples that users give with their filters. */
import type { FilterSettings } from '../../config/sections/condense.js'
import { severityOf } from '../alarm.js'
import { splitLines } from '../sieve.js'
import { compileFilters, type LineFilter } from './index.js'

export interface FilterReport {
  name: string
  examples: number
  /** Empty if its patterns compile and every example holds. */
  problems: string[]
}

/** An example tests the filter alone, whatever its size: a line that no rule names counts as kept. */
function filtered(filter: LineFilter, output: string): string {
  const { lines } = splitLines(output)
  for (const line of lines) Object.assign(line, { fate: 'keep', failure: severityOf(line.text) === 'error' })
  filter.apply(lines)
  return lines.flatMap((line) => (line.fate === 'keep' ? [line.text] : [])).join('\n')
}

function problemsOf(settings: FilterSettings): string[] {
  const filter = compileFilters([settings])
  return settings.examples.flatMap(({ output, keeps, drops }, index) => {
    const text = filtered(filter, output)
    const report = (needles: string[], fault: string): string[] =>
      needles.map((needle) => `example ${index + 1}: ${JSON.stringify(needle)} ${fault}`)
    return [
      ...report(
        [...keeps, ...drops].filter((needle) => !output.includes(needle)),
        'is not in its output',
      ),
      ...report(
        keeps.filter((needle) => output.includes(needle) && !text.includes(needle)),
        'is dropped',
      ),
      ...report(
        drops.filter((needle) => text.includes(needle)),
        'is kept',
      ),
    ]
  })
}

export function checkFilters(filters: Record<string, FilterSettings>): FilterReport[] {
  return Object.entries(filters).map(([name, settings]) => {
    const examples = settings.examples.length
    try {
      return { name, examples, problems: problemsOf(settings) }
    } catch (error) {
      return { name, examples, problems: [(error as Error).message] }
    }
  })
}
