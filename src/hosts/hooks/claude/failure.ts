// Shortens the output of a failed command in the file that Claude Code is about to read. It runs from the trap in
// `shell.ts`, with that file as its stdout and the shell's script on its stdin.
import { existsSync, fstatSync, readlinkSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { invocationsOf } from '../../../base/command.js'
import type { Revision } from '../../../conversation/types.js'
import type { Finish } from '../client.js'
import { backgroundMark } from './shell.js'

/** Claude Code reads this many bytes of a failed command's output, and shows the two ends of that. */
const READ_BYTES = 30_000
const END_CHARS = 5000
/** Room for its line with the exit code. */
const STATUS_BYTES = 20
const OUTPUT_FILE = /\/tasks\/\w+\.output$/
const COMMAND = / && eval ((?:'[^']*'|"'"|\\.|[^\s'"\\])+)(?: \\?< \/dev\/null)? && pwd -P >\| [^\n]+$/
/** To Claude Code, exit code 1 from these is an answer. The hook gets it as a success. */
const ANSWERS_WITH_1 = /^(?:git )?(?:[ef]?grep|rg|find|diff|test|\[)(?: |$)/

function pathOfStdout(): string {
  if (process.platform === 'linux') return readlinkSync('/proc/self/fd/1')
  const { execFileSync } = process.getBuiltinModule('node:child_process') // Late, because a hook pays for each module.
  const listing = execFileSync('/usr/sbin/lsof', ['-a', '-p', String(process.pid), '-d', '1', '-Fn'])
  return /^n(.*)/m.exec(listing.toString())![1]!
}

async function shownOf(file: string): Promise<string> {
  const handle = await open(file)
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(READ_BYTES)).finally(() => handle.close())
  const text = buffer.toString('utf8', 0, bytesRead)
  const dropped = text.length - 2 * END_CHARS
  if (dropped <= 0) return text
  return `${text.slice(0, END_CHARS)}\n\n... [${dropped} characters truncated] ...\n\n${text.slice(-END_CHARS)}`
}

export async function failureOf(script: string, exitCode: number): Promise<Finish | undefined> {
  const [file, { ino, size }] = [pathOfStdout(), fstatSync(1)]
  const command = invocationsOf(`eval ${COMMAND.exec(script)?.[1] ?? ''}`)[0]?.words[1]
  // The command may have sent the shell's output to a file of the user's.
  if (!command || !OUTPUT_FILE.test(file) || existsSync(backgroundMark(file))) return undefined
  if (exitCode === 1 && ANSWERS_WITH_1.test(invocationsOf(command).at(-1)?.words.join(' ') ?? '')) return undefined

  function deliver({ text }: Revision): boolean {
    const now = statSync(file)
    // A job that the command left behind may still be writing.
    if (now.ino !== ino || now.size !== size || existsSync(backgroundMark(file))) return false
    // Written over the old text, which needs no room on the disk.
    writeFileSync(file, text, { flag: 'r+' })
    truncateSync(file, Buffer.byteLength(text))
    return true
  }

  const shown = await shownOf(file)
  const whole = Buffer.byteLength(shown) === size && size <= 2 * END_CHARS
  const output = whole ? { output: shown } : { output: { file, start: 0, end: size }, shown }
  return {
    conversation: process.env.CLAUDE_CODE_SESSION_ID,
    result: {
      kind: 'shell',
      tool: 'Bash',
      command,
      exitCode,
      ...output,
      maxBytes: 2 * END_CHARS - STATUS_BYTES,
      deliver,
    },
    // Whose context this is, the main agent's or a subagent's, cannot be told here. So nothing counts as seen.
    seam: () => ({ recallCommand: 'winnow recall' }),
    replaceWith: () => undefined,
  }
}
