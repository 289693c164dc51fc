// Each adapter takes the caller's sandbox object by its shape, so that no SDK is a dependency.
import { quote } from '../../../base/quote.js'
import type { Shell } from '../shell.js'

/** `Sandbox` of `@daytona/sdk`. */
export interface DaytonaSandbox {
  process: {
    executeCommand(
      command: string,
      cwd?: string,
      env?: Record<string, string>,
      timeoutSeconds?: number,
    ): Promise<{ exitCode: number; result: string }>
  }
  fs: { uploadFile(file: Buffer, path: string): Promise<unknown> }
}

export function daytonaShell(sandbox: DaytonaSandbox): Shell {
  return {
    async exec(command, { timeoutMs }) {
      // Daytona prefers zsh, which reads a script differently. It takes no abort signal.
      const seconds = Math.ceil(timeoutMs / 1000)
      const done = await sandbox.process.executeCommand(`sh -c ${quote(command)}`, undefined, undefined, seconds)
      return { exitCode: done.exitCode, output: done.result }
    },
    async upload(path, bytes) {
      await sandbox.fs.uploadFile(Buffer.from(bytes), path)
    },
  }
}

/** `Sandbox` of `@vercel/sandbox`. */
export interface VercelSandbox {
  runCommand(params: {
    cmd: string
    args: string[]
    timeoutMs: number
    signal: AbortSignal
  }): Promise<{ exitCode: number | null; stdout(): Promise<string>; stderr(): Promise<string> }>
  writeFiles(files: { path: string; content: Buffer }[]): Promise<unknown>
}

export function vercelShell(sandbox: VercelSandbox): Shell {
  return {
    async exec(command, { timeoutMs, signal }) {
      const done = await sandbox.runCommand({ cmd: 'sh', args: ['-c', command], timeoutMs, signal })
      return { exitCode: done.exitCode, output: (await done.stdout()) + (await done.stderr()) }
    },
    async upload(path, bytes) {
      await sandbox.writeFiles([{ path, content: Buffer.from(bytes) }])
    },
  }
}

interface E2bResult {
  exitCode: number
  stdout: string
  stderr: string
}

/** `Sandbox` of `e2b`. */
export interface E2bSandbox {
  commands: { run(command: string, options: { timeoutMs: number; signal: AbortSignal }): Promise<E2bResult> }
  files: { write(path: string, data: ArrayBuffer, options?: { requestTimeoutMs?: number }): Promise<unknown> }
}

export function e2bShell(sandbox: E2bSandbox): Shell {
  return {
    async exec(command, { timeoutMs, signal }) {
      // E2B runs a login bash, whose profile may define aliases and options. It throws for an exit code other than 0.
      const done = await sandbox.commands.run(`sh -c ${quote(command)}`, { timeoutMs, signal }).catch((error) => {
        if (typeof error?.exitCode !== 'number') throw error
        return error as E2bResult
      })
      return { exitCode: done.exitCode, output: done.stdout + done.stderr }
    },
    async upload(path, bytes, options) {
      // By default E2B gives up after a minute, which is too short for ripgrep over a slow link.
      await sandbox.files.write(path, new Uint8Array(bytes).buffer, { requestTimeoutMs: options?.timeoutMs })
    },
  }
}
