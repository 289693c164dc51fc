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

function mayHaveWinnow(installer: SettingsInstaller | undefined): boolean {
  try {
    return installer?.isInstalled() ?? true
  } catch {
    return true // Its settings cannot be read, so there is no telling.
  }
}

/**
 * The hosts on `PATH`, but for those whose settings do not name Winnow. They are asked outside the working folder, so
 * that a repository cannot supply one.
 */
export async function installedHosts(): Promise<HostVersion[]> {
  return HOSTS.filter(({ installer }) => mayHaveWinnow(installer)).flatMap(({ name, program, tested }) => {
    const { error, stdout } = spawn.sync(program, ['--version'], { cwd: homedir(), timeout: TIMEOUT_MS })
    if ((error as NodeJS.ErrnoException | undefined)?.code === 'ENOENT') return []
    return [{ name, tested, version: /\d+\.\d+\.\d+(?:-[\w.]+)?/.exec(String(stdout))?.[0] }]
  })
}
