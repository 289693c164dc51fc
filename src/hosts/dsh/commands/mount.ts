import { createRequire } from 'node:module'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-commands'
import type { ToolLists } from '../../../commands/types.js'
import { runWinnowCommand, WINNOW_COMMAND } from '../../../commands/winnow.js'
import { TESTED_VERSIONS, workingDirectory } from '../compat.js'
import { toolOverview } from '../defer/overview.js'
import type { DshHost } from '../host.js'
import { logCheck } from '../logs/check.js'
import { meterRequests } from './meter.js'

/** DSH's packages are released together, so one that the plugin can see tells the host's version. */
function dshVersion(): string | undefined {
  try {
    return createRequire(import.meta.url)('@deepseek-ai/dsh-tools/package.json').version
  } catch {
    return undefined // `doctor` reports the version as unknown.
  }
}

export const needs = ['commands', 'tools']

function toolLists(host: DshHost, agent: Agent): ToolLists {
  const { declared, deferred, settled } = toolOverview(host, agent)
  const note = settled ? undefined : 'This is a forecast: the lists are fixed at the first request.'
  return { declared: declared.map(({ name }) => name), deferred: deferred.map(({ name }) => name), note }
}

export function mount(host: DshHost): void {
  const { name, description, hint } = WINNOW_COMMAND
  host.ctx.commands.register({
    name,
    description,
    input: { hint },
    handler: ({ agent, rawInput, signal }) =>
      runWinnowCommand(
        {
          runtime: host.runtime,
          conversation: agent.session.id,
          hosts: async () => [{ name: 'DSH', version: dshVersion(), tested: TESTED_VERSIONS }],
          search: async () => host.workspaces.status(await workingDirectory(host.ctx, agent, signal)),
          checks: [logCheck(host.runtime.env)],
          tools: () => toolLists(host, agent),
        },
        rawInput,
      ),
  })
  meterRequests(host)
}
