/** Takes the result of `bash` or `pwsh` apart into what the command printed and what the host says about it. */

import { findSpill } from '../../../conversation/shorten/spill.js'
import type { CallResult, Source } from '../../../conversation/types.js'

/** A result in the conversation's terms, and the host's own lines, which must stay last. */
export interface Reading extends Pick<CallResult, 'command' | 'exitCode' | 'output' | 'stderr' | 'cut'> {
  notices: string
}

interface Stream {
  text: string
  truncated: boolean
  spillPath?: string
}

interface Foreground {
  kind: 'foreground'
  exitCode: number | null
  stdout: Stream
  stderr: Stream
}

const NOTICE =
  /^\[(?:sandbox: |timed out |killed by signal: |exit code: |shell (?:exited|killed)|status: |still running after ).*\]$|^The command keeps running in the background\./
const CUT_NOTICE = /^\[(?:output truncated|some output was dropped from memory)|<response clipped>/m

/** Reads a result from its text alone: all there is of a persistent shell's, or of one that another plugin changed. */
export function readText(text: string): Reading {
  let start = text.length + 1
  while (start > 0) {
    const previous = start < 2 ? 0 : text.lastIndexOf('\n', start - 2) + 1
    if (!NOTICE.test(text.slice(previous, start - 1))) break
    start = previous
  }
  const [output, notices] = [text.slice(0, start), text.slice(start)]
  const code = /exit code: (-?\d+)\]$/.exec(notices)?.[1]
  return { output, notices, exitCode: code === undefined ? undefined : Number(code), cut: CUT_NOTICE.test(output) }
}

function isForeground(value: unknown): value is Foreground {
  const { kind, stdout, stderr } = Object(value)
  return kind === 'foreground' && typeof stdout?.text === 'string' && typeof stderr?.text === 'string'
}

/** The two streams as the host prints them. */
function stockBody({ stdout, stderr }: Foreground): string {
  const [out = '', err] = [stdout, stderr].map(({ text, truncated, spillPath = '(unavailable)' }) =>
    truncated ? `${text}\n[output truncated; full output: ${spillPath}]` : text,
  )
  return err ? `${out}${out === '' || out.endsWith('\n') ? '' : '\n'}[stderr]\n${err}` : out
}

async function whole({ text, truncated, spillPath }: Stream): Promise<Source | undefined> {
  if (!truncated) return text
  const spill = await findSpill(spillPath, text)
  return spill && { file: spillPath!, start: 0, end: spill.size }
}

export async function readShellResult(text: string, value: unknown): Promise<Reading> {
  // If a plugin has changed the text, perhaps to hide a secret, the spill files would undo its work.
  if (!isForeground(value) || !text.startsWith(stockBody(value))) return readText(text)
  const [output, stderr] = await Promise.all([whole(value.stdout), whole(value.stderr)])
  return {
    exitCode: value.exitCode,
    output: output ?? value.stdout.text,
    stderr: stderr ?? value.stderr.text,
    cut: output === undefined || stderr === undefined,
    notices: text.slice(stockBody(value).length).replace(/^\n/, ''),
  }
}
