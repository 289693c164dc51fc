import { expect, it } from 'vitest'
import { checkArguments, resolveToolCall, schemaForError } from '../../src/tools/tool-call.js'
import { runtimeWith, TOOLS } from '../support/catalog.js'

const catalog = { deferred: TOOLS }
const resolve = (args) => resolveToolCall(runtimeWith(), args, catalog)
const check = (inputSchema, args) => checkArguments({ name: 't', inputSchema }, args, catalog)

it.each([
  { name: 'mcp__browser__open', arguments: { url: 'u' } },
  { name: 'browser__open', arguments: '{"url":"u"}' },
  { name: ' open ', url: 'u' },
])('resolves %j', async (args) => {
  expect(await resolve(args)).toEqual({
    tool: TOOLS.find(({ name }) => name.endsWith('open')),
    arguments: { url: 'u' },
  })
})

it.each([
  [{}, 'name must be'],
  [{ name: 'create_issue' }, 'could be mcp__forge__create_issue, mcp__tracker__create_issue'],
  [{ name: 'delete_directroy' }, 'The nearest names are mcp__disk__delete_directory'],
  [{ name: 'open', arguments: '{url' }, '"required":["url"]'],
])('runs nothing for %j', async (args, message) => {
  await expect(resolve(args)).rejects.toThrow(message)
})

it('says what is wrong with the arguments, and gives the schema', async () => {
  const schema = Object.freeze({
    $schema: 'http://json-schema.org/draft-07/schema#',
    type: 'object',
    properties: { page: { $ref: '#/definitions/page' }, state: { enum: ['open'] }, id: { type: 'string' } },
    required: ['id'],
    additionalProperties: false,
    definitions: { page: { type: 'integer', minimum: 1 } },
  })
  expect(await check(schema, { id: 'a', page: 1 })).toBeUndefined()
  expect(await check(schema, { page: 0, state: 'shut', extra: 1 })).toMatchInlineSnapshot(`
    "t was not run, because its arguments are wrong. The call does not have required property "id". page: 0 is less than 1. state: The value does not match any of ["open"]. extra: Not expected here.

    ## t
    Arguments: {"type":"object","properties":{"page":{"$ref":"#/definitions/page"},"state":{"enum":["open"]},"id":{"type":"string"}},"required":["id"],"additionalProperties":false,"definitions":{"page":{"type":"integer","minimum":1}}}"
  `)
})

it.each([
  ['a format', { type: 'string', format: 'uri' }],
  ['a dangling reference', { $ref: '#/nowhere' }],
  ["another language's regex", { type: 'string', pattern: '(?P<x>a)' }],
])('leaves %s for the tool to judge', async (_, url) => {
  expect(await check({ type: 'object', properties: { url } }, { url: 'example.com' })).toBeUndefined()
})

it("accepts null where OpenAPI's `nullable` allows it", async () => {
  expect(await check({ properties: { cursor: { type: 'string', nullable: true } } }, { cursor: null })).toBeUndefined()
})

it("adds the schema to a tool's own error only if that is about the arguments", () => {
  expect(schemaForError('MCP error -32602: bad title', TOOLS[0], catalog)).toContain('"required":["title"]')
  expect(schemaForError('rate limit exceeded', TOOLS[0], catalog)).toBeUndefined()
})
