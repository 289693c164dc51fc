// The shared body of `winnow install` and `winnow uninstall`.
import { parseFlags, UsageError } from '../command.js'
import { installFound } from './found.js'
import { HOST_NAMES, HOSTS } from './hosts.js'
import type { Installer } from './installer.js'

export async function changeHost(action: keyof Installer, args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, {
    'dry-run': { type: 'boolean', default: false },
    'direct-shell': { type: 'boolean', default: false },
    yes: { type: 'boolean', short: 'y', default: false },
    profile: { type: 'string', multiple: true, default: [] },
    from: { type: 'string' },
  })
  const { 'dry-run': dryRun, 'direct-shell': directShell, profile: profiles, from } = values
  const options = { dryRun, directShell, profiles, from, report: console.log }
  const name = positionals.join(' ')
  if (action === 'install' && positionals.length === 0) return installFound(options, values.yes)
  const host = HOSTS.find((known) => known.name === name)
  if (!host) throw new UsageError(`${name ? `"${name}" is not a host` : 'name a host'}. The hosts are: ${HOST_NAMES}.`)
  if (name !== 'dsh' && (profiles.length > 0 || from !== undefined)) {
    throw new UsageError('--profile and --from are for DSH only.')
  }
  if (name !== 'codex' && directShell) throw new UsageError('--direct-shell is for Codex only.')
  await host.installer[action](options)
  return 0
}
