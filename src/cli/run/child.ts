import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { isatty } from 'node:tty'
import spawn from 'cross-spawn'
import type { Capture } from './capture.js'

const FORWARDED: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2']
/** A terminal sends these to the program itself, and many programs take a second one as "quit now". */
const FROM_KEYBOARD: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT']
/** How long output is awaited from processes that outlive the program. */
const LINGER_MS = 2000

export interface Ending {
  exitCode: number | null
  signal: NodeJS.Signals | null
}

function forwardSignals(child: ChildProcess): () => void {
  const atTerminal = isatty(0) || isatty(2)
  const forward = (signal: NodeJS.Signals): void => {
    if (!(atTerminal && FROM_KEYBOARD.includes(signal))) child.kill(signal)
  }
  for (const signal of FORWARDED) process.on(signal, forward)
  return () => {
    for (const signal of FORWARDED) process.off(signal, forward)
  }
}

/** Runs a program with this process's stdin and signals. Without `capture` it has stdout and stderr too. */
export async function runChild(program: string, args: string[], capture?: Capture): Promise<Ending> {
  const child = spawn(program, args, { stdio: capture ? ['inherit', 'pipe', 'pipe'] : 'inherit' })
  const stopForwarding = forwardSignals(child)
  const closed = new Promise<boolean>((resolve) => child.on('close', () => resolve(true)))
  try {
    if (child.stdout) capture?.add(child.stdout, process.stdout)
    if (child.stderr) capture?.add(child.stderr, process.stderr)
    const [exitCode, signal] = await once(child, 'exit')
    if (capture?.overflowed) await closed
    else if (!(await Promise.race([closed, sleep(signal ? LINGER_MS / 10 : LINGER_MS, false, { ref: false })]))) {
      for (const stream of [child.stdout, child.stderr]) stream?.destroy()
      if (!signal) console.error(`winnow run: ${program} left a process running, whose later output is not shown.`)
    }
    return { exitCode, signal }
  } finally {
    stopForwarding()
  }
}
