// What `winnow run` and `winnow condense` print in place of the output.
import { isUtf8 } from 'node:buffer'
import { isBinary } from '../../base/binary.js'
import { bareName, invocationsOf } from '../../base/command.js'
import { PREFIX } from '../../base/marks.js'
import { quoteWords } from '../../base/quote.js'
import { createRuntime, type Runtime } from '../../conversation/runtime.js'
import { commandExemption } from '../../conversation/shorten/exempt.js'
import type { Held } from './capture.js'
import type { Capturing } from './runner.js'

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

function commandLine(words: string[]): string {
  const [program = '', flag = '', script] = words
  return /^(?:ba|z|da)?sh$/.test(bareName(program)) && /^-[a-z]*c$/.test(flag) && script ? script : quoteWords(words)
}

/** How `winnow run` captures the output of `words`. Nothing if it is sure to be left alone. */
export function captureFor(words: string[], json = false): Capturing | undefined {
  const runtime = createRuntime({ host: 'cli' })
  const command = commandLine(words)
  const exempt = !runtime.enabled('condense') || commandExemption(invocationsOf(command), runtime.settings().condense)
  if (exempt && !json) return undefined
  return {
    command,
    home: runtime.home,
    silent: json,
    shorten: (finished) => report(runtime, { ...finished, command, json: json ? finished.ending : undefined }),
  }
}
