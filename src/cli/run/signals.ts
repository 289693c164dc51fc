// Makes a signal to Winnow act on the program as if it had been sent to the program.
import { type ChildProcess, spawn } from 'node:child_process'

const FORWARDED: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2', 'SIGALRM']
/** Ends when it reads a line. If its input ends first, Winnow was killed, and it kills the program too. */
const SENTRY = 'ulimit -c 0; read -r _ || kill -KILL "$0"'

/**
 * Starts a shell in Winnow's process group. It passes on SIGKILL, which Winnow cannot, and it shows whether a signal
 * went to the whole group, as Ctrl-C does. The result dismisses it, and says whether a signal had ended it already.
 */
function postSentry(pid: number): () => Promise<boolean> {
  // Windows has no groups, sends Ctrl-C to every process of the console, and ends children with their parent.
  if (process.platform === 'win32') return async () => true
  const sentry = spawn('/bin/sh', ['-c', SENTRY, String(pid)], { stdio: ['pipe', 'ignore', 'ignore'], env: {} })
  sentry.stdin?.on('error', () => {}) // It has ended, and `signalled` says how.
  const signalled = new Promise<boolean>((resolve) => {
    sentry.on('error', () => resolve(false)).on('exit', (_code, signal) => resolve(signal !== null))
  })
  return () => {
    sentry.stdin?.end('\n')
    return signalled
  }
}

/** Signals the group that the program has made for itself, as `timeout` does, if there is one. */
function signalOwnGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    if (process.platform !== 'win32') process.kill(-pid, signal)
  } catch {
    // It is in Winnow's group, and has had the signal.
  }
}

export interface Forwarding {
  child: ChildProcess
  /** Call it once the program has ended. Resolves with whether any signal came. */
  stop(): Promise<boolean>
}

/** Calls `start`, and sees that its program gets each signal once: many take a second one as "quit now". */
export function withSignals(start: () => ChildProcess): Forwarding {
  let dismiss: (() => Promise<boolean>) | undefined
  let signalled = false
  const forward = async (signal: NodeJS.Signals): Promise<void> => {
    signalled = true
    if (!dismiss) return
    const asked = dismiss()
    dismiss = postSentry(child.pid!)
    if (await asked) signalOwnGroup(child.pid!, signal)
    else child.kill(signal)
  }
  // Before the start, so that no signal finds the program running and Winnow unprepared.
  for (const signal of FORWARDED) process.on(signal, forward)
  const child = start()
  if (child.pid !== undefined) dismiss = postSentry(child.pid)
  return {
    child,
    async stop() {
      const last = dismiss
      dismiss = undefined
      const byGroup = (await last?.()) && process.platform !== 'win32'
      for (const signal of FORWARDED) process.off(signal, forward)
      return signalled || !!byGroup
    },
  }
}

/** Ends this process by `signal`, so that its parent sees what it would have seen of the program. */
export function raise(signal: NodeJS.Signals): void {
  try {
    // No core file can be written here. One in the working folder would replace the program's own.
    if (process.platform === 'linux') process.chdir('/proc')
    // Node ignores SIGPIPE and debugs on SIGUSR1. Removing a signal's last listener restores the system's action.
    process.on(signal, () => {}).removeAllListeners(signal)
  } catch {
    // There is no /proc, or the signal is SIGKILL, which takes no listener.
  }
  process.kill(process.pid, signal)
}
