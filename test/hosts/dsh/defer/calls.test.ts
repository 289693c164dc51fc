import { describe, expect, it, onTestFinished } from 'vitest'
import { BROWSER, launchBrowser, openDsh, send } from '../../../support/browser.js'
import {
  call,
  declaredIn,
  everythingServer,
  noticesIn,
  plugin,
  prefixOf,
  search,
  systemOf,
} from '../../../support/defer.js'
import { lastResult, PROFILES, play, serve, testDsh } from '../../../support/dsh.js'

const ECHO = 'mcp__everything__echo'
const SUM = 'mcp__everything__get-sum'
const ENV = 'mcp__everything__get-env'

const POLICY = plugin(`
  ctx.on('agent/created', ({ agent }) => {
    agent.ctx.tools.restrict({ deny: agent.session.header.parentSession ? ['${ENV}', '${SUM}'] : ['${ENV}'] })
  })
  ctx.tools.guard(({ name }) => (name === 'mcp__everything__get-tiny-image' ? 'no images' : undefined))
  ctx.on('tools/pre-execute', ({ name }, next) => (name === '${ECHO}' ? { kind: 'ask', reason: 'It is loud.' } : next()))
  tool('asks_itself', (_, { agent, callId, name }) => ctx.get('approval').request({ agent, callId, toolName: name }))
`)

describe.each(PROFILES)('a deferred call in %s', (profile) => {
  it('meets restrictions, guards and approvals as the real tool, in subagents too', async () => {
    const delegate = (tool) => call(tool, { description: 'Add', prompt: 'Add with get-sum', run_in_background: false })
    const attempts = [search(SUM), call(SUM, { a: 1, b: 2 }), { tool: SUM, args: { a: 1, b: 2 } }, { text: 'no luck' }]
    const { results, approvals, agentRequests } = await play(await testDsh({ profile }), {
      patch: [await everythingServer()],
      plugins: { policy: POLICY },
      approval: 'rejected',
      turns: ['Hello', 'Please use get-env'],
      steps: [
        { text: 'Hello' },
        search(ENV),
        call(ENV),
        { tool: ENV },
        call('mcp__everything__get-tiny-image'),
        call(ECHO, { message: 'hello there' }),
        call('bash', { command: 'true', description: 'Nothing' }),
        delegate('subagent'),
        ...attempts,
        delegate('subagent_fork'),
        ...attempts,
        call(SUM, { a: 1, b: 2 }),
      ],
    })
    const [found, dispatched, direct, guarded, rejected, shell, ...rest] = results
    expect(found + systemOf(agentRequests[0])).not.toContain('get-env')
    expect(noticesIn(agentRequests[1])).toEqual([])
    for (const result of [dispatched, direct]) expect(result).toContain(`unknown tool "${ENV}"`)
    expect(guarded).toBe('Error: no images')
    expect(rejected).toBe(`Error: the user rejected tool "${ECHO}"`)
    expect(approvals).toMatchObject([{ toolName: ECHO, reason: `${ECHO} {"message":"hello there"}\nIt is loud.` }])
    expect(shell).toContain('Call bash directly')
    for (const [childFound, childDispatched, childDirect, report] of [rest.slice(0, 4), rest.slice(4, 8)]) {
      expect(childFound).not.toContain('get-sum')
      for (const result of [childDispatched, childDirect]) expect(result).toContain(`unknown tool "${SUM}"`)
      expect(report).toMatch(/^no luck$|^started subagent/)
    }
    expect(rest[8]).toBe('The sum of 1 and 2 is 3.')
    const fork = agentRequests.at(-3)
    expect(fork.sessionId).not.toBe(agentRequests[0].sessionId)
    expect(prefixOf(fork)).toBe(prefixOf(agentRequests[0]))
  })
})

it('asks once, about the real call, whether policy asks about tool_call, the real tool or both', async () => {
  const answer = plugin(`
    ctx.on('tools/pre-execute', ({ name }, next) => (name === 'tool_call' ? { kind: 'ask', reason: 'Always.' } : next()))
    ctx.on('approval/request', ({ reason }) => (console.log(reason), reason.includes('"a":9') ? 'rejected' : 'allowed-once'))
    tool('waved_through', () => 'ran')
    ctx.on('agent/created', () => {
      ctx.on('tools/pre-execute', ({ name }, next) => (name === 'waved_through' ? { kind: 'allow' } : next()), { prepend: true })
    })
  `)
  const { stdout, results } = await play(await testDsh(), {
    patch: [await everythingServer()],
    plugins: { policy: POLICY, answer },
    steps: [
      call(ECHO, { message: 'hi' }),
      call(SUM, { a: 9, b: 9 }),
      call('asks_itself', { target: 'prod' }),
      call('waved_through'),
    ],
  })
  expect(stdout.trim().split('\n')).toEqual([
    ...[`${ECHO} {"message":"hi"}`, 'It is loud.', 'Always.'],
    ...[`${SUM} {"a":9,"b":9}`, 'Always.'],
    ...['asks_itself {"target":"prod"}', 'Always.', 'asks_itself {"target":"prod"}'],
  ])
  expect(results).toEqual([
    'Echo: hi',
    `Error: the user rejected tool "${SUM}"`,
    'allowed-once',
    expect.stringContaining('needs approval'),
  ])
})

it.skipIf(!BROWSER)("shows the real call in the web interface's approval panel", async () => {
  const dsh = await testDsh({ profile: 'web' })
  const steps = [call(ECHO, { message: 'hello there' }), (request) => ({ text: `It said ${lastResult(request)}` })]
  const host = await serve(dsh, { patch: [await everythingServer()], plugins: { policy: POLICY }, steps })
  onTestFinished(host.stop)
  const browser = await launchBrowser()
  onTestFinished(() => browser.close())
  const page = await openDsh(browser, host, dsh.cwd)
  await send(page, 'Go')
  expect(await page.locator('[data-approval-key]').innerText()).toContain(`${ECHO} {"message":"hello there"}`)
  await page.getByRole('button', { name: 'Allow once' }).click()
  await page.getByText('It said Echo: hello there').waitFor()
})

it('returns the schema for wrong arguments, cuts no schema, and shortens a result once', async () => {
  const extra = plugin(`
    tool('mcp__big__manual', () => '', { description: Array.from({ length: 3000 }, (_, n) => 'Line ' + n + ' of the manual.').join('\\n') })
    tool('mcp__big__rows', () => JSON.stringify(Array.from({ length: 3000 }, (_, id) => ({ id, state: 'open', title: 'Row ' + id })), null, 1))
    tool('picky', () => { throw new Error('MCP error -32602: give exactly one of a and b') })
    tool('finish', (_, exec) => (exec.concludeTurn(), 'finished'))
    let running = 0
    tool('overlap', async () => { running++; await new Promise((go) => setTimeout(go, 200)); return String(running) }, { isConcurrencySafe: () => true })
  `)
  const { results, agentRequests } = await play(await testDsh(), {
    patch: [await everythingServer()],
    plugins: { extra },
    steps: [
      call(SUM, { a: 'one' }),
      { tool: SUM, args: { first: 1 } },
      call('picky'),
      search('mcp__big__manual'),
      call('mcp__big__manual', []),
      call('mcp__big__rows'),
      { calls: [call('overlap'), call('overlap')] },
      call('workflow', { script: 'return 6 * 7', meta: { name: 'answer', description: 'Multiply' } }),
      call('finish'),
    ],
  })
  const [dispatched, direct, picky, manual, manualError, rows, overlap, , workflow] = results
  for (const result of [dispatched, direct]) {
    expect(result).toContain('required property "b"')
    expect(result.match(/^Arguments: \{.*"required":\["a","b"\]/gm)).toHaveLength(1)
  }
  expect(picky).toMatch(/give exactly one of a and b\s+## picky\n/)
  expect(manual.match(/of the manual/g)).toHaveLength(3000)
  expect(manualError).toContain('must be one JSON object')
  expect(rows.length).toBeLessThan(50_000)
  expect(new Set(rows.match(/recall [0-9a-f]{16}/g)).size).toBe(1)
  expect(overlap).toBe('2')
  expect(workflow).toContain('42')
  expect(lastResult(agentRequests.at(-1))).toBe(workflow)
})

it('tells a fork that has lost the pair about the tools that it still has', async () => {
  const only = plugin(`ctx.on('agent/created', ({ agent }) => {
    if (agent.session.header.parentSession) agent.ctx.tools.restrict({ allow: ['read', '${SUM}'] })
  })`)
  const { agentRequests, results } = await play(await testDsh(), {
    patch: [await everythingServer()],
    plugins: { only },
    turns: ['one', { start: 'fork' }, 'two'],
    steps: [{ text: 'ok' }, { tool: SUM, args: { a: 1, b: 1 } }],
  })
  expect(declaredIn(agentRequests[1])).toEqual(declaredIn(agentRequests[0]))
  expect(noticesIn(agentRequests[1])).toEqual([expect.stringContaining(`Call them by name.\n\n## ${SUM}`)])
  expect(results).toEqual(['The sum of 1 and 1 is 2.'])
})
