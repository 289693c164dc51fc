// `winnow install` with no host: finds the agents on this machine, shows what each would get, and asks.
import { existsSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import { createInterface } from 'node:readline'
import { table } from '../../base/columns.js'
import { errorMessage } from '../../base/text.js'
import { HOST_NAMES, HOSTS, type Host, stateOf } from './hosts.js'
import type { InstallOptions } from './installer.js'

const STATES = { absent: 'not installed', current: 'installed', outdated: 'needs an update', unreadable: 'unknown' }

/** Nothing is started to find out. An editor's extension has a settings folder, and no program on `PATH`. */
function isOnMachine({ name, folder }: Host): boolean {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute)
  const programs = folders.flatMap((path) => ['', '.exe', '.cmd'].map((ending) => join(path, name + ending)))
  return [folder(), ...programs].some(existsSync)
}

/** The hosts that the user says yes to. The end of the input is a no to the rest. */
async function chosenFrom(hosts: Host[]): Promise<Host[]> {
  const input = createInterface({ input: process.stdin, terminal: false })
  const answers = input[Symbol.asyncIterator]()
  const chosen: Host[] = []
  for (const host of hosts) {
    process.stdout.write(`${stateOf(host) === 'outdated' ? 'Update' : 'Install'} Winnow in ${host.title}? [y/N] `)
    const { done, value } = await answers.next()
    if (done || !process.stdin.isTTY) process.stdout.write('\n')
    if (done) break
    if (/^y(es)?$/i.test(value.trim())) chosen.push(host)
  }
  input.close()
  return chosen
}

/** Resolves with the exit code. A host that fails does not stop the others. */
export async function installFound(options: InstallOptions, yes: boolean): Promise<number> {
  const { report, dryRun, directShell } = options
  const found = HOSTS.filter(isOnMachine)
  if (found.length === 0) {
    throw new Error(`no agent was found on PATH or in your home folder. Name one of: ${HOST_NAMES}.`)
  }
  const rows = found.map((host) => [host.name, host.title, STATES[stateOf(host)], host.gets])
  report(`${table([['HOST', 'Agent', 'Winnow', 'What it gets'], ...rows], 4).join('\n')}\n`)
  const due = found.filter((host) => stateOf(host) !== 'current' || (directShell && host.name === 'codex'))
  const chosen = yes || dryRun ? due : await chosenFrom(due)
  if (due.length === 0) report('Nothing to do: Winnow is in all of them.')
  else if (chosen.length === 0) report('Nothing was changed. Run "winnow install HOST" for one, or add --yes for all.')
  let exitCode = 0
  for (const { title, installer } of chosen) {
    report(`\n${title}`)
    await installer.install(options).catch((error) => {
      console.error(`winnow install: ${errorMessage(error)}`)
      exitCode = 2
    })
  }
  return exitCode
}
