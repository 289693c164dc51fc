/** Talks to the user's own `rtk`. If it is missing, slow or makes no sense, each function answers with nothing. */
import { execFile } from 'node:child_process'
import { homedir } from 'node:os'

const TIMEOUT_MS = 2000
/** rtk takes events of up to 64 MiB, and JSON escapes add to the output's size. */
const MAX_OUTPUT_BYTES = 16 * 2 ** 20
const MAX_PROPOSAL_BYTES = 64 * 1024
/** 0 and 3 both come with a proposal. They differ in what Claude Code's rules say, which is nothing to us. */
const PROPOSAL_CODES = [0, 3]

interface Answer {
  /** A number, or the reason why there is none, such as `ENOENT`. */
  code: unknown
  stdout: string
}

function callRtk(args: string[], env: NodeJS.ProcessEnv, maxBuffer: number, input = ''): Promise<Answer> {
  // Not in the workspace, where a relative PATH entry or rtk's project settings would be the repository's to choose.
  const options = {
    env,
    cwd: homedir(),
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
    maxBuffer,
    windowsHide: true,
  } as const
  return new Promise<Answer>((resolve) => {
    const child = execFile('rtk', args, options, (error, stdout) => resolve({ code: error ? error.code : 0, stdout }))
    child.stdin?.on('error', () => {}).end(input) // It may exit without reading.
  }).catch((error) => ({ code: error.code, stdout: '' }))
}

/** The form in which rtk would run `command`. Not to be trusted before the guard has passed it. */
export async function rtkProposal(command: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const args = ['rewrite', ...(command.startsWith('-') ? ['--'] : []), command]
  const { code, stdout } = await callRtk(args, env, MAX_PROPOSAL_BYTES)
  return (PROPOSAL_CODES.includes(code as number) && stdout.trim()) || undefined
}

function compressedText(reply: string): string | undefined {
  try {
    const { updatedToolOutput, additionalContext } = JSON.parse(reply).hookSpecificOutput
    const parts = [updatedToolOutput.stdout, updatedToolOutput.stderr ?? '', additionalContext ?? '']
    if (parts.some((part) => typeof part !== 'string') || parts[0].trim() === '') return undefined
    return parts
      .map((part) => part.trimEnd())
      .filter(Boolean)
      .join('\n')
  } catch {
    return undefined // No reply means "unchanged", and one that cannot be read is no better.
  }
}

/**
 * `output` as rtk's hook for Claude Code compresses it, from rtk 1 on. 0.43 takes every event for a call that has yet
 * to run. Its `rtk pipe` is no substitute: it takes a log with times for grep's output, and drops the other lines.
 */
export async function rtkCompress(
  command: string,
  output: Buffer,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  if (output.length > MAX_OUTPUT_BYTES) return undefined
  const event = JSON.stringify({
    hook_event_name: 'PostToolUse',
    tool_name: 'Bash',
    tool_input: { command },
    tool_response: { stdout: output.toString(), stderr: '', interrupted: false },
  })
  const { code, stdout } = await callRtk(['hook', 'claude'], env, MAX_OUTPUT_BYTES, event)
  return code === 0 ? compressedText(stdout) : undefined
}

/** Whether an `rtk` on `PATH` answers in time. */
export async function rtkAnswers(env: NodeJS.ProcessEnv): Promise<boolean> {
  return typeof (await callRtk(['rewrite', 'git status'], env, MAX_PROPOSAL_BYTES)).code === 'number'
}
