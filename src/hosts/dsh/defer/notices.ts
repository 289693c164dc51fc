// Appends to the history what the prefix cannot say: tools that came late, and schemas that the turn plainly needs.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Message } from '@deepseek-ai/dsh-llm'
import type { UserMessage } from '@deepseek-ai/dsh-session'
import { type CatalogTool, declaredBy, readListing } from '../../../catalog/index.js'
import { type Catalog, describeAll } from '../../../tools/tool-search/catalog.js'
import { arrivalNotice, guessNotice } from '../../../tools/tool-search/notices.js'
import { isFromUser, textOf, toolResultsOf } from '../compat.js'
import { ownMessage } from '../logs/message.js'
import { dataIn } from '../logs/sources.js'
import { type Conversation, canSearch, catalogOf, type Deferring } from './conversations.js'
import { namedIn, neededAfter, rulesFor } from './rules.js'

const KIND = 'winnow-tools'

interface Step {
  agent: Agent
  conversation: Conversation
  catalog: Catalog
  /** With the messages that are about to be added. */
  history: Message[]
}

/** The source lists the tools that the message tells of. Once compaction drops it, they count as untold again. */
function messageOf({ session }: Agent, text: string, summary: string, tools: readonly CatalogTool[]): UserMessage {
  return ownMessage(session, text, { kind: KIND, form: 'notice', summary, tools: tools.map(({ name }) => name) })
}

function textFrom(messages: readonly Message[]): string {
  return messages.map(({ content }) => textOf(content)).join('\n')
}

function textsOf(message: Message): string[] {
  return [message, ...toolResultsOf(message)].map(({ content }) => textOf(content))
}

function toldOf(history: readonly Message[]): Set<string> {
  return new Set(history.flatMap(({ source }) => (dataIn(source, KIND)?.tools as string[] | undefined) ?? []))
}

function arrivals(host: Deferring, { agent, conversation, catalog, history }: Step): UserMessage | undefined {
  const searchable = canSearch(host, agent, conversation)
  const listed = readListing(conversation.listing)
  const told = toldOf(history)
  const isKnown = (name: string): boolean =>
    told.has(name) ||
    (searchable && (listed(name) === 'yes' || (listed(name) === 'maybe' && conversation.atStart.has(name))))
  const tools = catalog.deferred.filter(({ name }) => !isKnown(name))
  if (tools.length === 0) return undefined
  const wouldBeDeclared = declaredBy(host.runtime.settings().defer, rulesFor(conversation.prompt))
  const inFull = searchable ? tools.filter(({ name }) => wouldBeDeclared(name)) : tools
  const { text } = arrivalNotice(host.runtime, catalog, { tools, inFull, searchable })
  return messageOf(agent, text, `New tools: ${tools.length}`, tools)
}

function guesses(
  host: Deferring,
  { agent, conversation, catalog, history }: Step,
  entering: readonly Message[],
): UserMessage | undefined {
  const known = (tool: CatalogTool): boolean => {
    const description = describeAll([tool], { ...catalog, guidance: undefined })
    return history.some((message) => textsOf(message).some((text) => text.includes(description)))
  }
  // The host may come to name a deferred tool: in the prompt for plan mode, or in the notice of a finished job.
  const named = namedIn(`${conversation.prompt}\n${textFrom(entering.filter((message) => !isFromUser(message)))}`)
  const latest = history.slice(history.findLastIndex(({ role }) => role === 'assistant') + 1)
  const needed = latest.flatMap(textsOf).flatMap(neededAfter)
  const wanted = catalog.deferred.filter(({ name }) => (entering.length > 0 && named(name)) || needed.includes(name))
  const notice = guessNotice(host.runtime, catalog, { message: textFrom(entering.filter(isFromUser)), wanted, known })
  return notice && messageOf(agent, notice.text, `Tool schemas: ${notice.described.length}`, notice.described)
}

function noticesFor(host: Deferring, agent: Agent, entering: readonly UserMessage[]): UserMessage[] {
  const conversation = host.conversations.get(agent)
  if (!conversation) return []
  const catalog = catalogOf(host, agent)
  if (catalog.deferred.length === 0) return []
  const step = { agent, conversation, catalog, history: [...agent.session.deriveMessages(), ...entering] }
  const arrival = arrivals(host, step)
  if (arrival) step.history.push(arrival)
  const guess = host.runtime.enabled('defer') ? guesses(host, step, entering) : undefined
  return [arrival, guess].filter((message) => message !== undefined)
}

export function appendNotices(host: Deferring): void {
  host.ctx.on('agent/pre-step', async ({ agent, step }, next) => {
    const decision = await next()
    // The host skips a turn that has no message, and a notice must not start one.
    if (decision.kind !== 'enter' || (step === 1 && decision.messages.length === 0)) return decision
    try {
      const notices = noticesFor(host, agent, decision.messages)
      const { count } = host.runtime.conversation(agent.session.id)
      for (const { content } of notices) count.overhead('defer', textOf(content))
      return { ...decision, messages: [...decision.messages, ...notices] }
    } catch (error) {
      host.runtime.warn('new tools are not being announced', error)
      return decision
    }
  })
}
