// DSH keeps plugins for each profile and installs them with pnpm. It gets a tarball, because a folder would be linked,
// and a linked plugin cannot see the host's packages. The tarball stays in Winnow's home: the profile refers to it.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { winnowHome } from '../../config/home.js'
import { hostFolder } from './folders.js'
import type { Installer, InstallOptions } from './installer.js'
import { packSelf } from './pack.js'
import { runProgram } from './program.js'

const PACKAGE = 'agent-winnow'
const USUAL_PROFILES = ['web', 'headless']

const profilesFolder = (): string => join(hostFolder('DSH_HOME', '.dsh'), 'profiles')

function hasWinnow(profile: string): boolean {
  const manifest = join(profilesFolder(), profile, 'package.json')
  return existsSync(manifest) && readFileSync(manifest, 'utf8').includes(`"${PACKAGE}"`)
}

export function profilesWithWinnow(): string[] {
  return existsSync(profilesFolder()) ? readdirSync(profilesFolder()).filter(hasWinnow) : []
}

async function plugin(profile: string, action: string[], { dryRun, report }: InstallOptions): Promise<void> {
  const args = ['plugin', '--profile', profile, ...action]
  report(`${dryRun ? 'Would run' : 'Running'}: dsh ${args.join(' ')}`)
  if (dryRun) return
  const missing = 'dsh is not on PATH. Add it, or run the command above in the way that you usually start DSH.'
  const { exitCode, output } = await runProgram('dsh', args, missing)
  if (exitCode !== 0) throw new Error(`DSH could not change the profile "${profile}":\n${output.trim()}`)
}

async function tarballFor({ from, dryRun }: InstallOptions): Promise<string> {
  const packages = join(winnowHome(), 'packages')
  if (from === undefined) return dryRun ? join(packages, `${PACKAGE}-HASH.tgz`) : packSelf(packages)
  if (!/\.(tgz|tar\.gz)$/.test(from) || !existsSync(from))
    throw new Error(`${from} is not a tarball. Make one with "npm pack".`)
  return resolve(from)
}

export const dsh: Installer = {
  async install(options) {
    const tarball = await tarballFor(options)
    const profiles =
      options.profiles.length > 0 ? options.profiles : [...new Set([...USUAL_PROFILES, ...profilesWithWinnow()])]
    for (const profile of profiles) await plugin(profile, ['add', tarball], options)
    if (!options.dryRun) options.report('Installed. Restart DSH, then type /winnow status in a new conversation.')
  },

  async uninstall(options) {
    const profiles = options.profiles.length > 0 ? options.profiles.filter(hasWinnow) : profilesWithWinnow()
    for (const profile of profiles) await plugin(profile, ['remove', PACKAGE], options)
    if (profiles.length === 0) options.report(`Nothing to do: Winnow is not installed there (${profilesFolder()}).`)
    else if (!options.dryRun) options.report('Removed. Conversations made with Winnow still resume.')
  },
}
