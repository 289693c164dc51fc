// How another program starts this copy of Winnow. `winnow` may not be on its PATH, and `node` may be another version.
import { realpathSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import { distFile } from '../../config/package.js'
import type { Runtime } from '../../tools/runtime.js'

/** fnm makes such a folder for each shell, and removes it later. */
const PASSING_FOLDER = /fnm_multishells/

function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path)
  } catch {
    return undefined // Nothing is there.
  }
}

/** The first program called `name` on `PATH`, if it is `file` or a link to it. */
function onPath(name: string, file: string): string | undefined {
  const candidates = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name))
  const first = candidates.find((path) => isAbsolute(path) && realPath(path))
  return first && realPath(first) === realPath(file) ? first : undefined
}

/** Node and the script. A link on `PATH` is preferred for Node, since it outlives an upgrade. */
export function launcher(): [node: string, script: string] {
  const link = onPath('node', process.execPath)
  return [link && !PASSING_FOLDER.test(link) ? link : process.execPath, distFile('winnow.js')]
}

function quote(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}

/** The launcher as the start of a command line. */
export function launchCommand(): string {
  const [node, script] = launcher()
  if (process.platform !== 'win32') return `${quote(node)} ${quote(script)}`
  // Git Bash, cmd and PowerShell all read this form. PowerShell takes a quoted first word for a string.
  return `node "${script.replaceAll('\\', '/')}"`
}

/** The command that prints an original in the client's shell. */
export function recallCommand({ host, home, env }: Runtime, id: string): string {
  // Codex runs a login shell, whose profile may reset PATH.
  const program = host === 'claude' && onPath('winnow', distFile('winnow.js')) ? 'winnow' : launchCommand()
  const setting = env.WINNOW_HOME && process.platform !== 'win32' ? `WINNOW_HOME=${quote(home)} ` : ''
  return `${setting}${program} recall ${id}`
}
