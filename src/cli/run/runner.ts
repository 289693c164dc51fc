// Runs a program with the effects that it would have had without Winnow, and lets the caller shorten its output.
import { spawn } from 'node:child_process'
import { closeSync } from 'node:fs'
import { constants } from 'node:os'
import type { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { Capture, type CaptureOptions, type Held } from './capture.js'
import { extraDescriptors, isDiscarded, type Stream, streamsAreJoined } from './descriptors.js'
import { drain, handOver, openPipes } from './pipes.js'
import { raise, withSignals } from './signals.js'

/** How long output is awaited from processes that outlive the program, such as the `tee` of `> >(tee log)`. */
const LINGER_MS = 100
/** The same where later output has nowhere to go. */
const SILENT_LINGER_MS = 2000
/** How long a run that was told to stop may go on condensing, or waiting for a reader. Its spool then stays. */
const SIGNALLED_MS = 5000

export interface Ending {
  exitCode: number | null
  signal: NodeJS.Signals | null
}

export interface Finished extends Held {
  /** As a shell gives it: 128 and the number, for a signal. */
  exitCode: number
  ending: Ending
}

export interface Capturing extends CaptureOptions {
  /**
   * Called once the program has ended, unless its output was binary, too large or could not be stored. Resolves with
   * the text to print in its place, or with nothing to print it as it came.
   */
  shorten(finished: Finished): Promise<string | undefined>
}

function statusOf({ exitCode, signal }: Ending): number {
  return exitCode ?? 128 + constants.signals[signal!]
}

/** As a shell would: 127 for a program that is missing, 126 for one that cannot be started. */
function failedToStart(program: string, error: NodeJS.ErrnoException): Ending {
  const missing = error.code === 'ENOENT'
  const advice = missing && /\s/.test(program) ? ' Give each word as an argument of its own, or use sh -c.' : ''
  const cause = missing ? 'command not found' : error.code === 'EACCES' ? 'permission denied' : error.message
  console.error(`winnow run: ${program}: ${cause}.${advice}`)
  return { exitCode: missing ? 127 : 126, signal: null }
}

interface Started {
  readers: [Stream, Readable][]
  ended: Promise<Ending>
}

/** With `joined`, stderr shares the pipe of stdout where it can, which keeps their order exact. */
async function start(program: string, args: string[], captured: Stream[], joined: boolean): Promise<Started> {
  const extra = extraDescriptors()
  const pipes = await openPipes(joined ? 1 : captured.length)
  const outputs = ([1, 2] as const).map((stream) =>
    captured.includes(stream) ? (pipes[joined ? 0 : captured.indexOf(stream)]?.writer ?? 'pipe') : 'inherit',
  )
  // cross-spawn finds the `.cmd` files that npm installs.
  const launch = process.platform === 'win32' ? (await import('cross-spawn')).default : spawn
  try {
    const { child, stop } = withSignals(() => launch(program, args, { stdio: ['inherit', ...outputs, ...extra] }))
    const ended = new Promise<Ending>((resolve) => {
      child.on('exit', (exitCode, signal) => resolve({ exitCode, signal }))
      // Once it runs, an error only says that a signal could not be sent, as to `sudo`.
      child.on('error', (error) => error.message.startsWith('kill') || resolve(failedToStart(program, error)))
    }).then(async (ending) => {
      if ((await stop()) && ending.signal) setTimeout(() => raise(ending.signal!), SIGNALLED_MS).unref()
      return ending
    })
    const sources = pipes.length > 0 ? pipes.map(({ reader }) => reader) : captured.map((fd) => child.stdio?.[fd])
    return { readers: sources.flatMap((reader, at) => (reader ? [[captured[at]!, reader]] : [])), ended }
  } catch (error) {
    for (const { reader } of pipes) reader.destroy()
    return { readers: [], ended: Promise.resolve(failedToStart(program, error as Error)) }
  } finally {
    for (const { writer } of pipes) closeSync(writer)
  }
}

/** Resolves once the program has ended and its output is printed. Pass the result to `endAs`. */
export async function runProgram(program: string, args: string[], capturing?: Capturing): Promise<Ending> {
  const silent = capturing?.silent
  const captured = ([1, 2] as const).filter((stream) => capturing && (silent || !isDiscarded(stream)))
  const { readers, ended } = await start(
    program,
    args,
    captured,
    captured.length === 2 && !silent && streamsAreJoined(),
  )
  if (!capturing || captured.length === 0) return ended

  const capture = new Capture(capturing)
  const over = ended.then(() => sleep(silent ? SILENT_LINGER_MS : LINGER_MS, undefined, { ref: false }))
  await Promise.all(readers.map(([stream, reader]) => drain(reader, (bytes) => capture.take(stream, bytes), over)))
  const ending = await ended
  const exitCode = statusOf(ending)
  await capture.finish(captured[0]!, (held) => capturing.shorten({ ...held, exitCode, ending }))

  const left = readers.filter(([, reader]) => !reader.destroyed && !reader.readableEnded)
  const relayed = await Promise.all(left.map(([stream, reader]) => handOver(reader, silent ? 'ignore' : stream)))
  if (left.length > 0 && (silent || relayed.includes(false))) {
    console.error(`winnow run: ${program} left a process running, whose later output is not shown.`)
  }
  if (!capture.fault) return ending
  console.error(`winnow run: ${capture.fault.message}`)
  return exitCode === 0 || silent ? { exitCode: 2, signal: null } : ending
}

/** Ends this process by the program's signal, or else sets its exit code and returns it. */
export function endAs(ending: Ending): number {
  process.exitCode = statusOf(ending)
  if (ending.signal) raise(ending.signal)
  return process.exitCode
}
