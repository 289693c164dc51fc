/** One path a line, as from `find`, `git ls-files`, `tar -t`, `ls` and `ls -R`. */
import { cut, isBlank, type Line, type Recogniser, runsOf } from '../../line.js'
import { type Entry, entryOf, foldEntries } from './entries.js'

const PATH = /^(?:[A-Z]:)?[^\s:"'=<>|,;{}]+(?: [^\s:"'=<>|,;{}/]+\.\w{1,5})?$/
const HEADING = /^[^\s:]+:$/
const MIN_ENTRIES = 30

export const recognisePaths: Recogniser = (lines, { command }) => {
  const ls = /\bls\b/.test(command)
  const belongs = (line: Line): boolean => PATH.test(line.text) || (ls && (isBlank(line) || HEADING.test(line.text)))
  for (const run of runsOf(lines, MIN_ENTRIES, (line) => (belongs(line) ? line : undefined))) {
    const entries = entriesOf(run)
    const likely = entries.filter(({ folder, name }) => /[a-z]/i.test(folder) || /\.[a-z]\w{0,5}$/i.test(name))
    if (!ls && likely.length < 0.8 * entries.length) continue
    foldEntries(entries)
    if (entries.some(({ line }) => line.fate === 'cut')) run.forEach(cut)
  }
}

function entriesOf(run: Line[]): Entry[] {
  let folder = ''
  return run.flatMap((line) => {
    if (HEADING.test(line.text)) folder = `${line.text.slice(0, -1)}/`
    return PATH.test(line.text) ? entryOf(line, folder + line.text) : []
  })
}
