// What `winnow status` and `winnow doctor` say of the hosts in which Winnow is installed.
import { homedir } from 'node:os'
import spawn from 'cross-spawn'
import { describeInstall, type Install } from '../commands/status.js'
import type { Check, Finding, HostVersion } from '../commands/types.js'
import { winnowHome } from '../config/home.js'
import { lastCalled } from '../conversation/last-call.js'
import { DIRECT_SHELL_ADVICE, hasDirectShell, SCRIPT_MODE, variablesAdvice } from './install/codex.js'
import { HOSTS, stateOf } from './install/hosts.js'

const TIMEOUT_MS = 10_000

export function installs(): Install[] {
  return HOSTS.flatMap((host) => {
    const { name, title } = host
    const state = stateOf(host)
    if (state === 'absent' || state === 'unreadable') return []
    const called = lastCalled(winnowHome(), name)?.toISOString() ?? null
    return [{ host: name, title, outdated: state === 'outdated', lastCalled: called }]
  })
}

/**
 * The hosts on `PATH`, but for those whose settings do not name Winnow. They are asked outside the working folder, so
 * that a repository cannot supply one.
 */
export async function installedHosts(): Promise<HostVersion[]> {
  return HOSTS.flatMap((host) => {
    const { name, title, tested } = host
    const state = stateOf(host)
    // DSH may have Winnow in a profile elsewhere, and its version decides what works.
    if (tested.length === 0 || (state === 'absent' && name !== 'dsh')) return []
    const { error, stdout } = spawn.sync(name, ['--version'], { cwd: homedir(), timeout: TIMEOUT_MS })
    if ((error as NodeJS.ErrnoException | undefined)?.code === 'ENOENT') return []
    const version = /\d+\.\d+\.\d+(?:-[\w.]*\w)?/.exec(String(stdout))?.[0]
    return [{ name: title, tested, version, renewWith: state === 'outdated' ? `winnow install ${name}` : undefined }]
  })
}

function codexFindings(): Omit<Finding, 'name'>[] {
  const variables = variablesAdvice()
  return [
    hasDirectShell()
      ? { status: 'ok', detail: 'Codex calls the shell directly, so its output is shortened' }
      : { status: 'warn', detail: SCRIPT_MODE, fix: DIRECT_SHELL_ADVICE },
    ...(variables
      ? [{ status: 'warn' as const, detail: "Winnow's server in Codex lacks variables", fix: variables }]
      : []),
  ]
}

function findingsFor(install: Install): Omit<Finding, 'name'>[] {
  const { host, title } = install
  const detail = describeInstall(install)
  const fix = `Restart ${title}${host === 'codex' ? ', trust the hooks with /hooks' : ''} and begin a conversation.`
  return [
    install.lastCalled ? { status: 'ok', detail } : { status: 'warn', detail, fix },
    ...(host === 'codex' ? codexFindings() : []),
  ]
}

export const installsCheck: Check = {
  name: 'install',
  fix: "Check that the host's settings can be read.",
  run: async () => installs().flatMap(findingsFor),
}
