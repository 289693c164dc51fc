// How another program starts this copy of Winnow. `winnow` may not be on its PATH, and `node` may be another version.

import { existsSync, realpathSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import { quoteWords } from '../../base/quote.js'
import type { Runtime } from '../../conversation/runtime.js'

/** fnm makes such a folder for each shell, and removes it later. */
const PASSING_FOLDER = /fnm_multishells/

function realPath(path: string): string | undefined {
  try {
    return existsSync(path) ? realpathSync.native(path) : undefined
  } catch {
    return undefined // It cannot be followed, so it cannot be run.
  }
}

/** The first program called `name` on `PATH`, if it is `file` or a link to it. */
function onPath(name: string, file: string): string | undefined {
  const candidates = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name))
  const first = candidates.find((path) => isAbsolute(path) && realPath(path))
  return first && realPath(first) === realPath(file) ? first : undefined
}

/** The Node that is running. A link on `PATH` is preferred, since it outlives an upgrade. */
export function nodeProgram(): string {
  const link = onPath('node', process.execPath)
  return link && !PASSING_FOLDER.test(link) ? link : process.execPath
}

/** The start of a command line that runs `script`. */
export function launchCommand(script: string): string {
  if (process.platform !== 'win32') return quoteWords([nodeProgram(), script])
  // Git Bash, cmd and PowerShell all read this form. PowerShell takes a quoted first word for a string.
  return `node "${script.replaceAll('\\', '/')}"`
}

/** For a hook: the command that prints an original in the client's shell, up to the id. */
export function recallCommand({ host, home, env }: Runtime): string {
  const script = realpathSync.native(process.argv[1]!)
  // Codex runs a login shell, whose profile may reset PATH.
  const program = host === 'claude' && onPath('winnow', script) ? 'winnow' : launchCommand(script)
  const setting = env.WINNOW_HOME && process.platform !== 'win32' ? `WINNOW_HOME=${quoteWords([home])} ` : ''
  return `${setting}${program} recall`
}
