export interface ExecOptions {
  timeoutMs: number
  signal: AbortSignal
}

/** The least that a sandbox must offer. Winnow relies neither on `exitCode` nor on the options being honoured. */
export interface Shell {
  /** Runs one `sh -c` string. `output` is stdout and stderr, merged in any order. */
  exec(command: string, options: ExecOptions): Promise<{ exitCode: number | null; output: string }>
  /** Writes a file at an absolute path whose folder exists. */
  upload(path: string, bytes: Uint8Array, options?: ExecOptions): Promise<void>
}
