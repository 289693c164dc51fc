import { paragraphs, table } from '../base/columns.js'
import { FEATURES } from '../base/features.js'
import { winnowVersion } from '../base/package.js'
import { counted, megabytes } from '../base/text.js'
import { configPath } from '../config/file.js'
import { type LoadedSettings, loadSettings } from '../config/load.js'
import type { WorkspaceStatus } from '../search/index.js'
import { summarize } from '../store/ledger/summarize.js'
import { savingsLine } from '../tokens/format.js'
import { faultsSoFar } from './faults.js'
import { startOfDay } from './period.js'
import type { CommandContext, Report } from './types.js'

const ENGINES = { local: 'in process, on worker threads', virtual: 'a virtual filesystem', remote: 'a remote shell' }
const FRESHNESS = { watch: 'kept fresh by a watcher', sweep: 'checked with stat on each query', scan: 'not in use' }

function describeIndex({ search }: CommandContext, { settings }: LoadedSettings, status?: WorkspaceStatus): string {
  if (!settings.features.search) return 'not in use'
  if (!settings.search.index) return 'off (search.index), so every query scans'
  if (!search) return 'none: a command scans, and only a running host keeps an index'
  if (!status || status.index === 'idle') return 'not built yet; it starts with the first search'
  if (status.index === 'off') return `off, so every query scans${status.reason ? ` (${status.reason})` : ''}`
  if (status.index === 'building') return 'being built; queries scan until then'
  const memory = megabytes(status.indexBytes + status.cacheBytes)
  return `ready: ${counted(status.files, 'file')}, ${memory} of memory, ${FRESHNESS[status.freshness]}`
}

/** Names the source of a switch unless that is the file which `on` and `off` write. */
function switches({ settings, setBy }: LoadedSettings, file: string, on: boolean): string {
  const names = FEATURES.filter((name) => settings.features[name] === on)
  const bySource = new Map<string, string[]>([[file, []]])
  for (const name of names) bySource.set(setBy[name] ?? file, [...(bySource.get(setBy[name] ?? file) ?? []), name])
  const groups = [...bySource].map(([source, group]) => group.join(', ') + (source === file ? '' : ` (by ${source})`))
  return groups.filter(Boolean).join('; ') || 'nothing'
}

/** A host whose settings name Winnow. */
export interface Install {
  host: string
  title: string
  /** Whether `winnow install` would change its entries. */
  outdated: boolean
  /** In ISO form. Null if it never has. */
  lastCalled: string | null
}

const UNITS: [name: string, minutes: number][] = [
  ['day', 1440],
  ['hour', 60],
  ['minute', 1],
]

function ago(time: string): string {
  const elapsed = (Date.now() - Date.parse(time)) / 60_000
  const unit = UNITS.find(([, minutes]) => elapsed >= minutes)
  return unit ? `${counted(Math.floor(elapsed / unit[1]), unit[0])} ago` : 'just now'
}

export function describeInstall({ host, title, outdated, lastCalled }: Install): string {
  const call = lastCalled ? `last called Winnow ${ago(lastCalled)}` : 'has not called Winnow yet'
  return `${title} ${call}${outdated ? `; "winnow install ${host}" updates its entries` : ''}`
}

function installRows(installs: Install[]): string[][] {
  const lines =
    installs.length > 0 ? installs.map(describeInstall) : ['none; "winnow install" adds Winnow to your agents']
  return lines.map((line, at) => [at === 0 ? 'Hosts' : '', line])
}

/** Only the command line knows the `installs`. */
export async function run(context: CommandContext & { installs?: Install[] }): Promise<Report> {
  const { runtime, conversation, prefix, installs } = context
  const loaded = loadSettings(runtime)
  const { features } = loaded.settings
  const search = await context.search?.()
  const file = configPath(runtime.home)
  const problems = [...loaded.problems, ...faultsSoFar(runtime)]
  const scope = conversation ? { conversation } : { since: startOfDay(0).getTime() }
  const savings = await summarize(runtime.home, scope).catch((error: Error) => {
    problems.push(`The ledger cannot be read: ${error.message}`)
    return undefined
  })

  const period = conversation ? 'This conversation' : 'Today'
  const saved = savings ? `${savingsLine(savings, loaded.settings.audit.cacheReadPrice)} (estimated)` : 'unknown'
  const trouble = problems.length > 0 ? ` ${counted(problems.length, 'problem')}.` : ''
  const rows = [
    ['Engine', features.search ? ENGINES[search?.engine ?? 'local'] : "off, so the host's own search runs"],
    ['Index', describeIndex(context, loaded, search)],
    ['On', switches(loaded, file, true)],
    ['Off', switches(loaded, file, false)],
    [period, savings ? `${counted(savings.calls, 'call')}, ${counted(savings.recalls, 'recall')}` : 'unknown'],
    ['Settings', file],
    ...(installs ? installRows(installs) : []),
  ]
  const lines = paragraphs(
    [`Winnow ${winnowVersion()}. ${period}: ${saved}.${trouble}`],
    table(rows, 2),
    problems.length > 0 ? [...problems, `"${prefix} doctor" tests each part.`] : [],
  )
  const data = {
    version: winnowVersion(),
    host: runtime.host,
    home: runtime.home,
    features,
    setBy: loaded.setBy,
    search: search ?? null,
    [conversation ? 'conversation' : 'today']: savings ?? null,
    problems,
    hosts: installs,
  }
  return { lines, data }
}
