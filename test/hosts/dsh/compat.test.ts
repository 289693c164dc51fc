import { describe, expect, it } from 'vitest'
import { roomIn } from '../../../src/hosts/dsh/compaction/engine.js'
import * as compat from '../../../src/hosts/dsh/compat.js'

const text = (value) => [{ type: 'text', text: value }]
const contextWith = (services) => ({ get: (name) => services[name] })
const events = [{ seq: 0 }, { seq: 1 }]
const tools = [{ name: 'bash' }]

const SHAPES = {
  '0.1.0-rc.8': {
    session: { events, requestHeader: () => ({ tools, system: 'Be brief.' }), header: { cwd: '/project' } },
    result: { role: 'user', content: [{ type: 'tool-result', toolCallId: 'call_1', content: text('ok') }] },
    services: { connection: {} },
    rejection: undefined,
  },
  '0.2': {
    session: {
      snapshotEvents: () => events,
      eventAt: (seq) => events[seq],
      requestHeader: () => ({ tools }),
      deriveMessages: () => [{ role: 'system', content: text('Be brief.') }],
      header: { cwd: '/where-it-began' },
    },
    result: { role: 'tool', toolCallId: 'call_1', content: text('ok') },
    services: { connection: { requestRejection: () => 401 }, workingDirectory: { ensure: async () => '/project' } },
    rejection: 401,
  },
}

describe.each(Object.entries(SHAPES))('the shapes of DSH %s', (_version, { session, result, services, rejection }) => {
  it('gives the log', () => {
    expect(compat.sessionEvents(session)).toEqual(events)
    expect(compat.eventAt(session, 1)).toEqual({ seq: 1 })
  })

  it('gives the last request', () => {
    expect(compat.lastRequest(session)).toEqual({ tools, system: 'Be brief.' })
  })

  it('gives tool results', () => {
    expect(compat.toolResultsOf(result)).toEqual([{ callId: 'call_1', content: text('ok') }])
  })

  it('gives the working directory', async () => {
    expect(await compat.workingDirectory(contextWith(services), { session })).toBe('/project')
  })

  it("gives the host's verdict on a request", () => {
    expect(compat.hostRejection(contextWith(services), {})).toBe(rejection)
  })
})

it('saves a spill with the fields that either version wants', async () => {
  const ctx = contextWith({ spillStore: { saveText: async (input) => input } })
  const exec = { name: 'grep', callId: 'call_1', agent: { session: { id: 's' } } }
  expect(await compat.saveSpill(ctx, exec, 'a.txt', 'text')).toMatchObject({
    owner: { sessionId: 's' },
    source: { kind: 'tool', toolName: 'grep', callId: 'call_1' },
  })
})

it('reads the spill cap and the length of a fork in either form', () => {
  expect([{ maxInlineBytes: 8000 }, { maxInlineTokens: 2000 }, undefined].map(compat.spillCapBytes)).toEqual([
    8000,
    8000,
    undefined,
  ])
  expect(
    [{ header: { seedLength: 3 } }, { header: {}, inheritedEventCount: 3 }, { header: {} }].map(compat.inheritedEvents),
  ).toEqual([3, 3, 0])
})

it('keeps no first message that would by itself hold a conversation over the threshold of 0.2', () => {
  const session = {
    requestContext: () => ({ contextWindow: 128_000 }),
    requestHeader: () => ({ system: '', config: { maxTokens: 32_000 } }),
  }
  const config = { modelPolicies: [], thresholdRatio: 0.8, retainRatio: 0.16 }
  const spare = 128_000 - 32_000 - 65_536 - 0.16 * 96_000
  expect(roomIn(session, { config })).toBeGreaterThan(spare)
  expect(roomIn(session, { config: { ...config, headroomTokens: 65_536 } })).toBeLessThan(spare)
})
