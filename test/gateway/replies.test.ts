// Both ends speak raw text here, because an SDK would round the numbers and refuse the odd replies itself.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import fc from 'fast-check'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { openRecallStore } from '../../src/store/recall.js'
import { WINNOW_BIN, winnow } from '../support/cli.js'
import { tempDir, writeTree } from '../support/files.js'
import { LOG_ERROR, recallId, serviceLog } from '../support/logs.js'
import { serversFile, textOf, VERSIONS } from '../support/mcp/client.js'
import { httpHandler } from '../support/mcp/replay-server.mjs'

const REPLAY = fileURLToPath(new URL('../support/mcp/replay-server.mjs', import.meta.url))
const SERVERS = ['pipe', 'json', 'events', 'sse']
const BIG = '1234567890123456789'
const LOG = serviceLog(160_000)
const J = JSON.stringify
const reply = (rest) => `{"jsonrpc":"2.0","id":@ID,${rest}}`
const textResult = (text, rest = {}) => reply(`"result":${J({ content: [{ type: 'text', text }], ...rest })}`)
const cleanups = []
afterAll(() => Promise.all(cleanups.map((cleanup) => cleanup())))

async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1')
  cleanups.push(() => server.close().closeAllConnections())
  await once(server, 'listening')
  return `http://127.0.0.1:${server.address().port}`
}

/** `winnow mcp` in front of the replay server on each transport. Calls resolve with the line that answers them. */
async function gateway(version) {
  const [url, home] = [await listen(httpHandler()), tempDir()]
  const file = serversFile({
    pipe: { command: process.execPath, args: [REPLAY, 'stdio'] },
    json: { url: `${url}/json` },
    events: { url: `${url}/events` },
    sse: { type: 'sse', url: `${url}/sse` },
  })
  const options = { cwd: tempDir(), env: { WINNOW_HOME: home } }
  const child = spawn(process.execPath, [WINNOW_BIN, 'mcp', '--servers', file], options)
  cleanups.push(() => child.kill() && once(child, 'close'))
  const waiting = new Map()
  createInterface({ input: child.stdout }).on('line', (line) => waiting.get(JSON.parse(line).id)?.(line))
  const clientInfo = { name: 'raw', version: '1' }
  const envelope = { protocolVersion: version, clientInfo, clientCapabilities: {} }
  const meta = Object.entries(envelope).map(([key, value]) => [`io.modelcontextprotocol/${key}`, value])
  const modern = version === VERSIONS[0] ? '' : `,"_meta":${J(Object.fromEntries(meta))}`
  const request = (method, params) =>
    new Promise<string>((resolve) => {
      waiting.set(waiting.size, resolve)
      child.stdin.write(
        `{"jsonrpc":"2.0","id":${waiting.size - 1},"method":"${method}","params":{${params}${modern}}}\n`,
      )
    })
  if (!modern) await request('initialize', J({ protocolVersion: version, capabilities: {}, clientInfo }).slice(1, -1))
  const call = (tool, args) => request('tools/call', `"name":"${tool}","arguments":${args}`)
  const through = (tool, args) => call('tool_call', `{"name":"${tool}","arguments":${args}}`)
  return { home, call, through, say: (server, ...lines) => through(`${server}__say`, J({ lines })) }
}

const resultOf = (line) => JSON.parse(line).result

describe.each(VERSIONS)('to a client of %s', (version) => {
  let mcp
  beforeAll(async () => {
    mcp = await gateway(version)
  })

  test.each(SERVERS)('numbers pass untouched over %s', async (server) => {
    const args = `{"id":${BIG},"more":[1.0,-0,1e400,0.10000000000000000001,"${BIG}"]}`
    for (const given of [args, J(args)])
      expect(textOf(resultOf(await mcp.through(`${server}__echo`, given)))).toContain(`"arguments":${args}`)
    expect(await mcp.say(server, reply(`"result":{"content":[],"structuredContent":${args}}`))).toContain(args)
    const failed = await mcp.say(server, reply(`"error":{"code":1.0,"message":"no","data":${args}}`))
    expect(textOf(resultOf(failed))).toBe(`MCP error 1: no\n${args}`)
  })

  test("and so they do in a schema and in a text, while Winnow's own tools read them as numbers", async () => {
    expect(textOf(resultOf(await mcp.call('tool_search', '{"query":"mcp__pipe__echo"}')))).toContain(
      `"default":${BIG}}`,
    )
    const rows = `[\n${Array(150).fill(`  {\n    "id": ${BIG},\n    "price": 1.10\n  }`).join(',\n')}\n]`
    expect(textOf(resultOf(await mcp.say('pipe', textResult(rows))))).toMatch(new RegExp(`${BIG}.*1\\.10`, 's'))
    expect(textOf(resultOf(await mcp.call('ls', '{"limit":10.0}')))).toBe('(empty directory)')
  })

  test.each(SERVERS)('odd replies over %s end the call with what they say', async (server) => {
    const ok = '"result":{"content":[{"type":"text","text":"ok"}]}'
    for (const [line, text, isError] of [
      [reply(`${ok},"error":null`), 'ok'],
      [reply('"result":null'), ''],
      [reply('"result":"plain"'), 'plain'],
      [`{"id":"@ID",${ok},"took":3}`, 'ok'],
      [`[${reply(ok)}]`, 'ok'],
      [reply('"result":{"content":"bare","isError":null,"_meta":null,"structuredContent":{"x":NaN}}'), 'bare'],
      [reply('"error":{"message":"no code"}'), 'MCP error -32603: no code', true],
      [reply('"result":null,"error":"words"'), 'MCP error -32603: words', true],
      [reply('"error":{"code":"E_FULL","message":"full"}'), 'MCP error -32603: full\n{"code":"E_FULL"}', true],
      ['{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"what"}}', 'MCP error -32700: what', true],
      ['{"jsonrpc":"2.0","id":@ID,"result":{"content":[', expect.stringContaining('is not valid JSON'), true],
    ]) {
      const result = resultOf(await mcp.say(server, line))
      expect([textOf(result), result.isError], line).toEqual([text, isError])
    }
    const deep = reply(`"result":{"content":[],"deep":${'['.repeat(20_000)}${']'.repeat(20_000)}}`)
    expect(await mcp.say(server, deep)).toMatch(/the result cannot be sent|failed during the call/)
  })

  test('an empty cursor leads to the next page', async () => {
    expect(resultOf(await mcp.through('pipe__last', '{}')).isError).toBeUndefined()
  })

  test('structured content that repeats a condensed text does not reach the model whole', async () => {
    const repeated = resultOf(await mcp.say('pipe', textResult(LOG, { structuredContent: { content: LOG, lines: 9 } })))
    expect(repeated.structuredContent).toEqual({ content: textOf(repeated), lines: 9 })
    expect(textOf(repeated)).toContain(LOG_ERROR)
    expect(J(repeated).length).toBeLessThan(LOG.length / 3)

    const rows = Array.from({ length: 4000 }, (_, n) => ({ n, state: 'fine', owner: `user${n % 7}` }))
    for (const structuredContent of [{ result: rows }, rows]) {
      const result = resultOf(await mcp.say('pipe', textResult(J(rows, null, 2), { structuredContent })))
      expect(result.structuredContent).toBeUndefined()
      expect(JSON.parse(String(await openRecallStore(mcp.home).get(recallId(textOf(result)))))).toEqual(rows)
    }
    const stats = await winnow(['stats', '--json'], { env: { WINNOW_HOME: mcp.home } })
    expect(JSON.parse(stats.stdout).features.condense.savedTokens).toBeGreaterThan(100_000)
  })

  test('generated replies: each call ends, and what is not condensed is unchanged', async () => {
    const number = fc.oneof(
      fc.bigInt().map(String),
      fc.stringMatching(/^-?(0|[1-9][0-9]{0,25})(\.[0-9]{1,25})?([eE][-+]?[0-9]{1,3})?$/),
    )
    const string = fc
      .oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom('\\', '"', '1.0', 'NaN', '\ud800') }))
      .map((text) => J(text))
    const object = (values) =>
      fc
        .dictionary(fc.constantFrom('a', 'id', 'result', 'error', '__proto__'), values)
        .map((fields) => `{${Object.entries(fields).map(([key, value]) => `"${key}":${value}`)}}`)
    const { json } = fc.letrec((tie) => ({
      json: fc.oneof(
        { maxDepth: 3 },
        number,
        string,
        fc.constantFrom('null', 'true'),
        fc.array(tie('json'), { maxLength: 3 }).map((items) => `[${items}]`),
        object(tie('json')),
      ),
    }))
    const block = fc.oneof(
      fc.tuple(string, json).map(([text, extra]) => `{"type":"text","text":${text},"extra":${extra}}`),
      number.map(
        (priority) => `{"type":"image","data":"AA==","mimeType":"image/png","annotations":{"priority":${priority}}}`,
      ),
      json.map((data) => `{"type":"hologram","data":${data}}`),
    )
    const generated = fc.record({
      server: fc.constantFrom(...SERVERS),
      noise: fc.subarray([
        'starting…',
        '{"level":"info","id":@ID}',
        '{"jsonrpc":"2.0","id":99999,"result":{}}',
        '[]',
        '{"method":"notifications/odd","params":null}',
      ]),
      start: fc.constantFrom(
        '"jsonrpc":"2.0","id":@ID',
        '"id":@ID',
        '"jsonrpc":"1.0","id":"@ID"',
        '"id":@ID.0,"jsonrpc":"2.0","at":1',
      ),
      outcome: fc.oneof(
        fc.record({
          blocks: fc.array(block, { maxLength: 3 }),
          structured: object(json),
          extra: json,
          log: fc.nat(15).map((n) => n === 7),
          beside: fc.constantFrom('', ',"error":null'),
        }),
        fc.record({ odd: fc.tuple(fc.constantFrom('result', 'error', 'neither'), json) }),
      ),
    })
    const unharmed = fc.asyncProperty(generated, async ({ server, noise, start, outcome }) => {
      if ('odd' in outcome) {
        const [key, value] = outcome.odd
        const { content, isError } = resultOf(
          await mcp.say(server, ...noise, `{${start},"jsonrpc":"2.0","${key}":${value}}`),
        )
        expect(content).toBeInstanceOf(Array)
        expect(isError).toBe(key === 'error' && !['null', '""', '0'].includes(value) ? true : undefined)
        return
      }
      const { blocks, structured, extra, log, beside } = outcome
      const rest = `],"structuredContent":${structured},"extra":${extra}`
      const first = J({ type: 'text', text: log ? LOG : 'short' })
      const line = await mcp.say(
        server,
        ...noise,
        `{${start},"result":{"content":[${[first, ...blocks]}${rest}}${beside}}`,
      )
      expect(line).toContain([log ? '"}' : `"content":[${first}`, ...blocks].join() + rest)
      if (log) expect(String(await openRecallStore(mcp.home).get(recallId(line)))).toBe(LOG)
    })
    await fc.assert(unharmed, { seed: 21, numRuns: Number(process.env.RUNS ?? 120), timeout: 30_000 })
  })

  test.runIf(version === VERSIONS[0])('a call that is never answered ends at the time limit', async () => {
    writeTree(mcp.home, { 'config.json': '{"mcp": {"callTimeoutSeconds": 1}}' })
    const results = await Promise.all(SERVERS.map(async (server) => textOf(resultOf(await mcp.say(server)))))
    const timedOut = expect.stringMatching(/did not answer within mcp.callTimeoutSeconds \(1\).*not repeated/)
    expect(results).toEqual([
      timedOut,
      expect.stringContaining('has no result'),
      expect.stringContaining('was lost'),
      timedOut,
    ])
    expect(textOf(resultOf(await mcp.say('pipe', textResult('alive'))))).toBe('alive')
  })
})

test('a server is reached through the proxy that the environment names, unless NO_PROXY lists it', async () => {
  const asked = new Set()
  const handle = httpHandler()
  // This proxy answers for the server itself, so the name is never looked up.
  const proxy = await listen((request, response) => {
    asked.add(`${request.url} ${request.headers['proxy-authorization']} ${request.headers.authorization}`)
    return handle(request, response)
  })
  const local = await listen(httpHandler())
  const check = async (mcpServers, env) => {
    const args = [WINNOW_BIN, 'mcp', '--check', '--servers', serversFile(mcpServers)]
    const child = spawn(process.execPath, args, { env: { WINNOW_HOME: tempDir(), ...env } })
    return (await child.stdout.toArray()).join('')
  }
  const far = { url: 'http://mcp.invalid/json', bearer_token_env_var: 'KEY' }
  const near = { url: `${local}/json` }
  const reports = await Promise.all([
    check({ far, near }, { http_proxy: proxy.replace('http://', 'me:pw@'), NO_PROXY: 'other,127.0.0.1', KEY: 'k' }),
    check({ far, near }, { HTTP_PROXY: 'ftp://me:s3cret@proxy', KEY: 'k' }),
  ])
  expect(reports[0]).toMatch(/^far: ready.*near: ready/s)
  expect([...asked]).toEqual([`http://mcp.invalid/json Basic ${btoa('me:pw')} Bearer k`])
  expect(reports[1]).toMatch(/^far: failed.*HTTP_PROXY must be an address.*near: ready/s)
  expect(reports[1]).not.toContain('s3cret')
})
