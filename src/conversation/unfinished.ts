// Output that is recalled while its command still runs, or after it was killed.
import { counted } from '../base/text.js'
import type { UnfinishedRun } from '../store/spool.js'

export { openSpool, type Spool, unfinishedRuns } from '../store/spool.js'

const MAX_LISTED = 20

/** One line for each of the newest runs. */
export function listingOf(runs: UnfinishedRun[]): string[] {
  if (runs.length === 0) return ['No command is running under Winnow, and none was killed with its output unprinted.']
  const lines = runs.slice(0, MAX_LISTED).map(({ id, started, running, bytes, command }) => {
    const when = started.replace(/\.\d+Z$/, 'Z')
    const line = command.replace(/[\s\p{Cc}]+/gu, ' ')
    return `recall ${id}  ${when}  ${running ? 'running' : 'killed '}  ${counted(bytes, 'byte')}  ${line}`.trimEnd()
  })
  return runs.length > MAX_LISTED ? [...lines, `… and ${counted(runs.length - MAX_LISTED, 'older run')}.`] : lines
}
