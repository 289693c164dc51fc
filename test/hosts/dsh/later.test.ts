// DSH's changes after 0.2.1-rc.2, known from its source. A plugin stands in for each on the real 0.1.0-rc.8.
import { Context } from '@deepseek-ai/cordis'
import { expect, it } from 'vitest'
import { executeCall, rootOf } from '../../../src/hosts/dsh/compat.js'
import { addRow } from '../../../src/hosts/dsh/rows.js'
import { call, declaredIn, plugin, prefixOf } from '../../support/defer.js'
import { play, testDsh } from '../../support/dsh.js'

const warnings = ({ stderr }) => stderr.match(/^winnow: .*/gm) ?? []
const SERVICE = `const tools = ctx.tools[Symbol.for('cordis.original')]`

/** `tools.execute` takes only batches, of calls as the model wrote them. */
const BATCHES = plugin(`${SERVICE}
  const { execute } = tools
  tools.setExecutor = () => {}
  tools.execute = async function ({ calls: [{ id, name, arguments: text }], agent, signal }) {
    const result = await execute.call(this, { callId: id, name, arguments: JSON.parse(text), agent, signal })
    const { additionalContexts = [], concludesTurn = false, ...rest } = result
    return { results: [{ callId: id, result: rest }], additionalContexts, concluded: concludesTurn }
  }
  tool('double', ({ n }) => String(2 * n))
  tool('finish', (_, exec) => (exec.concludeTurn(), 'finished'))`)

/** A step's tools are chosen before the prompt is assembled, and listeners neither see nor change them. */
const ADMISSION = plugin(`${SERVICE}
  tools.resolve = () => {}
  const prompt = ctx.systemPrompt[Symbol.for('cordis.original')]
  const { assemble } = prompt
  prompt.assemble = async function (context) {
    const admitted = ctx.tools.schemas(context.agent)
    return { ...(await assemble.call(this, context)), tools: admitted }
  }`)

/** Listeners get no tools, and there is no other sign of the change. */
const NO_TOOLS = plugin(`
  const prompt = ctx.systemPrompt[Symbol.for('cordis.original')]
  const { assemble } = prompt
  ctx.on('system-prompt/assemble', async (_, __, next) => ({ ...(await next()), tools: undefined }))
  prompt.assemble = async function (context) {
    return { ...(await assemble.call(this, context)), tools: ctx.tools.schemas(context.agent) }
  }`)

/** An assembly that Winnow cannot read, from a change that nobody has foreseen. */
const ODD_SECTION = plugin(`
  ctx.on('system-prompt/assemble', async (_, __, next) => {
    const assembly = await next()
    return { ...assembly, sections: [...assembly.sections, { name: 0, text: '' }] }
  })`)

const dsh = await testDsh({ release: '0.1' })

it('dispatches tool_call as a batch where the host has executors', async () => {
  const played = await play(dsh, {
    plugins: { batches: BATCHES },
    steps: [call('double', { n: 21 }), call('finish'), { text: 'too late' }],
  })
  expect(played.results).toEqual(['42'])
  expect(played.agentRequests).toHaveLength(2)
  expect(warnings(played)).toEqual([])
})

it("hands on a batch's messages for the next step", async () => {
  const batch = { results: [{ result: { isError: false } }], additionalContexts: ['note'], concluded: false }
  const tools = { setRoot() {}, execute: async () => batch }
  expect(await executeCall({ tools }, { arguments: {} })).toEqual({ isError: false, additionalContexts: ['note'] })
})

it('switches deferral off, once, where tools are admitted before assembly, and still hides its other tools', async () => {
  const played = await play(dsh, {
    plugins: { admission: ADMISSION },
    patch: [{ id: 'winnow', config: { features: { pins: false } } }],
    turns: ['one', 'two'],
  })
  expect(declaredIn(played.agentRequests[0])).toEqual(expect.arrayContaining(['workflow', 'recall']))
  expect(declaredIn(played.agentRequests[0]).join()).not.toMatch(/tool_search|tool_call|rule_pin/)
  expect(new Set(played.agentRequests.map(prefixOf)).size).toBe(1)
  expect(warnings(played)).toEqual([expect.stringMatching(/^winnow: defer is off, because it cannot work/)])
})

it.each([
  ['no tools', NO_TOOLS],
  ['an odd section', ODD_SECTION],
])('declares every tool, and not the pair, for an assembly with %s', async (_, odd) => {
  const played = await play(dsh, { plugins: { odd }, turns: ['one', 'two'] })
  expect(declaredIn(played.agentRequests[0])).toContain('workflow')
  expect(declaredIn(played.agentRequests[0]).join()).not.toMatch(/tool_search|tool_call/)
  expect(new Set(played.agentRequests.map(prefixOf)).size).toBe(1)
  expect(warnings(played)).toEqual([expect.stringContaining('tools cannot be deferred')])
})

it('starts where the root context is kept under a symbol, and reading ctx.root throws', async () => {
  const root = new Context()
  const later = {
    [Symbol.for('cordis.root')]: root,
    get root() {
      throw new Error('cannot get property "root" without inject')
    },
    fiber: {},
    get() {},
    effect() {},
  }
  const mounted = []
  await addRow(later, {}, async (ctx) => void mounted.push(ctx))
  expect(mounted[0] === later).toBe(true)
  expect(rootOf(root) === root).toBe(true)
})
