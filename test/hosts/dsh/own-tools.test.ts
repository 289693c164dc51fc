import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { PROFILES, play, testDsh } from '../../support/dsh.js'

const prefixOf = ({ body }) => JSON.stringify([body.messages[0], body.tools])

describe.each(PROFILES)('the tool list in %s', (profile) => {
  it('after a switch stays for a fork, and changes for a new conversation', async () => {
    const dsh = await testDsh({ profile })
    const switchOff = () => {
      writeFileSync(join(dsh.winnowHome, 'config.json'), '{"features":{"condense":false,"dedupe":false,"tidy":false}}')
      return { text: 'ok' }
    }
    const { agentRequests, stderr } = await play(dsh, {
      turns: ['one', { start: 'fork' }, 'two', { start: 'new' }, 'three'],
      steps: [switchOff],
    })
    const [first, forked, fresh] = agentRequests
    const names = ({ body }) => body.tools.map((tool) => tool.function.name)
    expect(names(first)).toContain('recall')
    expect(prefixOf(forked)).toBe(prefixOf(first))
    expect(names(fresh)).not.toContain('recall')
    expect(stderr).not.toContain('winnow:')
  })
})

it.each(['native', 'code'])('sends what stock sends when everything is off, in %s mode', async (mode) => {
  const dsh = await testDsh()
  const off = await play(dsh, { env: { WINNOW_DISABLE: 'all', DSH_TOOLS_MODE: mode } })
  const stock = await play(dsh, { env: { DSH_TOOLS_MODE: mode }, patch: [{ id: 'winnow', disabled: true }] })
  expect(prefixOf(off.agentRequests[0])).toBe(prefixOf(stock.agentRequests[0]))
})

it('leaves the minimal preset as it is', async () => {
  const dsh = await testDsh({ profile: 'web', settings: { features: { find: true, ls: true } } })
  const { agentRequests } = await play(dsh, { preset: 'minimal' })
  expect(agentRequests[0].body.tools.map((tool) => tool.function.name)).not.toEqual(
    expect.arrayContaining([expect.stringMatching(/^(recall|find|ls|tool_\w+|rule_pin|state_write)$/)]),
  )
})
