import type { Runtime } from '../../conversation/runtime.js'
import { MAX_BYTES } from '../../conversation/shorten.js'
import { print } from '../command.js'
import type { Capture } from './capture.js'

export interface Outcome {
  command: string | undefined
  exitCode: number | undefined
  /** With `--json`, the fields to print beside `text` and `id`. */
  json: object | undefined
}

/** Prints captured output condensed, or else exactly as it came. */
export async function report(runtime: Runtime, capture: Capture, { command, exitCode, json }: Outcome): Promise<void> {
  if (capture.overflowed) {
    if (json) throw new Error(`the output is over ${MAX_BYTES / 2 ** 20} MiB. Without --json it passes through whole.`)
    return
  }
  const output = capture.merged()
  const shortened = await runtime.conversation(undefined).revise({ kind: 'shell', command, exitCode, output })
  if (json) {
    const fields = { text: shortened?.text ?? output.toString(), id: shortened?.id, ...json }
    await print(`${JSON.stringify(fields)}\n`)
  } else await (shortened ? print(shortened.text) : capture.replay())
}
