// The replay's figures, and their table in docs/benchmarks.md.
import { median } from '../../src/audit/replay/recording.js'
import type { Outcome } from '../../src/audit/replay/replay.js'
import type { SeamName } from '../../src/audit/replay/seams.js'

/** A row's first cell in the docs. */
export const ROW_NAMES: Record<SeamName, string> = {
  library: 'Library',
  dsh: 'DeepSeek Harness',
  opencode: 'OpenCode',
  pi: 'Pi',
  claude: 'Claude Code',
  codex: 'Codex, `--direct-shell`',
  copilot: 'Copilot CLI',
  gemini: 'Gemini CLI',
  cursor: 'Cursor',
}

const percent = (part: number, whole: number): number => Number(((100 * part) / whole).toFixed(2))

export function figuresOf(outcomes: Outcome[]) {
  const total = (of: (outcome: Outcome) => number): number => outcomes.reduce((sum, outcome) => sum + of(outcome), 0)
  const costAt = (price: number): number =>
    percent(
      total(({ winnow }) => winnow.cost(price)),
      total(({ stock }) => stock.cost(price)),
    )
  const each = outcomes.map(({ winnow, stock }) => percent(winnow.cost(0.1), stock.cost(0.1)))
  return {
    conversations: outcomes.length,
    'cost at 0.1': costAt(0.1),
    'cost at 0.02': costAt(0.02),
    median: median(each),
    worst: Math.max(...each),
    'results cut': percent(
      total((one) => one.resultTokensSaved),
      total((one) => one.resultTokens),
    ),
    facts: total((one) => one.facts),
    'facts lost': total((one) => one.losses.length),
    recalls: total((one) => one.recalls),
    'read lines lost': total((one) => one.readLinesLost),
  }
}

export type Figures = ReturnType<typeof figuresOf>
export type HostFigures = Partial<Record<SeamName, Figures>>

const HEADER = '| Levers of | Cost | Worst conversation | Facts lost | Read lines lost |'

function cellsOf(figures: Figures): string[] {
  const shares = [figures['cost at 0.1'], figures.worst].map((share) => `${share.toFixed(1)}%`)
  return [...shares, String(figures['facts lost']), String(figures['read lines lost'])]
}

export function tableOf(hosts: HostFigures): string {
  const rows = Object.entries(hosts).map(
    ([name, figures]) => `| ${[ROW_NAMES[name as SeamName], ...cellsOf(figures)].join(' | ')} |`,
  )
  return [HEADER, '|---|--:|--:|--:|--:|', ...rows].join('\n')
}

/** A sentence for each figure that is worse than `page` states, or that it does not state. */
export function regressions(hosts: HostFigures, page: string): string[] {
  const cells = (line: string): string[] =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.replaceAll('*', '').trim())
  const columns = cells(HEADER)
  const lines = page.split(/\r?\n/)
  const start = lines.findIndex((line) => cells(line).join() === columns.join())
  if (start < 0) return [`It has no table that starts with: ${HEADER}`]
  const end = lines.findIndex((line, index) => index > start && !line.startsWith('|'))
  const rows = lines.slice(start, end < 0 ? undefined : end).map(cells)
  return Object.entries(hosts).flatMap(([seam, figures]) => {
    const name = ROW_NAMES[seam as SeamName]
    const stated = rows.find(([first]) => first === name)?.slice(1)
    if (!stated) return [`It has no row for ${name}.`]
    return cellsOf(figures).flatMap((cell, index) =>
      Number.parseFloat(cell) <= Number.parseFloat(stated[index] ?? '')
        ? []
        : [`${name}: "${columns[index + 1]}" is ${cell}, and it states ${stated[index]}.`],
    )
  })
}
