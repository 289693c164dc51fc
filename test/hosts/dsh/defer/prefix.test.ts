import { describe, expect, it } from 'vitest'
import {
  call,
  configure,
  declaredIn,
  everythingServer,
  mcpServer,
  noticesIn,
  plugin,
  prefixOf,
  search,
  systemOf,
} from '../../../support/defer.js'
import { bash, PROFILES, play, RELEASE, testDsh } from '../../../support/dsh.js'

const STOCK = { id: 'winnow', disabled: true }
const bytes = (value) => Buffer.byteLength(JSON.stringify(value))

describe.each(PROFILES)('deferral in %s', (profile) => {
  it('finds and runs a tool of a real server, and keeps the prefix through compaction, resume and fork', async () => {
    const dsh = await testDsh({ profile })
    const first = await play(dsh, {
      patch: [await everythingServer(), mcpServer('broken', ['-e', 'process.exit(1)'])],
      turns: ['one', 'two', '/compact', 'three'],
      steps: [
        search('add two numbers'),
        call('mcp__everything__get-sum', { a: 2, b: 3 }),
        { tool: 'mcp__everything__echo', args: { message: 'direct' } },
        search('job_output, workflow, get_goal'),
        { text: 'ok' },
        { text: 'ok' },
        search('add two numbers'),
      ],
    })
    const [found, sum, direct, guided, again] = first.results
    expect(found).toMatch(/## mcp__everything__get-sum\n.*\nArguments: \{.*"required":\["a","b"\]/)
    expect(sum).toBe('The sum of 2 and 3 is 5.')
    expect(direct).toBe('Echo: direct')
    expect(again).toBe(found)
    expect(first.requests.map(({ kind }) => kind)).toContain('compaction')

    const [opening] = first.agentRequests
    expect(declaredIn(opening).join()).not.toMatch(/mcp__|workflow|job_/)
    expect(systemOf(opening)).toMatch(/mcp__everything__\*: echo .*get-sum/)
    for (const guidance of ['Track every background job', 'Use the workflow tool ONLY', 'Mark complete only when']) {
      expect(guided).toContain(guidance)
      expect(systemOf(opening)).not.toContain(guidance)
    }

    // Other settings, the feature off, one server gone and another come.
    configure(dsh, { features: { defer: false }, defer: { keep: ['*'], listingTokens: 20 } })
    const later = await play(dsh, {
      patch: [await everythingServer('other')],
      resume: first.sessionId,
      turns: ['four', { start: 'fork' }, 'five', { start: 'new' }, 'six'],
      steps: [call('mcp__other__echo', { message: 'late' }), call('mcp__everything__echo', { message: 'gone' })],
    })
    const fresh = later.agentRequests.pop()
    expect(new Set([...first.agentRequests, ...later.agentRequests].map(prefixOf)).size).toBe(1)
    expect(later.results[0]).toBe('Echo: late')
    expect(later.results[1]).toContain('unknown tool "mcp__everything__echo"')
    expect(noticesIn(later.agentRequests.at(-1))).toEqual([expect.stringContaining('mcp__other__echo')])
    expect(declaredIn(fresh)).toContain('mcp__other__echo')
    expect(declaredIn(fresh)).not.toContain('tool_search')
    expect(first.stderr + later.stderr).not.toContain('winnow:')
  })

  it("declares at most 40% of stock's bytes, or 45% in 0.2, with all of Winnow's tools on", async () => {
    const dsh = await testDsh({ profile, settings: { features: { find: true, ls: true, evict: true } } })
    const [ours] = (await play(dsh, {})).agentRequests
    const [stock] = (await play(dsh, { patch: [STOCK] })).agentRequests
    expect(bytes(ours.body.tools) / bytes(stock.body.tools)).toBeLessThanOrEqual(RELEASE === '0.1' ? 0.4 : 0.45)
    expect(bytes(ours.body.tools.filter((tool) => tool.function.name.startsWith('tool_'))) / 4).toBeLessThanOrEqual(127)
    expect(declaredIn(ours)).toEqual(
      expect.arrayContaining(
        'bash read write edit grep glob skill exit_plan_mode recall find ls rule_pin state_write'.split(' '),
      ),
    )
  })
})

const LATE = plugin(`tool('connect', () => {
  tool('mcp__late__ping', () => 'pong')
  tool('beacon', () => 'lit')
  ctx.systemPrompt.section({ name: 'tool:beacon', order: 100, text: 'Light the beacon sparingly.' })
  return 'connected'
})`)

it.each([
  ['names listed', {}, 'mcp__late__*: ping'],
  ['no names listed', { listingTokens: 0 }, 'Newly available tools: 2'],
  ['nothing deferred at the start', { minSavedTokens: 100_000 }, 'Light the beacon sparingly.'],
])('announces late tools once, in the history, with %s', async (_, defer, announcement) => {
  const dsh = await testDsh({ settings: { defer } })
  const { agentRequests, results } = await play(dsh, {
    plugins: { late: LATE },
    turns: ['one', 'two'],
    steps: [{ tool: 'connect' }, { tool: 'mcp__late__ping' }],
  })
  expect(new Set(agentRequests.map(prefixOf)).size).toBe(1)
  expect(agentRequests.map((request) => noticesIn(request).length)).toEqual([0, 1, 1, 1])
  expect(noticesIn(agentRequests[1])[0]).toContain(announcement)
  expect(results).toEqual(['connected', 'pong'])
  expect(systemOf(agentRequests[0]).includes('<deferred_tools>')).toBe(Object.keys(defer).length === 0)
  expect(declaredIn(agentRequests[0]).includes('tool_search')).toBe(!('minSavedTokens' in defer))
})

it('follows the patterns and the prompt, and never defers the shell, recall or the pair', async () => {
  const dsh = await testDsh({ settings: { defer: { hide: ['*'], keep: ['job_*', 'every*__echo'] } } })
  const useDefaults = () => {
    configure(dsh, {})
    return { text: 'ok' }
  }
  const { agentRequests } = await play(dsh, {
    patch: [await everythingServer()],
    plugins: { style: plugin(`ctx.systemPrompt.section({ name: 'style', order: 1, text: 'Plan with todo_write.' })`) },
    turns: ['one', { start: 'new' }, 'two'],
    steps: [useDefaults],
  })
  const kept = 'bash job_kill job_list job_output mcp__everything__echo recall tool_call tool_search'
  expect(declaredIn(agentRequests[0])).toEqual(kept.split(' '))
  expect(systemOf(agentRequests[0])).toContain('Track every background job')
  expect(systemOf(agentRequests[0])).not.toContain('Use the read tool')
  expect(declaredIn(agentRequests[1])).toContain('todo_write')
})

it('appends the schema that a message or a new prompt calls for, once', async () => {
  const { agentRequests } = await play(await testDsh(), {
    patch: [await everythingServer()],
    turns: [
      'Fix the failing test in parser.ts',
      'Use get-sum on 2 and 3',
      'get-sum again',
      'Get me a tiny image',
      '/plan',
      'Rename it',
    ],
  })
  const names = (request) => noticesIn(request).flatMap((text) => text.match(/(?<=^## ).*/gm))
  expect(agentRequests.map((request) => names(request).length)).toEqual([0, 1, 1, 2, 3])
  expect(names(agentRequests.at(-1))).toEqual([
    'mcp__everything__get-sum',
    'mcp__everything__get-tiny-image',
    'todo_write',
  ])
})

it("appends the schema of a tool that the host's own message names", async () => {
  const job = { tool: 'bash', args: { command: 'true', description: 'Nothing', run_in_background: true } }
  const { agentRequests } = await play(await testDsh(), { steps: [job, bash('sleep 1')] })
  expect(noticesIn(agentRequests.at(-1))).toEqual([expect.stringMatching(/## job_output\n.*Guidance: Track every/s)])
})

it('leaves the minimal preset as it is', async () => {
  const dsh = await testDsh({ profile: 'web' })
  const patch = [await everythingServer()]
  const ours = await play(dsh, { preset: 'minimal', patch })
  const stock = await play(dsh, { preset: 'minimal', patch: [...patch, STOCK] })
  expect(ours.agentRequests[0].body).toEqual(stock.agentRequests[0].body)
})

it('gives way to another plugin that has a tool_search, even one that loads later', async () => {
  const rival = plugin(`await new Promise((go) => setTimeout(go, 300))
    tool('tool_search', () => (tool('loaded', () => ''), 'theirs'))`)
  const { agentRequests, results, stderr } = await play(await testDsh(), { plugins: { rival }, steps: [search('x')] })
  expect(results).toEqual(['theirs'])
  expect(declaredIn(agentRequests[1])).toEqual(expect.arrayContaining(['loaded', 'workflow']))
  expect(stderr).toContain('defer is off: another plugin has a tool named tool_search')
})
