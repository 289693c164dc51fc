import { errorMessage } from '../../base/text.js'
import { SearchError } from '../errors.js'
import { fromBytePath } from '../select/byte-path.js'
import { type Answer, type Fault, frame, MAX_ANSWER_LENGTH, newTag, unframe } from './frame.js'
import type { Shell } from './shell.js'

/** Linux takes 128 KiB in one argument, and an adapter may quote the command once more. */
const MAX_COMMAND_BYTES = 100_000
/** An upload is about 6 MB, and may cross a slow link. */
const UPLOAD_TIMEOUTS = 5

export function unavailable(why: string, cause?: unknown): SearchError {
  return new SearchError('UNAVAILABLE', `Search is unavailable: ${why}`, { cause })
}

export function timedOut(ms: number): SearchError {
  return unavailable(`the sandbox timed out after ${ms / 1000} s. Try again, or search a smaller path.`)
}

function excerpt(text: string): string {
  return text.trim().slice(-400) || 'no output'
}

/** What a script wrote to stderr, for a message. */
export function errorsOf(answer: Answer): string {
  return excerpt(fromBytePath(answer.fields.get('errors')!))
}

function faultError(fault: Fault, output: string): SearchError {
  if (fault === 'too large') {
    const size = `${MAX_ANSWER_LENGTH / 2 ** 20} MiB`
    return new SearchError('LIMIT_EXCEEDED', `The answer is over ${size}. Ask for less with a limit, path or glob.`)
  }
  if (fault === 'absent') return unavailable(`the sandbox did not run the command: ${excerpt(output)}`)
  const what = fault === 'cut' ? 'was cut short, as when a connection drops' : 'was damaged on the way'
  return unavailable(`the sandbox's answer ${what}. Try again, with a lower limit if it was large.`)
}

/** Runs scripts in a sandbox. It keeps time itself, since a provider may ignore both the timeout and the signal. */
export class Channel {
  constructor(
    private readonly shell: Shell,
    readonly timeoutMs: number,
  ) {}

  /** The script must be safe to run twice. */
  async run(script: string, signal: AbortSignal): Promise<Answer> {
    let { answer, output } = await this.exchange(script, signal)
    // Merged noise can land inside a line, by a chance that is unlikely to come twice.
    if (answer === 'garbled') ({ answer, output } = await this.exchange(script, signal))
    if (typeof answer === 'string') throw faultError(answer, output)
    return answer
  }

  upload(path: string, bytes: Uint8Array, signal: AbortSignal): Promise<void> {
    const what = 'ripgrep could not be uploaded to the sandbox'
    const timeoutMs = this.timeoutMs * UPLOAD_TIMEOUTS
    return this.bounded(what, timeoutMs, signal, (signal) => this.shell.upload(path, bytes, { timeoutMs, signal }))
  }

  private async exchange(script: string, outer: AbortSignal): Promise<{ answer: Answer | Fault; output: string }> {
    const tag = newTag()
    const command = frame(script, tag)
    if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
      const message = `The query does not fit in a command of ${MAX_COMMAND_BYTES} bytes. Shorten its patterns or globs.`
      throw new SearchError('LIMIT_EXCEEDED', message)
    }
    const { timeoutMs } = this
    const result = await this.bounded('the sandbox could not run a command', timeoutMs, outer, (signal) =>
      this.shell.exec(command, { timeoutMs, signal }),
    )
    const output = String(result?.output ?? '')
    return { answer: unframe(output, tag), output }
  }

  private async bounded<T>(
    failure: string,
    ms: number,
    outer: AbortSignal,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    outer.throwIfAborted()
    const controller = new AbortController()
    const { signal } = controller
    const abort = (): void => controller.abort(outer.reason)
    const timer = setTimeout(() => controller.abort(timedOut(ms)), ms)
    outer.addEventListener('abort', abort)
    try {
      return await new Promise<T>((resolve, reject) => {
        signal.addEventListener('abort', reject)
        Promise.resolve(work(signal)).then(resolve, reject)
      })
    } catch (error) {
      throw signal.aborted ? signal.reason : unavailable(`${failure}: ${errorMessage(error)}`, error)
    } finally {
      clearTimeout(timer)
      outer.removeEventListener('abort', abort)
    }
  }
}
