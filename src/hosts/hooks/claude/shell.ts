// Winnow's line in the script with which Claude Code starts each command's shell. It does two things.
//
// No hook can change the result of a failed command. But Claude Code sends the output to a file, and reads that once
// the shell has ended, so an EXIT trap can shorten it in place (`failure.ts`). Nothing comes between the shell and the
// command, so its folder, signals and jobs are as they were, as is a CLAUDE_CODE_SHELL_PREFIX of the user's. If Winnow
// has gone, the trap fails in silence.
//
// It also makes `winnow recall` run this copy with this home, so that one short allow rule fits every install.
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import { quote } from '../../../base/quote.js'
import { winnowHome } from '../../../config/home.js'
import { launchCommand, ownScript, recallCommand } from '../launcher.js'

const HANDLER = '__winnow_ended'

function shellLine(): string {
  const { WINNOW_DISABLE: off } = process.env
  // The command may have changed any variable by then.
  const settings = `NODE_OPTIONS= WINNOW_HOME=${quote(winnowHome())}${off ? ` WINNOW_DISABLE=${quote(off)}` : ''}`
  const winnow = `${settings} ${launchCommand(ownScript())}`
  const script = '"${BASH_EXECUTION_STRING:-$ZSH_EXECUTION_STRING}"'
  return [
    `function winnow { if [ "\${1-}" = recall ]; then ${winnow} "$@"; else command winnow "$@"; fi; }`,
    `function ${HANDLER} { [ $1 != 0 ] && [ -s /dev/fd/1 ] && printf %s ${script} | ${winnow} hook claude --failed $1; }`,
    `trap '{ ${HANDLER} $? || :; } 2>/dev/null' EXIT\n`,
  ].join('; ')
}

/** Claude Code names the file for a SessionStart hook only. Git Bash cannot tell which file its output goes to. */
export function setUpShell(): void {
  const file = process.env.CLAUDE_ENV_FILE
  if (!file || process.platform === 'win32') return
  const line = shellLine()
  const present = existsSync(file) ? readFileSync(file, 'utf8') : ''
  if (!present.endsWith(line)) appendFileSync(file, /[^\n]$/.test(present) ? `\n${line}` : line)
}

function isSetUp(session: string): boolean {
  try {
    const folder = join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'session-env', session)
    return readdirSync(folder).some((name) => readFileSync(join(folder, name), 'utf8').includes(HANDLER))
  } catch {
    return false // The session began before the install.
  }
}

/** The recall command for the Bash tool of this session. */
export function recallCommandIn(session: string | undefined): string {
  return session && isSetUp(session) ? 'winnow recall' : recallCommand({ trustPath: true })
}

/** The file that marks an output file as a background job's. The model reads that by line, so it must not change. */
export const backgroundMark = (output: string): string => `${output}.winnow-background`

export function markBackground(output: string): void {
  if (basename(output).endsWith('.output')) writeFileSync(backgroundMark(output), '')
}
