// A "sandbox" on this machine: a home folder of its own, and a PATH that holds only the programs that it is given.
import { existsSync, mkdirSync, symlinkSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { run } from '../../harness/process.js'
import { tempDir, writeTree } from '../files.js'

const UTILITIES = 'sh awk cat chmod fold mkdir mv readlink rm sha256sum sleep timeout uname'.split(' ')

export function which(program: string) {
  const folders = [...process.env.PATH!.split(delimiter), '/usr/sbin']
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path))
}

/** Whether to skip tests that need `program`. CI never skips. */
export function lacks(program: string, found = which(program)) {
  if (!found && !process.env.CI) console.warn(`Skipping the tests that need ${program}, which is not installed.`)
  return !found && !process.env.CI
}

/** `programs` maps a name to its path, or to undefined to leave that program out. There is no `rg` by default. */
export function sandboxEnv(programs: Record<string, string | undefined> = {}) {
  const HOME = tempDir()
  const PATH = join(HOME, 'path')
  mkdirSync(PATH)
  const all = { ...Object.fromEntries(UTILITIES.map((name) => [name, which(name)])), ...programs }
  for (const [name, path] of Object.entries(all)) if (path) symlinkSync(path, join(PATH, name))
  return { HOME, PATH }
}

export function busyboxPrograms() {
  return Object.fromEntries(UTILITIES.map((name) => [name, which('busybox')]))
}

/** A `Shell` that keeps a record of its use. `mangle` is what the channel does to the output. */
export function plainShell(env, mangle = (output: string) => output) {
  const shell = {
    commands: [] as string[],
    outputs: [] as string[],
    uploads: [] as string[],
    async exec(command) {
      shell.commands.push(command)
      const { stdout, stderr } = await run(join(env.PATH, 'sh'), ['-c', command], { env, cwd: env.HOME })
      shell.outputs.push(stdout + stderr)
      return { exitCode: 0, output: mangle(stdout + stderr) }
    },
    async upload(path, bytes) {
      shell.uploads.push(path)
      await writeFile(path, bytes)
    },
  }
  return shell
}

export const PLATFORM = `${process.platform}-${process.arch}`

/** Puts the pinned ripgrep in the host's cache, so that provisioning needs no registry. */
export function cacheRipgrep() {
  const cached = join(process.env.WINNOW_HOME!, 'ripgrep', `rg-1.18.0-${PLATFORM}`)
  writeTree(process.env.WINNOW_HOME!, { 'ripgrep/.keep': '' })
  if (!existsSync(cached)) symlinkSync(rgPath, cached)
}
