import { homedir } from 'node:os'
import spawn from 'cross-spawn'
import type { HostVersion } from '../commands/types.js'
import { TESTED_VERSIONS } from '../hosts/dsh/compat.js'
import { TESTED } from '../hosts/tested.js'
import { claude, codex } from './install/hooks.js'
import { gemini, opencode } from './install/mcp-entry.js'
import { pi } from './install/pi.js'
import type { SettingsInstaller } from './install/settings-file.js'

const TIMEOUT_MS = 10_000

const HOSTS = [
  { name: 'DSH', program: 'dsh', tested: TESTED_VERSIONS },
  { name: 'Pi', program: 'pi', tested: TESTED.pi, installer: pi },
  { name: 'Claude Code', program: 'claude', tested: TESTED.claude, installer: claude },
  { name: 'Codex', program: 'codex', tested: TESTED.codex, installer: codex },
  { name: 'OpenCode', program: 'opencode', tested: TESTED.opencode, installer: opencode },
  { name: 'Gemini CLI', program: 'gemini', tested: TESTED.gemini, installer: gemini },
]

function stateOf(installer: SettingsInstaller | undefined): ReturnType<SettingsInstaller['state']> | undefined {
  try {
    return installer?.state()
  } catch {
    return undefined // Its settings cannot be read, so there is no telling.
  }
}

/**
 * The hosts on `PATH`, but for those whose settings do not name Winnow. They are asked outside the working folder, so
 * that a repository cannot supply one.
 */
export async function installedHosts(): Promise<HostVersion[]> {
  return HOSTS.flatMap(({ name, program, tested, installer }) => {
    const state = stateOf(installer)
    if (state === 'absent') return []
    const { error, stdout } = spawn.sync(program, ['--version'], { cwd: homedir(), timeout: TIMEOUT_MS })
    if ((error as NodeJS.ErrnoException | undefined)?.code === 'ENOENT') return []
    const version = /\d+\.\d+\.\d+(?:-[\w.]+)?/.exec(String(stdout))?.[0]
    return [{ name, tested, version, renewWith: state === 'outdated' ? `winnow install ${program}` : undefined }]
  })
}
