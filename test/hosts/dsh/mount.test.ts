import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Context } from '@deepseek-ai/cordis'
import { expect, it, vi } from 'vitest'
import { apply } from '../../../src/index.js'
import { bash, play, testDsh } from '../../support/dsh.js'
import { tempDir } from '../../support/files.js'

const cwd = tempDir({ 'a.txt': 'needle\n' })
const GREP = { tool: 'grep', args: { pattern: 'needle' } }
const long = (lines) => bash(`for n in $(seq ${lines}); do echo compiled; done`)
const FOUND = 'Found 1 match\n\na.txt\nLine 1: needle'
const warnings = ({ stderr }) => stderr.match(/^winnow: .*/gm) ?? []

it('loses one feature, with one warning, to a missing package or a name that is taken', async () => {
  const dsh = await testDsh({ cwd })
  const chunks = join(dsh.profileDir, 'node_modules/agent-winnow/dist/chunks')
  for (const file of readdirSync(chunks).map((name) => join(chunks, name))) {
    const source = readFileSync(file, 'utf8')
    rmSync(file) // pnpm links the file to its store.
    writeFileSync(file, source.replaceAll('@deepseek-ai/dsh-tool-fs-search', '@deepseek-ai/dsh-gone'))
  }
  const played = await play(dsh, {
    steps: [GREP, long(2000)],
    plugins: {
      rival: `export const inject = ['tools']
        export const apply = (ctx) => void ctx.tools.register({
          name: 'rule_pin', description: '', parameters: { type: 'object' }, execute: async () => '',
          output: { schema: { type: 'string' }, render: () => [] } })`,
    },
  })
  expect(played.results).toEqual([FOUND, expect.stringContaining('recall')])
  expect(
    warnings(played)
      .map((line) => line.split(' ')[1])
      .sort(),
  ).toEqual(['pins', 'search'])
})

it('starts whatever its config holds', async () => {
  const played = await play(await testDsh({ cwd }), {
    steps: [GREP],
    patch: [{ id: 'winnow', config: { serch: 1, store: 'big' } }],
  })
  expect(played.results).toEqual([FOUND])
  expect(warnings(played).join('\n')).toContain('serch')
})

it('can be reloaded in mid-conversation without moving the prefix or leaving threads behind', async () => {
  const reloader = `
    export const inject = ['commands', 'loader']
    export const apply = (ctx) => void ctx.commands.register({
      name: 'reload', description: 'Reload Winnow',
      async handler() {
        await [...ctx.loader.entries()].find((entry) => entry.options.id === 'winnow').fiber.restart()
        return { kind: 'success', text: String(process.report.getReport().workers.length) }
      },
    })`
  const played = await play(await testDsh({ cwd }), {
    turns: ['one', '/reload', 'two', '/reload', 'three'],
    steps: [2000, 2001, 2002].flatMap((lines) => [GREP, long(lines), { text: 'ok' }]),
    plugins: { reloader },
  })
  expect(played.results.filter((_, index) => index % 2 === 0)).toEqual([FOUND, FOUND, FOUND])
  for (const text of played.results.filter((_, index) => index % 2 === 1)) expect(text).toContain('recall')
  expect(new Set(played.agentRequests.map(({ body }) => JSON.stringify([body.messages[0], body.tools]))).size).toBe(1)
  expect(played.commands.map(({ text }) => text)).toEqual(['0', '0'])
  expect(warnings(played)).toEqual([])
})

it('warns once for each feature whose service never comes', async () => {
  const printed = vi.spyOn(console, 'error').mockImplementation(() => {})
  const ctx = new Context()
  await ctx.plugin({ apply })
  ctx.emit('session/event', {}, {})
  ctx.emit('session/event', {}, {})
  const lines = printed.mock.calls.map(([line]) => line)
  printed.mockRestore()
  expect(lines.filter((line) => /^winnow: search is off.*no service tools$/.test(line))).toHaveLength(1)
  expect(lines.join()).not.toContain('web is off')
})
