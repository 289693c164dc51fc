// A real filesystem that can be filled or made read-only: a tmpfs in a mount namespace that only these tests enter.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { run, runOk } from '../harness/process.js'
import { tempDir } from './files.js'

const UNSHARE = ['--map-root-user', '--mount']

/** Why this machine cannot make such a disk, or undefined if it can. */
export function noSmallDisk() {
  const { status, stderr, error } = spawnSync('unshare', [...UNSHARE, 'mount', '-t', 'tmpfs', 'none', tempDir()])
  if (status !== 0) return `needs Linux with user and mount namespaces: ${error?.message ?? stderr.toString().trim()}`
}

/** A disk of 1 MiB at `path`, until the test ends. Only programs started through `inside` see it. */
export async function smallDisk() {
  const path = tempDir()
  const holder = spawn('unshare', [...UNSHARE, 'sh', '-c', 'echo ready; read -r _'])
  onTestFinished(() => void holder.stdin.end())
  await once(holder.stdout, 'data')

  /** A launcher that runs `program` in the namespace. Entering it resets the working folder. */
  function inside(program: string) {
    const launcher = join(tempDir(), 'launch')
    const enter = `nsenter --target ${holder.pid} --user --mount --preserve-credentials`
    const script = `#!/bin/sh\nexec ${enter} sh -c 'cd "$0" && exec "$@"' "$PWD" '${program}' "$@"\n`
    writeFileSync(launcher, script, { mode: 0o755 })
    return launcher
  }

  const shell = inside('sh')
  const sh = (script: string) => runOk(shell, ['-c', script, path])
  await sh('mount -t tmpfs -o size=1m none "$0"')
  return {
    path,
    inside,
    files: async () => (await sh('cd "$0" && find . -type f')).trim().split('\n'),
    /** Takes every free block but `spareBytes`. The write ends in the error that is wanted. */
    async fill(spareBytes = 0) {
      await run(shell, ['-c', 'cat /dev/zero > "$0/filler"', path])
      await sh(`truncate --size=-${spareBytes} "$0/filler"`)
    },
    // Without --options-source, mount would repeat the table's uid= option, which the namespace refuses.
    freeze: () => sh('mount --options-source=disable -o remount,ro none "$0"'),
    repair: () => sh('mount --options-source=disable -o remount,rw none "$0" && rm -f "$0/filler"'),
  }
}
