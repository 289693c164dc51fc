import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-commands'
import type { ToolLists } from '../../../commands/types.js'
import { runWinnowCommand, WINNOW_COMMAND } from '../../../commands/winnow.js'
import { lastRequest, TESTED_VERSIONS } from '../compat.js'
import type { DshHost } from '../host.js'
import { meterRequests } from './meter.js'
import { dshVersion } from './version.js'

export const needs = ['commands']

function toolLists(host: DshHost, agent: Agent): ToolLists {
  return { declared: lastRequest(agent.session)?.tools.map(({ name }) => name) ?? [], deferred: host ? [] : [] }
}

export function mount(host: DshHost): void {
  const { name, description, hint } = WINNOW_COMMAND
  host.ctx.commands.register({
    name,
    description,
    input: { hint },
    handler: ({ agent, rawInput }) =>
      runWinnowCommand(
        {
          runtime: host.runtime,
          conversation: agent.session.id,
          hosts: async () => [{ name: 'DSH', version: dshVersion(), tested: TESTED_VERSIONS }],
          tools: () => toolLists(host, agent),
        },
        rawInput,
      ),
  })
  meterRequests(host)
}
