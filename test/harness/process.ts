import spawn from 'cross-spawn'

export interface RunOptions {
  cwd?: string
  env?: NodeJS.ProcessEnv
  /** With null, stdin is not a pipe. */
  input?: string | Uint8Array | null
  timeoutMs?: number
}

export interface RunResult {
  exitCode: number | null
  signal: NodeJS.Signals | null
  stdout: string
  stderr: string
  stdoutBytes: Buffer
}

/** Runs a program to its end, whatever its exit code. */
export function run(program: string, args: string[], options: RunOptions = {}): Promise<RunResult> {
  const { cwd, env, input, timeoutMs = 600_000 } = options
  return new Promise((resolve, reject) => {
    const stdin = input === null ? 'ignore' : 'pipe'
    const child = spawn(program, args, {
      cwd,
      env,
      stdio: [stdin, 'pipe', 'pipe'],
      timeout: timeoutMs,
      killSignal: 'SIGKILL',
    })
    const out: Buffer[] = []
    const err: Buffer[] = []
    child.stdout!.on('data', (chunk) => out.push(chunk))
    child.stderr!.on('data', (chunk) => err.push(chunk))
    child.stdin?.on('error', () => {}).end(input) // A program may exit without reading its input.
    child.on('error', reject).on('close', (exitCode, signal) => {
      const stdoutBytes = Buffer.concat(out)
      resolve({ exitCode, signal, stdout: stdoutBytes.toString(), stderr: Buffer.concat(err).toString(), stdoutBytes })
    })
  })
}

/** Runs a program that must succeed, and returns its stdout. */
export async function runOk(program: string, args: string[], options: RunOptions = {}): Promise<string> {
  const { exitCode, signal, stdout, stderr } = await run(program, args, options)
  if (exitCode !== 0)
    throw new Error(`${program} ${args.join(' ')} ended with ${signal ?? exitCode}:\n${stdout}${stderr}`)
  return stdout
}
