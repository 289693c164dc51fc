import { structuredPatch } from 'diff'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createWinnow } from '../../../src/index.js'
import { createReader } from '../../support/reader.js'

const PATHS = ['packages/billing/src/ledger.ts', 'packages/billing/src/refund.ts', 'packages/billing/lib/ledger.ts']
const GUTTERS = [(n) => `${String(n).padStart(6)}\t`, (n) => `${n}: `]
/** Lines that repeat, are blank, or look like a number, a sign or a mark. */
const AWKWARD = ['', '}', '  }', '\treturn undefined', '12→x', '7: seven', '3\tthree', '- item', '+ 1', 'crlf\r', '…/x']

const line = fc.oneof(
  { weight: 5, arbitrary: fc.nat(5000).map((n) => `${' '.repeat(n % 5)}const total${n} = await settle(order, ${n})`) },
  { weight: 1, arbitrary: fc.constantFrom(...AWKWARD) },
)
const lines = (minLength, maxLength) => fc.array(line, { minLength, maxLength, size: 'max' })
const place = { file: fc.nat(PATHS.length - 1), at: fc.nat(100), count: fc.integer({ min: 1, max: 120 }) }
const step = (weight, type, more = {}) => ({
  weight,
  arbitrary: fc.record({ type: fc.constant(type), ...place, ...more }),
})
const steps = fc.array(
  fc.oneof(
    ...['read', 'readAll', 'cat', 'sed', 'diff', 'grep', 'again'].map((type) => step(3, type)),
    step(4, 'edit', { text: lines(0, 14) }),
    step(2, 'outside', { text: lines(0, 4) }),
    step(1, 'write', { text: lines(20, 60) }),
    step(1, 'compact'),
  ),
  { minLength: 10, maxLength: 30 },
)

const joined = (list) => `${list.join('\n')}\n`

function diffOf(path, before, after) {
  const { hunks } = structuredPatch(path, path, joined(before), joined(after))
  const body = hunks.flatMap((hunk) => [`@@ -${hunk.oldStart} +${hunk.newStart} @@`, ...hunk.lines])
  return joined([`--- a/${path}`, `+++ b/${path}`, ...body])
}

/** As `grep -n -A 12` prints one hit in each file. */
function hitsOf(files, at) {
  const blocks = files.map((file, index) => {
    const from = at % file.length
    const row = (text, n) => [PATHS[index], from + n + 1, text].join(n === 0 ? ':' : '-')
    return joined(file.slice(from, from + 13).map(row))
  })
  return blocks.join('--\n')
}

test.each([true, false])('every original can be rebuilt from the texts shown so far, with tidy %s', async (tidy) => {
  const winnow = await createWinnow({ settings: { features: { condense: false, tidy } } })
  const count = { runs: 0, pointers: 0 }

  async function play(start, gutter, script) {
    const [conversation, reader, files] = [
      winnow.conversation(`c${count.runs++}`),
      createReader(),
      structuredClone(start),
    ]
    async function check(call, output, rebuild) {
      const shown = await conversation.present({ ...call, output })
      count.pointers += shown.split(': same as ').length - 1
      expect(rebuild(shown), shown).toBe(output)
    }
    let last
    for (const given of script) {
      const { type, file, at, count, text } = given.type === 'again' && last ? last : given
      last = { type, file, at, count, text }
      const [path, content] = [PATHS[file], files[file]]
      const from = /^(?:readAll|cat)$/.test(type) ? 0 : at % content.length
      const part = content.slice(from, /^(?:readAll|cat)$/.test(type) ? Infinity : from + count)
      const shell = (command) => ({ kind: 'shell', command })
      if (type === 'read' || type === 'readAll') {
        const call = { kind: 'read', tool: 'read', args: { path, offset: from + 1, limit: part.length } }
        const output = joined(part.map((text, n) => gutter(from + n + 1) + text))
        await check(call, output, (shown) => reader.numbered(`read of ${path}`, shown, gutter))
      } else if (type === 'cat' || type === 'sed') {
        const command = type === 'cat' ? `cat ${path}` : `sed -n '${from + 1},${from + count}p' ${path}`
        await check(shell(command), joined(part), (shown) =>
          reader.plain(`read of ${path}`, shown, { first: from + 1 }),
        )
      } else if (type === 'diff') {
        await check(shell('git diff'), diffOf(path, start[file], content), (shown) =>
          reader.diff('output of `git diff`', shown),
        )
      } else if (type === 'grep') {
        const command = `grep -rn -A 12 x${at} .`
        await check(shell(command), hitsOf(files, at), (shown) => reader.hits(`output of \`${command}\``, shown))
      } else if (type === 'compact') {
        await conversation.compacted()
        reader.forget()
      } else if (text) {
        if (type === 'write') files[file] = [...text]
        else content.splice(from, content.length > 10 ? count % 4 : 0, ...text)
        if (type === 'outside') continue
        const args = { path, [type === 'write' ? 'content' : 'new_string']: text.join('\n') }
        reader.wrote(`${type} call for ${path}`, text.join('\n'))
        await check({ kind: 'edit', tool: type, args }, 'Done.\n', (shown) =>
          reader.plain(`${type} result for ${path}`, shown),
        )
      }
    }
  }

  const start = fc.tuple(...PATHS.map(() => lines(20, 100)))
  await fc.assert(fc.asyncProperty(start, fc.constantFrom(...GUTTERS), steps, play), {
    seed: 17,
    numRuns: Number(process.env.RUNS ?? 60),
    endOnFailure: true,
  })
  expect(count.pointers).toBeGreaterThan(count.runs * 2)
})
