// One hook call, from stdin to stdout. Node's streams take milliseconds to load, so they serve only if a pipe is
// non-blocking and not ready.
import { readSync, writeSync } from 'node:fs'
import { answerHook, isClientName } from './answer.js'

const CHUNK_BYTES = 64 * 1024

async function readInput(): Promise<string> {
  const chunks: Buffer[] = []
  try {
    for (let size = 1; size > 0; ) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES)
      size = readSync(0, chunk)
      chunks.push(chunk.subarray(0, size))
    }
  } catch {
    for await (const chunk of process.stdin) chunks.push(chunk)
  }
  return new TextDecoder().decode(Buffer.concat(chunks))
}

function writeOutput(bytes: Buffer, report: (fault: unknown) => void): void {
  let done = 0
  try {
    while (done < bytes.length) done += writeSync(1, bytes, done)
  } catch {
    process.stdout.on('error', report).write(bytes.subarray(done))
  }
}

/** Resolves with the event's name if there was an answer. Never rejects: to both clients, exit code 2 means "block". */
export async function serveHook(client: string): Promise<string | undefined> {
  const report = (fault: unknown): void => {
    if (process.env.WINNOW_DEBUG) console.error('winnow hook:', fault)
  }
  try {
    if (!isClientName(client)) throw new Error(`"${client}" is not claude or codex`)
    const event = JSON.parse(await readInput())
    const answer = await answerHook(client, event, report)
    if (answer) writeOutput(Buffer.from(`${JSON.stringify(answer)}\n`), report)
    return answer && event.hook_event_name
  } catch (error) {
    report(error)
    return undefined
  }
}
