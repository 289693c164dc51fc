/** An amount and a name on each line, as from `du` and `wc -l`. The largest are what was asked for. */
import { ends } from '../../collections.js'
import { cut, keep, type Line, type Recogniser, runsOf, sizeOf } from '../../line.js'
import { amountOf } from './entries.js'

const ROW = /^ *(\d+(?:[.,]\d+)?)([KMGT]?)i?B?(?:\t| +)[^\s\d]\S*$/
const MIN_ROWS = 30
const WHOLE_CHARS = 3000
const LARGEST = 25

interface Row {
  line: Line
  amount: number
}

export const recogniseSizes: Recogniser = (lines) => {
  for (const run of runsOf(lines, MIN_ROWS, parseRow)) {
    const all = run.map(({ line }) => line)
    const named = all.filter(({ text }) => /[/.][a-z]/i.test(text))
    // Amounts that count up by one are line numbers.
    if (named.length < all.length / 2 || run.at(-1)!.amount - run[0]!.amount === run.length - 1) continue
    for (const { line } of run.toSorted((a, b) => b.amount - a.amount).slice(0, LARGEST)) keep(line)
    ends(all, 2, 2).forEach(keep)
    all.forEach(sizeOf(all) <= WHOLE_CHARS ? keep : cut)
  }
}

function parseRow(line: Line): Row | undefined {
  const match = ROW.exec(line.text)
  if (!match) return undefined
  return { line, amount: amountOf(match[1]!, match[2]!) }
}
