// Takes the text of a `bash` or `powershell` result apart into what the command printed and what Pi says about it.
import { tmpdir } from 'node:os'
import { basename, dirname } from 'node:path'
import { findSpill } from '../../conversation/shorten/spill.js'
import type { CallResult } from '../../conversation/types.js'

export interface Reading extends Pick<CallResult, 'exitCode' | 'output' | 'shown' | 'cut'> {
  /** Pi's line about how the command ended, which must stay last. Empty after a success. */
  status: string
}

const STATUS = /\n\nCommand (?:exited with code (-?\d+)|aborted|timed out after .*|terminated without an exit code)$/
const CUT_NOTICE = /\n\n\[Showing (?:lines|last) [^\n]*?\. (?:Full output: (.*)|Could not save the full output: .*)\]$/

/** After a timeout only the text names the log, and a command can print any text. */
function isPiLog(file: string): boolean {
  return dirname(file) === tmpdir() && /^pi-\w+-[0-9a-f]{16}\.log$/.test(basename(file))
}

export async function readShellResult(text: string, details: unknown, failed: boolean): Promise<Reading> {
  const ending = failed ? STATUS.exec(text) : null
  const body = text.slice(0, ending?.index)
  const exitCode = failed ? (ending?.[1] === undefined ? undefined : Number(ending[1])) : 0
  const reading = { exitCode, status: ending?.[0].trimStart() ?? '' }
  const notice = CUT_NOTICE.exec(body)
  if (!notice) return { ...reading, output: body }

  const tail = body.slice(0, notice.index)
  const file = notice[1] && (notice[1] === Object(details).fullOutputPath || isPiLog(notice[1])) ? notice[1] : undefined
  // If another extension has changed the text, perhaps to hide a secret, the log no longer matches and is not read.
  const log = await findSpill(file, tail)
  if (!file || !log) return { ...reading, output: body, cut: true }
  return { ...reading, output: { file, start: 0, end: log.size }, shown: body }
}
