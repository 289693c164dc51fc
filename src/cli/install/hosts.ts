import { parseFlags, UsageError } from '../command.js'
import { dsh } from './dsh.js'
import { claude, codex } from './hooks.js'
import type { Installer } from './installer.js'
import { gemini, opencode } from './mcp-entry.js'
import { pi } from './pi.js'

const INSTALLERS: Record<string, Installer> = { dsh, pi, claude, codex, opencode, gemini }

export const HOST_NAMES = Object.keys(INSTALLERS).join(', ')

/** The shared body of `winnow install` and `winnow uninstall`. */
export async function changeHost(action: keyof Installer, args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, {
    'dry-run': { type: 'boolean', default: false },
    profile: { type: 'string', multiple: true, default: [] },
    from: { type: 'string' },
  })
  const [host = ''] = positionals
  if (positionals.length !== 1 || !Object.hasOwn(INSTALLERS, host)) {
    throw new UsageError(
      `${host ? `"${positionals.join(' ')}" is not a host` : 'name a host'}. The hosts are: ${HOST_NAMES}.`,
    )
  }
  const options = { dryRun: values['dry-run'], profiles: values.profile, from: values.from, report: console.log }
  await INSTALLERS[host]![action](options)
  return 0
}
