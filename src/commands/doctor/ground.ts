// Tests of what every feature stands on: the host, the settings and Winnow's own folder.

import { randomBytes, randomUUID } from 'node:crypto'
import { appendFile, mkdir, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { counted } from '../../base/text.js'
import { loadSettings } from '../../config/load.js'
import { ledgerFile, ledgerFolder } from '../../store/ledger/record.js'
import { summarize } from '../../store/ledger/summarize.js'
import { ignoreMissing, openRecallStore, recallFolders } from '../../store/recall.js'
import type { Check, Finding, HostVersion } from '../types.js'
import { expectThat } from './check.js'

const WRITABLE = 'Make that folder writable and free some space, or set WINNOW_HOME to another folder.'
/** As large as a long log, and random, so that a disk that is nearly full fails even if it compresses. */
const PROBE_BYTES = 512 * 1024

const node: Check = {
  name: 'node',
  fix: 'Use Node 20.19 or later.',
  async run() {
    const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
    expectThat(major > 20 || (major === 20 && minor >= 19), `Node ${process.versions.node} is too old`)
    return `Node ${process.versions.node} on ${process.platform} ${process.arch}`
  },
}

function describeVersion({ name, version, tested }: HostVersion): Omit<Finding, 'name'> {
  if (version && tested.includes(version)) return { status: 'ok', detail: `${name} ${version}, a tested version` }
  return {
    status: 'warn',
    detail: `${name} ${version ?? 'of an unknown version'}, which is not a tested version (tested: ${tested.join(', ')})`,
    fix: 'A feature that cannot work there switches itself off and says so. If one misbehaves, switch it off.',
  }
}

function describeHost(host: HostVersion): Omit<Finding, 'name'>[] {
  if (!host.renewWith) return [describeVersion(host)]
  const detail = `${host.name}'s settings name another Node or copy of Winnow, or lack one of its entries`
  return [describeVersion(host), { status: 'warn', detail, fix: `Unless you meant that, run "${host.renewWith}".` }]
}

const host: Check = {
  name: 'host',
  fix: 'Check that the host starts.',
  async run({ hosts }) {
    const found = (await hosts?.()) ?? []
    if (found.length > 0) return found.flatMap(describeHost)
    return 'none on PATH has Winnow; "winnow install HOST" adds it, and "/winnow doctor" tests a host from inside'
  },
}

const settings: Check = {
  name: 'settings',
  fix: 'Correct or remove it. All other settings apply meanwhile.',
  async run({ runtime }) {
    const { problems } = loadSettings(runtime)
    return problems.length === 0 ? 'valid' : problems.map((detail) => ({ status: 'fail', detail, fix: settings.fix }))
  },
}

const store: Check = {
  name: 'store',
  fix: `${WRITABLE} Until then, nothing is condensed.`,
  async run({ runtime: { home } }) {
    const [recall, original] = [openRecallStore(home), randomBytes(PROBE_BYTES)]
    const { originals } = recallFolders(home)
    const id = await recall.put(original)
    const read = await recall.get(id).finally(() => rm(join(originals, id), { force: true }))
    expectThat(read.equals(original), 'an original came back changed')
    const isShared = process.platform !== 'win32' && ((await stat(originals)).mode & 0o077) !== 0
    if (!isShared) return `stored and recalled an original in ${home}`
    return [{ status: 'warn', detail: `other users can list ${originals}`, fix: `Run: chmod -R go-rwx "${home}"` }]
  },
}

const ledger: Check = {
  name: 'ledger',
  fix: `${WRITABLE} Until then, savings are not recorded.`,
  async run({ runtime: { home }, prefix }) {
    const probe = join(ledgerFolder(home), `${randomUUID()}.probe`)
    await mkdir(ledgerFolder(home), { recursive: true, mode: 0o700 })
    await writeFile(probe, 'probe').finally(() => rm(probe, { force: true }))
    const today = ledgerFile(home, new Date())
    if (await stat(today).catch(ignoreMissing)) await appendFile(today, '')
    const { calls, skippedLines } = await summarize(home)
    if (skippedLines === 0) return `writable, with ${counted(calls, 'call')} on record`
    const fix = `Nothing is needed: "${prefix} stats" leaves them out. "winnow purge --ledger" starts afresh.`
    return [{ status: 'warn', detail: `${counted(skippedLines, 'line')} cannot be read`, fix }]
  },
}

export const GROUND_CHECKS = [node, host, settings, store, ledger]
