import { homedir } from 'node:os'
import spawn from 'cross-spawn'
import type { HostVersion } from '../commands/types.js'
import { TESTED_VERSIONS } from '../hosts/dsh/compat.js'

const TIMEOUT_MS = 10_000

const HOSTS = [{ name: 'DSH', program: 'dsh', tested: TESTED_VERSIONS }]

/** The hosts on `PATH`. They are asked outside the working folder, so that a repository cannot supply one. */
export async function installedHosts(): Promise<HostVersion[]> {
  return HOSTS.flatMap(({ name, program, tested }) => {
    const { error, stdout } = spawn.sync(program, ['--version'], { cwd: homedir(), timeout: TIMEOUT_MS })
    if ((error as NodeJS.ErrnoException | undefined)?.code === 'ENOENT') return []
    return [{ name, tested, version: /\d+\.\d+\.\d+(?:-[\w.]+)?/.exec(String(stdout))?.[0] }]
  })
}
