// The changes that would save most.
import { counted } from '../../base/text.js'
import { entryOf } from '../../store/ledger/totals.js'
import { compactCount } from '../../tokens/format.js'
import type { Avoidable, Spend } from '../pricing/spend.js'
import { LARGE_RESULT_TOKENS, LONG_CONTEXT_TOKENS } from '../pricing/thread.js'
import type { Host } from '../transcript.js'
import { isTrimHost, trimmable } from '../trim/choose.js'

const SHOWN = 3
/** A change that saves less of the cost than this is not worth making. */
const MIN_SHARE = 0.001

export interface Advice {
  hosts: Host[]
  change: string
  cost: number
  /** Set if the figure assumes that the agent does no extra work for the change. */
  atMost: boolean
  command: string
  /** Where to type the command. */
  where: string
}

const COMPACT: Partial<Record<Host, string>> = { gemini: '/compress' }
const INSTALL_OPTIONS: Partial<Record<Host, string>> = { codex: ' --direct-shell' }

function habits(host: Host, { expiredHistory, longContexts, largeResults }: Avoidable): Advice[] {
  const compact = { hosts: [host], atMost: true, command: COMPACT[host] ?? '/compact', where: 'in the conversation' }
  const rule = 'Keep tool output short: read line ranges, and pipe long output through head, tail or grep'
  // These hosts get their rules from the command line.
  const fromShell = host !== 'dsh' && host !== 'pi'
  return [
    { ...compact, change: 'Compact before a break, while the cache is still warm', cost: expiredHistory },
    {
      ...compact,
      change: `Compact when the context passes ${compactCount(LONG_CONTEXT_TOKENS)} tokens`,
      cost: longContexts,
    },
    {
      hosts: [host],
      change: `Ask for results of under ${counted(LARGE_RESULT_TOKENS, 'token')}`,
      cost: largeResults,
      atMost: true,
      command: fromShell ? `winnow rule "${rule}"` : `/rule ${rule}`,
      where: `in ${fromShell ? 'the project' : 'the conversation'}, with Winnow installed`,
    },
  ]
}

function trimming(spend: Spend, host: Host): Advice[] {
  if (!isTrimHost(host)) return []
  const projects = [...spend.projects.values()].filter((tools) => tools.host === host)
  const unused = projects.map((tools) => trimmable(host, tools)).filter((list) => list.length > 0)
  const cost = unused.flat().reduce((sum, one) => sum + one.cost, 0)
  const where = unused.length === 1 ? 'in the project' : `in each of ${counted(unused.length, 'project')}`
  return [
    {
      hosts: [host],
      change: 'Switch off the tools that are never used',
      cost,
      atMost: false,
      command: `winnow trim ${host}`,
      where,
    },
  ]
}

/** The same command for the same end is one change, on however many hosts. */
function joined(all: Advice[]): Advice[] {
  const changes = new Map<string, Advice>()
  for (const advice of all) {
    const sum = entryOf(changes, `${advice.change} ${advice.command}`, () => ({ ...advice, hosts: [], cost: 0 }))
    sum.hosts.push(...advice.hosts)
    sum.cost += advice.cost
  }
  return [...changes.values()]
}

/** `wouldSave` has what installing Winnow would save on each host. */
export function adviceFor(spend: Spend, wouldSave: ReadonlyMap<Host, number>, wholeCost: number): Advice[] {
  const all = [...wouldSave].flatMap(([host, cost]): Advice[] => {
    const command = `winnow install ${host}${INSTALL_OPTIONS[host] ?? ''}`
    const install = { hosts: [host], change: 'Install Winnow', cost, atMost: false, command, where: 'once' }
    return [install, ...trimming(spend, host), ...habits(host, spend.avoidable.get(host)!)]
  })
  return joined(all.filter(({ cost }) => cost > 0))
    .map((advice) => ({ ...advice, cost: Math.round(advice.cost) }))
    .filter(({ cost }) => cost > wholeCost * MIN_SHARE)
    .sort((a, b) => b.cost - a.cost)
    .slice(0, SHOWN)
}
