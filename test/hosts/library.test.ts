import { expect, it } from 'vitest'
import { changeProjectRules } from '../../src/memory/index.js'
import { winnow as cli } from '../support/cli.js'
import { openConversation } from '../support/conversation.js'
import { tempDir } from '../support/files.js'
import { LOG_ERROR, recallId, serviceLog } from '../support/logs.js'

const LOG = serviceLog(100_000)
const names = ({ tools }) => tools.map(({ name }) => name)

function tool(name, execute = (args) => `${name} ran with ${JSON.stringify(args)}`) {
  const inputSchema = { type: 'object', properties: { command: { type: 'string' } }, required: ['command'] }
  return {
    name,
    description: `Runs ${name.replaceAll('_', ' ')}. ${'It has much to explain. '.repeat(30)}`,
    inputSchema,
    execute,
  }
}

it("searches the root, presents the agent's own tools, and shows a failure as text", async () => {
  const tools = [
    tool('bash', () => ({ text: LOG, exitCode: 1 })),
    tool('broken', () => Promise.reject(new Error('No.'))),
  ]
  const { winnow, conversation } = await openConversation({ root: tempDir({ 'a.ts': 'needle\n' }), tools })
  expect(names(conversation)).toEqual(['bash', 'broken', 'grep', 'find', 'ls', 'recall', 'rule_pin', 'state_write'])
  expect(await conversation.call('grep', { pattern: 'needle' })).toBe('a.ts:1: needle')
  const shown = await conversation.call('bash', { command: 'npm start' })
  expect(shown).toContain(LOG_ERROR)
  expect(shown.length).toBeLessThan(LOG.length / 5)
  expect(await conversation.call('recall', { id: recallId(shown), lines: '2' })).toContain(LOG.split('\n')[1])
  expect(await conversation.call('broken')).toBe('No.')
  expect(await conversation.call('gerp')).toContain('unknown tool "gerp"')
  await winnow.close()
})

it('defers a large catalog, checks arguments, and counts the schemas that it saved', async () => {
  const tools = [tool('bash'), tool('create_invoice'), ...Array.from({ length: 30 }, (_, n) => tool(`report_${n}`))]
  const { conversation, home } = await openConversation({ tools })
  expect(names(conversation)).toEqual(['bash', 'recall', 'rule_pin', 'state_write', 'tool_search', 'tool_call'])
  expect(conversation.tools.at(-2).description).toContain('create_invoice')
  expect(await conversation.call('tool_search', { query: 'new invoice' })).toContain('Runs create invoice.')
  const call = (args) => conversation.call('tool_call', { name: 'create_invoice', arguments: args })
  expect(await call({ command: 'x' })).toBe('create_invoice ran with {"command":"x"}')
  expect(await call({})).toContain('create_invoice was not run')
  expect(await conversation.call('create_invoice', { command: 'y' })).toContain('ran with')
  const { features } = JSON.parse((await cli(['stats', '--json'], { env: { WINNOW_HOME: home } })).stdout)
  expect(features.defer.savedTokens).toBeGreaterThan(3000)
})

it('gives rules and state once, again after a compaction, and in a resumed conversation', async () => {
  const [root, home] = [tempDir(), tempDir()]
  changeProjectRules(home, root, { add: 'Use tabs' })
  const { winnow, conversation } = await openConversation({ root, home })
  expect(conversation.rule('Never push to main')).toBe('Pinned rule 2: Never push to main')
  await conversation.call('state_write', { state: { goal: 'mend the ledger' } })
  const due = winnow.conversation('c').reminders()
  expect(due).toEqual([expect.stringMatching(/Use tabs\n.*Never push/), expect.stringContaining('mend the ledger')])
  expect(conversation.reminders()).toEqual([])
  await conversation.compacted()
  expect(conversation.reminders()).toEqual(due)
  expect(winnow.conversation('later', JSON.parse(JSON.stringify(conversation.pinned))).reminders()).toEqual(due)
  await winnow.close()
})

it("lets the agent keep its own grep, but not take recall's name", async () => {
  const { winnow, conversation } = await openConversation({ root: tempDir(), tools: [tool('grep')] })
  expect(await conversation.call('grep')).toBe('grep ran with {}')
  await winnow.close()
  await expect(openConversation({ tools: [tool('recall')] })).rejects.toThrow('"recall" is the name of one of')
})
