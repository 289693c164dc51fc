// How another program starts this copy of Winnow. `winnow` may not be on its PATH, and `node` may be another version.

import { existsSync, realpathSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import { quote, quoteWords } from '../../base/quote.js'
import { winnowHome } from '../../config/home.js'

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

/** For a hook: the script that the client started. */
export const ownScript = (): string => realpathSync.native(process.argv[1]!)

/**
 * For a hook: the command that prints an original in the client's shell, up to the id. `trustPath` says that the shell
 * has the hook's `PATH`, which a login shell may reset.
 */
export function recallCommand({ trustPath = false } = {}): string {
  const program = trustPath && onPath('winnow', ownScript()) ? 'winnow' : launchCommand(ownScript())
  const hasHome = process.env.WINNOW_HOME && process.platform !== 'win32'
  return `${hasHome ? `WINNOW_HOME=${quote(winnowHome())} ` : ''}${program} recall`
}

/** The same for PowerShell, which reads neither `NAME=value` in front of a command nor a quoted first word. */
export function powerShellRecallCommand(): string {
  if (process.platform === 'win32') return recallCommand({ trustPath: true })
  // It takes typographic quotes for quotes too.
  const literal = (text: string): string => `'${text.replace(/['\u2018-\u201b]/g, '$&$&')}'`
  const home = process.env.WINNOW_HOME ? `$env:WINNOW_HOME=${literal(winnowHome())}; ` : ''
  return `${home}& ${literal(nodeProgram())} ${literal(ownScript())} recall`
}
