// A model may call a deferred tool without having seen its schema. A wrong guess gets the schema with the error.
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import type { CatalogTool } from '../../../catalog/index.js'
import { checkArguments, schemaForError } from '../../../tools/tool-call.js'
import type { Catalog } from '../../../tools/tool-search/catalog.js'
import { textOf } from '../compat.js'
import { type Deferring, isDeferred, presentationFor } from './conversations.js'
import { toCatalogTool } from './rules.js'

type Check = (tool: CatalogTool, catalog: Catalog) => Promise<string | undefined> | string | undefined

/** What `check` has to tell the model, if the call is to a deferred tool. */
async function advice(
  host: Deferring,
  { agent, name, parent }: ToolExecution,
  check: Check,
): Promise<string | undefined> {
  try {
    const definition = agent && isDeferred(host.conversations.get(agent), name) && host.ctx.tools.get(name, agent)
    if (!definition) return undefined
    const tool = toCatalogTool(definition)
    const text = await check(tool, { deferred: [tool], ...presentationFor(host, agent, parent !== undefined) })
    return text && host.runtime.conversation(agent.session.id).count.overhead('defer', text)
  } catch (error) {
    host.runtime.warn('the arguments of deferred tools are not being checked', error)
    return undefined
  }
}

export function checkDeferredCalls(host: Deferring): void {
  // Before approval, so that nobody is asked about a call that cannot run.
  host.ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      const decision = await next()
      if (decision.kind === 'deny') return decision
      const reason = await advice(host, exec, (tool, catalog) => checkArguments(tool, exec.arguments, catalog))
      return reason ? { kind: 'deny', reason } : decision
    },
    { prepend: true },
  )

  host.ctx.on(
    'tools/post-execute',
    async (exec, result, next) => {
      const decision = await next()
      if (!result.isError || exec.parent || decision.kind !== 'accept' || 'value' in decision) return decision
      const content = decision.content ?? result.content
      const schema = await advice(host, exec, (tool, catalog) => schemaForError(textOf(content), tool, catalog))
      if (!schema) return decision
      const { additionalContexts } = decision
      return { kind: 'accept', content: [...content, { type: 'text', text: `\n\n${schema}` }], additionalContexts }
    },
    { prepend: true },
  )
}
