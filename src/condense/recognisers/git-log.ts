/** `git log`: a line for each commit, newest first. */

import { PREFIX } from '../../base/marks.js'
import { addDigest, cut, isBlank, keep, type Line, type Recogniser, runsOf } from '../line.js'

const COMMIT = /^([*|\\/ ]{0,80})commit ([0-9a-f]{7,64})( \(.*\))?$/
const GRAPH = /^[*|\\/ ]*$/
const HEADER = /^(Author|AuthorDate|Commit|CommitDate|Date|Merge): +(.*)/
const FILE_STAT = /^ \S.* \| +(?:\d+|Bin)\b|^ \d+ files? changed|^[ACDMRT]\d*\t/
const ONE_LINE = /^[*|\\/ ]{0,40}[0-9a-f]{7,40} .*[a-z]{3}|^[*|\\/ ]{2,40}$/i
/** The caller chose which commits to see. */
const BOUNDED = /\s(?:-n ?\d|-\d|--(?:max-count|since|after|grep|author)|-[SG]|\S*\w\.\.|-- \S)|\| *(?:head|tail)/
const NOTABLE = /\b(?:BREAKING|[Rr]evert|CVE-\d|[Ss]ecurity)|^\w+(?:\(.*\))?!:/

/** A log this short is read for its messages. */
const FEW_COMMITS = 6
const RECENT_COMMITS = 30
const ASKED_COMMITS = 200
const MAX_NOTABLE = 10

interface Commit {
  /** Its header and message. */
  lines: Line[]
  stats: Line[]
  summary: string
  message: string[]
}

export const recogniseGitLog: Recogniser = (lines, { command }) => {
  const limit = BOUNDED.test(command) ? ASKED_COMMITS : RECENT_COMMITS
  const commits = parseCommits(lines)
  if (commits.length > FEW_COMMITS) foldCommits(commits, limit)
  else for (const commit of commits) commit.lines.concat(commit.stats.slice(0, ASKED_COMMITS)).forEach(keep)
  if (!/\bgit\b.*\b(?:log|reflog)\b/.test(command)) return
  for (const run of runsOf(lines, FEW_COMMITS, (line) => (ONE_LINE.test(line.text) ? line : undefined))) {
    run.slice(0, 2 * limit).forEach(keep)
    for (const line of run.filter(({ text }) => NOTABLE.test(text)).slice(0, MAX_NOTABLE)) keep(line)
    run.slice(0, -1).forEach(cut)
  }
}

function parseCommits(lines: Line[]): Commit[] {
  const commits: Commit[] = []
  for (let at = 0; at < lines.length; at++) {
    const match = lines[at]!.fate === 'open' && COMMIT.exec(lines[at]!.text)
    if (!match) continue
    const [, graph = '', hash = '', refs = ''] = match
    // With `--graph`, the drawing is as wide on each of a commit's lines as on its first.
    const textOf = ({ text }: Line): string =>
      GRAPH.test(text.slice(0, graph.length)) ? text.slice(graph.length) : text
    const take = (belongs: (text: string) => boolean): Line[] => {
      const start = at + 1
      while (lines[at + 1] && !COMMIT.test(lines[at + 1]!.text) && belongs(textOf(lines[at + 1]!))) at++
      return lines.slice(start, at + 1)
    }
    const first = lines[at]!
    const headers = take((text) => HEADER.test(text))
    if (headers.length === 0) continue
    const body = take((text) => !text.trim() || text.startsWith('    '))
    const stats = take((text) => !text.trim() || FILE_STAT.test(text))
    const message = body.map((line) => textOf(line).trim()).filter(Boolean)
    const summary = [graph + hash.slice(0, 9) + refs, ...byline(headers.map(textOf)), message[0]?.slice(0, 300)].join(
      ' ',
    )
    commits.push({ lines: [first, ...headers, ...body], stats, summary, message })
  }
  return commits
}

/** The day and the author's name. */
function byline(headers: string[]): string[] {
  const field = (name: RegExp): string => HEADER.exec(headers.find((text) => name.test(text)) ?? '')?.[2] ?? ''
  const day = field(/^(?:Author)?Date/).replace(/^\w{3} (\w{3} \d+) [\d:]+ (\d{4}).*/, '$1 $2')
  return [day, `${field(/^Author:/).split(' <')[0]}:`]
}

function foldCommits(commits: Commit[], limit: number): void {
  let notable = 0
  let statRoom = ASKED_COMMITS
  commits.forEach(({ lines, stats, summary, message }, index) => {
    const remarks = message.filter((text) => NOTABLE.test(text))
    lines.forEach(cut)
    if (index < limit || (remarks.length > 0 && notable++ < MAX_NOTABLE)) {
      const more = remarks.filter((text) => text !== message[0]).slice(0, 2)
      const files = stats.filter((line) => !isBlank(line)).slice(0, Math.max(0, Math.min(20, statRoom)))
      statRoom -= files.length
      const details = [...more, ...files.map(({ text }) => text.trim().replace(/ {2,}/g, ' '))]
      addDigest(lines[0]!, [summary, ...details.map((text) => `  ${text.slice(0, 300)}`)])
    }
    stats.forEach(cut)
  })
  if (commits.length <= limit) return
  const last = commits.at(-1)!
  addDigest(last.lines.at(-1)!, [`${PREFIX} ${commits.length} commits in all; the last is ${last.summary}`])
}
