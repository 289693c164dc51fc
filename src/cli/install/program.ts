import spawn from 'cross-spawn'

export interface ProgramResult {
  exitCode: number | null
  /** Both streams, as they arrived. */
  output: string
}

/** Runs another program's command line. Rejects with `missing` if it is not on `PATH`. */
export function runProgram(program: string, args: string[], missing: string, cwd?: string): Promise<ProgramResult> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, stdio: ['ignore', 'pipe', 'pipe'] })
    let output = ''
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        output += text
      })
    }
    child.on('error', (error: NodeJS.ErrnoException) => reject(error.code === 'ENOENT' ? new Error(missing) : error))
    child.on('close', (exitCode) => resolve({ exitCode, output }))
  })
}
