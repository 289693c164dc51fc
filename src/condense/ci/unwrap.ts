/** Takes off what a CI service puts around the lines of a job: times, the names of the job and the step, fold markers. */
import { PREFIX } from '../../base/marks.js'
import type { Line } from '../line.js'
import { readLine } from '../terminal.js'

/** GitHub Actions and Azure Pipelines, with the job and the step that `gh run view` adds; Jenkins; GitLab; Buildkite. */
const STAMP =
  /^([^\t]{1,200}\t[^\t]{1,200}\t)?\ufeff?\d{4}-\d\d-\d\dT[\d:]{8}\.\d{6,7}Z(?: \d\d[OE][ +]| |(?=\r?$))|^\[\d{4}-\d\d-\d\dT[\d:.]{12}Z\] ?|^\x1b_bk;t=\d+\x07/
const FOLD =
  /travis_(?:fold|time):(?:start|end):[\w.:=,-]*|section_(?:start|end):\d+:[\w.-]+(?:\[[\w=,]+\])?|^##\[(?:end)?group\]/g

export interface Unwrapped {
  /** Once the lines are decided, names each step on its first line. Returns the notes for the reader. */
  finish(): string[]
}

export function unwrap(lines: Line[]): Unwrapped {
  const bare = new Map<Line, string>()
  const labels = new Map<Line, string>()
  let label: string | undefined
  let stamped = false
  for (const line of lines) {
    const stamp = STAMP.exec(line.raw)
    const { text, shortened } = readLine(line.number, line.raw.slice(stamp?.[0].length).replace(FOLD, ''))
    Object.assign(line, { text, shortened })
    bare.set(line, text)
    stamped ||= stamp !== null
    if (stamp?.[1] && stamp[1] !== label) {
      label = stamp[1]
      labels.set(line, label)
    }
  }
  const finish = (): string[] => {
    let first: Line | undefined
    for (const line of lines) {
      // An exact line has gone back to its own bytes, which here are the service's and not a file's.
      if (line.exact) Object.assign(line, { exact: false, text: bare.get(line) })
      if (labels.has(line)) {
        first = line
        Object.assign(line, { text: labels.get(line) + line.text, head: undefined })
      } else if (first && (line.head?.number ?? 0) < first.number) line.head = first
    }
    return stamped ? [`${PREFIX} the time at the start of each line is left out`] : []
  }
  return { finish }
}
