// Reads what the script of a remote query said: whether it worked, its page, and what it could not or did not read.
import { SearchError } from '../errors.js'
import type { CheckedQuery } from '../query.js'
import { type BytePath, fromBytePath } from '../select/byte-path.js'
import { isDenied } from '../select/filter.js'
import { PassedOverLog } from '../select/passed-over.js'
import type { Located } from '../tree/place.js'
import { LINK_LOOP } from '../tree/tree.js'
import type { PassedOver, Skipped } from '../types.js'
import { errorsOf, timedOut, unavailable } from './channel.js'
import type { Answer } from './frame.js'
import { targetOf } from './scripts.js'

/** What `timeout` and the shell report for a program that ran too long, or that could not be started. */
const TIMED_OUT = 124
const NOT_RUN = [126, 127]
const REFUSAL = /^rg: (regex parse error|error parsing glob|unrecognized file type|compiled regex)/
const LOOP = /^rg: File system loop found: (.*) points to an ancestor .*$/gm

export function ripgrepIsGone({ statuses }: Answer): boolean {
  return NOT_RUN.includes(statuses.get('rg') ?? 0)
}

/** ripgrep goes on after a bad line in an ignore file. For one above the target it says so, whatever its flags. */
function complaintsOf({ fields }: Answer): BytePath {
  return fields.get('errors')!.replace(/^.*(ignore|exclude): line \d+: .*\n?/gm, '')
}

/** Throws unless the answer is whole. */
export function checkOutcome(answer: Answer, timeoutMs: number): void {
  const { statuses } = answer
  const rg = statuses.get('rg') ?? 0
  const complaints = complaintsOf(answer)
  if (rg === TIMED_OUT) throw timedOut(timeoutMs)
  // A ripgrep of another version may refuse what ours accepts.
  if (rg === 2 && REFUSAL.test(complaints))
    throw new SearchError('INVALID_PATTERN', errorsOf(answer).slice('rg: '.length))
  // 2 is also the code of a search that could not read some files, but then it says which.
  const failed = rg > 2 || (rg === 2 && complaints !== '' && !/\(os error |File system loop found: /.test(complaints))
  if (failed || (statuses.get('names') ?? 0) > 1 || statuses.get('script') !== 0) {
    throw unavailable(`the search failed in the sandbox${failed ? ` (rg exit code ${rg})` : ''}: ${errorsOf(answer)}`)
  }
}

/** The records that a pager printed, and its total. */
export function readPage({ fields }: Answer): { records: BytePath[]; total: number } {
  const records = fields.get('page')!.split('\n').slice(0, -1)
  return { total: Number(records.pop()!.slice(1)), records }
}

function readPassedOver(text: BytePath, label: BytePath): PassedOver {
  const log = new PassedOverLog()
  for (const [, why, folder, name, slash] of text.matchAll(/^([HG])([^\n]*\/)?([^/\n]+)(\/?)$/gm)) {
    log.note(why === 'H' ? 'hidden' : 'ignored', folder ?? '', (folder ?? '').split('/').length, name!, slash === '/')
  }
  return log.report(label)
}

function readSkipped(errors: BytePath, { label, start }: Located, { path, selection }: CheckedQuery): Skipped[] {
  const target = targetOf(path)
  const messages = errors
    .replace(LOOP, `rg: $1: ${LINK_LOOP}`)
    .split(/^rg: /m)
    .filter((message) => message.trim() !== '')
  return messages.flatMap((message) => {
    const [, shown = '', reason = message] =
      /^(.*?): (?:IO error for operation on \1: )?([^:\n]*)\n?$/s.exec(message) ?? []
    const entry = shown.startsWith(target) ? shown.slice(target.length) : ''
    // What has vanished since it was listed is simply gone, unless it may be a link to nothing.
    if ((reason.endsWith('(os error 2)') && !selection.follow) || isDenied(selection.deny, start.real + entry, true))
      return []
    return { path: fromBytePath(label + entry).replace(/(?<=.)\/$/, '') || '.', reason: fromBytePath(reason.trim()) }
  })
}

/** What an answer says beside its results: what could not be read, and what was left out. */
export function readNotes(
  answer: Answer,
  place: Located,
  query: CheckedQuery,
): { skipped: Skipped[]; passedOver?: PassedOver } {
  const skipped = readSkipped(complaintsOf(answer), place, query)
  const passed = answer.fields.get('passed')
  return passed === undefined ? { skipped } : { skipped, passedOver: readPassedOver(passed, place.label) }
}
