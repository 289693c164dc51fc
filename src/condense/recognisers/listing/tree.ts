/** Drawn trees: of files (`tree`), summed up by folder, or of dependencies (`npm ls`, `cargo tree`), cut by depth. */
import { severityOf } from '../../alarm.js'
import { cut, keep, type Line, type Recogniser, runsOf, sizeOf } from '../../line.js'
import { amountOf, type Entry, foldEntries, WHOLE_CHARS } from './entries.js'

const BRANCH = /^((?:\[INFO\] )?[│| \u00a0]*(?:[├└]─[─┬]?|[|`+\\]-{1,3}))[ \u00a0](.+)/
/** What `tree -s` or `-p` puts before a name. */
const DETAILS = /^\[[^\]]*\] {2}/
const SIZE = /[[ ]([\d.]{1,15})([KMGT]?)\] {2}/
const LARGEST = 3
const VERSIONED = /[@:]\^?\d+\.\d| v?\d+\.\d/
const PROBLEM = /\b(?:UNMET (?!OPTIONAL)|extraneous|overridden|FAILED)| -> \d/
const MIN_BRANCHES = 30
const MAX_DIRECT = 300
const MAX_PROBLEMS = 30

interface Branch {
  line: Line
  /** The width of the drawing before its label. */
  depth: number
  label: string
}

export const recogniseTree: Recogniser = (lines, { command }) => {
  for (const run of runsOf(lines, MIN_BRANCHES, parseBranch)) {
    const share = (pattern: RegExp): number => run.filter(({ label }) => pattern.test(label)).length / run.length
    if (share(VERSIONED) > 0.7) foldDependencies(run)
    else if (share(/\.\w{1,5}$/) > 0.5 || /(?:^|[;&] ?)tree\b/.test(command)) foldFiles(run)
  }
}

function parseBranch(line: Line): Branch | undefined {
  const match = BRANCH.exec(line.text)
  return match ? { line, depth: match[1]!.length, label: match[2]!.replace(DETAILS, '') } : undefined
}

/** Calls `visit` with each branch and those that it hangs from. */
function walk(run: Branch[], visit: (branch: Branch, parents: Branch[]) => void): void {
  const parents: Branch[] = []
  for (const branch of run) {
    while (parents.length > 0 && parents.at(-1)!.depth >= branch.depth) parents.pop()
    visit(branch, parents)
    parents.push(branch)
  }
}

function foldFiles(run: Branch[]): void {
  const entries: Entry[] = []
  let links = 0
  walk(run, ({ line, label }, parents) => {
    if (/ -> | \[/.test(label) && links++ < MAX_PROBLEMS) keep(line)
    const folder = parents.map((parent) => `${parent.label.replace(/\/$/, '')}/`).join('')
    entries.push({ line, folder, name: label })
  })
  const sized = run.flatMap(({ line }) => {
    const size = SIZE.exec(line.text)
    return size ? { line, bytes: amountOf(size[1]!, size[2]!) } : []
  })
  for (const { line } of sized.sort((a, b) => b.bytes - a.bytes).slice(0, LARGEST)) keep(line)
  foldEntries(entries)
}

/** Keeps the direct dependencies, and each problem with the chain that leads to it. */
function foldDependencies(run: Branch[]): void {
  const lines = run.map(({ line }) => line)
  let problems = 0
  let direct = 0
  walk(run, ({ line, label }, parents) => {
    if (parents.length === 0 && direct++ < MAX_DIRECT) keep(line)
    const remark = label.slice(label.search(/ |$/))
    if ((PROBLEM.test(label) || severityOf(remark) !== 'none') && problems++ < MAX_PROBLEMS) {
      for (const parent of parents) keep(parent.line)
      keep(line)
    }
  })
  lines.forEach(sizeOf(lines) <= WHOLE_CHARS ? keep : cut)
}
