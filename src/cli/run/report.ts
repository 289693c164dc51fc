// What `winnow run` and `winnow condense` print in place of the output.
import { isUtf8 } from 'node:buffer'
import { isBinary } from '../../base/binary.js'
import { PREFIX } from '../../base/marks.js'
import type { Runtime } from '../../conversation/runtime.js'
import type { Held } from './capture.js'

export interface Outcome extends Held {
  command: string | undefined
  exitCode: number | undefined
  /** With `--json`, the fields to print beside `text` and `id`. */
  json: object | undefined
}

/** The length of the whole lines with which both texts begin. */
function sharedLength(a: string, b: string): number {
  let same = 0
  while (same < a.length && a[same] === b[same]) same++
  return a.slice(0, same).lastIndexOf('\n') + 1
}

/** Resolves with nothing if the output is to be printed as it came. */
export async function report(runtime: Runtime, outcome: Outcome): Promise<string | undefined> {
  const { command, exitCode, output, head, notes, watched, json } = outcome
  const conversation = runtime.conversation(undefined)
  const result = { kind: 'shell', command, exitCode, output, unsure: watched } as const
  const revision = json && isBinary(output) ? undefined : await conversation.revise(result)
  if (json) {
    // JSON cannot hold bytes that are not UTF-8, and without an id they are stored nowhere.
    const base64 = revision?.id || isUtf8(output) ? undefined : output.toString('base64')
    return `${JSON.stringify({ text: revision?.text ?? output.toString(), id: revision?.id, base64, ...json })}\n`
  }
  const shared = sharedLength(head, revision?.text ?? '')
  const extra = (revision ? head.slice(shared) : '') + notes
  if (extra) conversation.count.overhead('condense', extra)
  return revision && (watched ? `\n${PREFIX} summary:\n${revision.text}` : revision.text.slice(shared))
}
