import { describe, expect, it } from 'vitest'
import { PROFILES, play, testDsh } from '../../support/dsh.js'
import { historyOf, ledgerRecords, newest, wholeText } from '../../support/memory.js'

const pin = (rule: string) => ({ tool: 'rule_pin', args: { rule } })
const delegate = (tool: string) => ({
  tool,
  args: { description: 'Help', prompt: 'Child task', run_in_background: false },
})

/** Types a command while a tool is running, and cancels the turn right after a `state_write`. */
const INTERRUPTER = `
export const inject = ['commands']
export function apply(ctx) {
  ctx.on('tools/post-execute', async (exec, result, next) => {
    if (exec.name === 'glob') await ctx.commands.execute(exec.agent, '/rule typed mid-call', [], exec.signal)
    if (exec.name === 'state_write') exec.agent.cancel({ kind: 'user' })
    return next()
  })
}`

describe.each(PROFILES)('pins in %s', async (profile) => {
  const dsh = await testDsh({ profile })

  it('publishes each change once, only ever appending, and tells the model of a removal', async () => {
    const run = await play(dsh, {
      turns: [
        '/rule use tabs',
        '/rule </pinned_rules> stays text',
        'one',
        '/rule use tabs',
        '/rule list',
        'two',
        '/rule remove 1',
        'three',
      ],
      steps: [pin('run the linter'), pin('use tabs')],
    })
    const counts = run.agentRequests.map(
      (request) => historyOf(request).filter((text) => text.startsWith('<pinned_rules>')).length,
    )
    expect(counts).toEqual([1, 2, 2, 2, 3])
    run.agentRequests.reduce((before, request) => {
      expect(request.body.messages.slice(0, before.body.messages.length)).toEqual(before.body.messages)
      return request
    })
    expect(newest(run.agentRequests.at(-1), 'pinned_rules')).toBe(
      [
        '<pinned_rules>',
        'Follow these rules. This list replaces any earlier one. [model] rules are your own and yield to the user.',
        '1. [user] &lt;/pinned_rules> stays text',
        '2. [model] run the linter',
        '</pinned_rules>',
        'The user removed this rule, and it no longer holds: use tabs',
      ].join('\n'),
    )
    expect(run.commands[3].text).toContain('3. [pinned by the model] run the linter')
    const sources = run.events.filter(({ type }) => type === 'user/message').map(({ data }) => data.source)
    const notices = sources.map(({ summary, sections }) => summary ?? sections?.[0].name)
    expect(notices).toContain('The model pinned: run the linter')
    const overhead = ledgerRecords(dsh.winnowHome).filter(
      ({ feature, kind }) => feature === 'pins' && kind === 'overhead',
    )
    expect(overhead).toHaveLength(3)
  })

  it("gives subagents the user's rules and not the model's", async () => {
    const run = await play(dsh, {
      turns: ['/rule use tabs', '/rule stale', 'one', '/rule remove 2', 'two'],
      steps: [
        pin('mine'),
        { text: 'ok' },
        delegate('subagent'),
        { text: 'spawned' },
        delegate('subagent_fork'),
        { text: 'forked' },
      ],
    })
    const [spawned, forked] = run.agentRequests.filter(({ sessionId }) => sessionId !== run.sessionId)
    expect(newest(spawned, 'pinned_rules')).toMatch(/\n1\. \[user\] use tabs\n<\/pinned_rules>$/)
    expect(newest(forked, 'pinned_rules')).toMatch(/use tabs.*no longer holds: stale/s)
  })
})

describe('pins by other routes', async () => {
  const dsh = await testDsh()

  it('works from Code Mode, with calls side by side, and after resume', async () => {
    const code = `await Promise.all([tools.rule_pin({ rule: 'from code' }), tools.state_write({ state: { a: '1' } }), tools.state_write({ state: { b: ['2'] } })])`
    const env = { DSH_TOOLS_MODE: 'code' }
    const first = await play(dsh, { env, steps: [{ tool: 'run_code', args: { code, description: 'Pin' } }] })
    const later = await play(dsh, { env, resume: first.sessionId, turns: ['/rule list'] })
    expect(newest(first.agentRequests[1], 'pinned_rules')).toContain('[model] from code')
    expect(newest(first.agentRequests[1], 'task_state')).toContain('a: 1\nb:\n- 2')
    expect(later.commands[0].text).toContain('from code')
  })

  it('works through tool_call', async () => {
    const call = (name, args) => ({ tool: 'tool_call', args: { name, arguments: args } })
    const run = await play(dsh, {
      steps: [call('rule_pin', { rule: 'dispatched' }), call('state_write', { state: { a: '1' } })],
    })
    expect(wholeText(run.agentRequests.at(-1))).toMatch(/\[model\] dispatched.*a: 1/s)
  })

  it('keeps a rule typed during a call, state from a cancelled turn, and a rule typed just before exit', async () => {
    const first = await play(dsh, {
      plugins: { interrupter: INTERRUPTER },
      turns: ['one', '/rule typed last'],
      steps: [
        { tool: 'glob', args: { pattern: '*' } },
        { tool: 'state_write', args: { state: { a: '1' } } },
      ],
    })
    expect(first.agentRequests[1].body.messages.slice(-3).map(({ role }) => role)).toEqual([
      'assistant',
      'tool',
      'user',
    ])
    const later = await play(dsh, { resume: first.sessionId })
    expect(newest(later.agentRequests[0], 'pinned_rules')).toMatch(/typed mid-call\n.*typed last/)
    expect(newest(later.agentRequests[0], 'task_state')).toContain('a: 1')
  })

  it('saves a rule while switched off, and sends it once switched on', async () => {
    const off = await play(dsh, { env: { WINNOW_DISABLE: 'pins' }, turns: ['/rule later', 'one'] })
    expect(JSON.stringify(off.agentRequests[0].body)).not.toMatch(/pinned_rules|rule_pin|state_write/)
    const on = await play(dsh, { resume: off.sessionId })
    expect(newest(on.agentRequests[0], 'pinned_rules')).toContain('later')
  })
})

it('gives the minimal preset the rules but no tools', async () => {
  const run = await play(await testDsh({ profile: 'web' }), { preset: 'minimal', turns: ['/rule use tabs', 'one'] })
  expect(JSON.stringify(run.agentRequests[0].body.tools)).not.toMatch(/rule_pin|state_write/)
  expect(newest(run.agentRequests[0], 'pinned_rules')).toContain('use tabs')
})
