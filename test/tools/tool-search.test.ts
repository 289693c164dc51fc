import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { toolSearchTool } from '../../src/tools/tool-search.js'
import { runtimeWith, TOOLS, tool } from '../support/catalog.js'

const searcher =
  (runtime, catalog = { deferred: TOOLS }) =>
  async (query, call = {}) =>
    (await toolSearchTool(runtime, () => catalog).run({ query }, call)).text
const described = (text) => text.match(/(?<=^## ).*/gm) ?? []

it('gives exactly the named tools, in full and with their guidance once', async () => {
  const search = searcher(runtimeWith({ results: 1 }), { deferred: TOOLS, guidance: () => 'Be careful.' })
  expect(await search(['delete_directory', 'list_issues'])).toMatchInlineSnapshot(`
    "Tools found: 2. Run them with tool_call.

    ## mcp__disk__delete_directory
    Delete a directory with all that it holds.
    Arguments: {"type":"object","properties":{"path":{"type":"string","description":"Where it is"}},"required":["path"]}
    Guidance: Be careful.

    ## mcp__forge__list_issues
    List the issues of a repository.
    Arguments: {"type":"object","properties":{},"required":[]}"
  `)
})

it('gives one schema for an exact name, also when the name is a plain word', async () => {
  const search = searcher(runtimeWith(), { deferred: [...TOOLS, tool('page', 'Turn to the next.')] })
  for (const query of ['mcp__forge__list_issues', 'list_issues', 'page', ' Page ']) {
    expect(described(await search(query))).toHaveLength(1)
  }
  expect(await search('page')).toMatch(/## page\n.*by name:\nmcp__browser__.*takeScreenshot/s)
  expect(described(await search('visible page')).length).toBeGreaterThan(1)
})

it('names the runners-up, a whole server, declared tools and gaps', async () => {
  const catalog = { deferred: TOOLS, declared: [tool('read_file', '')], gaps: ['The db server is down.'] }
  const search = searcher(runtimeWith({ results: 1 }), catalog)
  expect(await search('forge')).toMatch(
    /More, to look up by name:\nmcp__forge__\*:( \w+){4}\n\nThe db server is down\.$/,
  )
  expect(await search('read_file')).toMatch(/^Declared already, so call directly: read_file\.\n\nThe db/)
  for (const query of ['zebra', '', '*']) expect(await search(query)).toContain('mcp__browser__*: open takeScreenshot')
  await expect(search(7)).rejects.toThrow('query must be a string')
})

it('leaves large unnamed matches to be asked for by name', async () => {
  const search = searcher(runtimeWith(), {
    deferred: ['a', 'b', 'c'].map((id) => tool(`big_${id}`, 'chart '.repeat(3000))),
  })
  expect(await search('chart')).toMatch(/^Tools found: 1\..*by name:\nbig_b big_c$/s)
  expect(described(await search('big_a big_b big_c'))).toHaveLength(3)
})

it('follows a catalog that changes, and records what each search cost', async () => {
  const runtime = runtimeWith()
  const record = vi.spyOn(runtime.ledger, 'record')
  const catalog = { deferred: [tool('ship', 'Deploy the site.')] }
  const search = searcher(runtime, catalog)
  expect(described(await search('zebra', { conversation: 'c' }))).toEqual([])
  catalog.deferred = [tool('ship', 'Deliver a zebra.')]
  expect(described(await search('zebra'))).toEqual(['ship'])
  expect(record.mock.calls[0][0]).toMatchObject({
    feature: 'defer',
    conversation: 'c',
    before: 0,
    after: expect.any(Number),
  })
})

describe('with an embeddings endpoint', () => {
  const PARAPHRASE = 'immortalise my monitor'
  const vectorOf = (text) => (/monitor|Screenshot/.test(text) ? [1, 0] : [0, 2])
  const working = (input, response) =>
    response.end(JSON.stringify({ data: input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse() }))

  async function endpoint(answer = working) {
    const seen = []
    const server = createServer(async (request, response) => {
      const body = await json(request)
      seen.push({ ...body, path: request.url, key: request.headers.authorization })
      answer(body.input, response)
    })
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
    onTestFinished(() => void server.close().closeAllConnections())
    return {
      url: `http://127.0.0.1:${server.address().port}/v1`,
      texts: () => seen.flatMap(({ input }) => input),
      seen,
    }
  }

  it('finds a paraphrase, keeps matches by word and name, and embeds a catalog once', async () => {
    const { url, texts, seen } = await endpoint()
    const settings = { embeddings: { url, model: 'small', apiKeyEnv: 'EMBED_KEY' } }
    const runtime = runtimeWith(settings, { env: { EMBED_KEY: 'dummy' } })
    const search = searcher(runtime)
    expect(described(await searcher(runtimeWith())(PARAPHRASE))).toEqual([])
    expect(described(await search(PARAPHRASE))[0]).toBe('mcp__browser__takeScreenshot')
    expect(described(await search('monitor radius')).slice(0, 2)).toContain('geometry.circle_area')
    expect(described(await search('list_issues'))).toEqual(['mcp__forge__list_issues'])
    await search(PARAPHRASE)
    expect(texts()).toHaveLength(TOOLS.length + 2)
    expect(seen[0]).toMatchObject({ path: '/v1/embeddings', model: 'small', key: 'Bearer dummy' })

    const folder = join(runtime.home, 'embeddings')
    const files = readdirSync(folder).map((file) => join(folder, file))
    expect(files.map((file) => JSON.parse(readFileSync(file, 'utf8')).v)).toEqual(TOOLS.map(() => 1))
    writeFileSync(files[0], '{"v":1,"vec')
    await searcher(runtimeWith(settings, { home: runtime.home }))(PARAPHRASE)
    expect(texts()).toHaveLength(TOOLS.length + 4)
  })

  it('lets meaning break a tie, but not overturn a clear match by words', async () => {
    const { url } = await endpoint()
    const search = searcher(runtimeWith({ embeddings: { url } }))
    expect(described(await search('merge a pull request on my monitor'))[0]).toBe('mcp__forge__merge_pull_request')
    const twins = [tool('a_b', 'Capture it.'), tool('c_d', 'Capture monitor.'), ...TOOLS.slice(0, 5)]
    expect(
      described(await searcher(runtimeWith({ embeddings: { url } }), { deferred: twins })('capture myScreenshot'))[0],
    ).toBe('c_d')
  })

  it('cuts each text to the limit, shortens one that is refused, and does without one that stays refused', async () => {
    const isRefused = (text) => text.includes('forbidden') || text.length > 300
    const { url, texts } = await endpoint((input, response) =>
      input.some(isRefused) ? response.writeHead(413).end() : working(input, response),
    )
    const odd = [
      tool('wide', `A monitor. ${'More words. '.repeat(2000)}`),
      tool('han', '字'.repeat(5000)),
      tool('forbidden', 'Feed the zebra.'),
    ]
    const runtime = runtimeWith({ embeddings: { url } })
    const search = searcher(runtime, { deferred: [...odd, ...TOOLS] })
    expect(await search(PARAPHRASE)).toMatch(/^## (wide|mcp__browser__takeScreenshot)$/m)
    expect(described(await search('zebra'))[0]).toBe('forbidden')
    expect(described(await search('forbidden radius'))).toEqual(expect.arrayContaining(['geometry.circle_area']))
    expect(readdirSync(join(runtime.home, 'embeddings'))).toHaveLength(TOOLS.length + 2)
    expect(
      texts()
        .find((text) => text.startsWith('han'))
        .match(/字/g).length,
    ).toBeLessThan(256)
    expect(runtime.warnings()).toEqual([])
  })

  it.each([
    ['an error', (_, response) => response.writeHead(500).end(), 'HTTP 500'],
    ['a page', (_, response) => response.end('<html>'), 'JSON'],
    ['too few vectors', (_, response) => response.end('{"data":[]}'), 'one vector for each text'],
    [
      'no numbers',
      (input, response) => response.end(JSON.stringify({ data: input.map(() => ({ embedding: 'x' })) })),
      'not a vector',
    ],
    ['silence', () => {}, 'no answer within 500 ms'],
  ])('ranks by words after %s, warns once and lets the endpoint rest', async (_, answer, cause) => {
    const { url, texts } = await endpoint(answer)
    const runtime = runtimeWith({ embeddings: { url, timeoutMs: 500 } })
    const search = searcher(runtime)
    expect(described(await search('remove folder'))[0]).toBe('mcp__disk__delete_directory')
    expect(described(await search('radius'))).toEqual(['geometry.circle_area'])
    expect(runtime.warnings()).toEqual([expect.stringContaining(cause)])
    expect(texts()).not.toContain('radius')
  })

  it('stops waiting when the call is cancelled', async () => {
    const controller = new AbortController()
    const { url } = await endpoint(() => controller.abort(new Error('cancelled')))
    const search = searcher(runtimeWith({ embeddings: { url, timeoutMs: 60_000 } }))
    await expect(search(PARAPHRASE, { signal: controller.signal })).rejects.toThrow('cancelled')
  })
})
