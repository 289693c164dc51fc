import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { contentId } from '../../src/base/content-id.js'
import { createRuntime } from '../../src/conversation/runtime.js'
import { recallPage } from '../../src/tools/recall/page.js'
import { recallTool } from '../../src/tools/recall.js'
import { winnow } from '../support/cli.js'

const runtime = createRuntime({ host: 'test' })
const FOOTER = /\n\[winnow\] Page full, .* Continue with lines "(.*)"\.$/

async function recall(original, args = {}) {
  return (await recallTool(runtime).run({ id: await runtime.recall.put(original), ...args }, {})).text
}

async function readAll(original, filter, pageBytes) {
  let text = ''
  for (let lines = filter.lines; ; ) {
    const page = await recallPage(Buffer.from(original), { ...filter, lines }, pageBytes)
    text += page.replace(FOOTER, '')
    lines = FOOTER.exec(page)?.[1]
    if (!lines) return text
  }
}

describe('the recall tool', () => {
  const original = 'one\r\nTwo\n三\nfour two'

  it.each([
    [{}, original],
    [{ lines: '2' }, 'Two\n'],
    [{ lines: '2 to 3' }, 'Two\n三\n'],
    [{ lines: [1, 3] }, 'one\r\nTwo\n三\n'],
    [{ lines: ['1', '3-'] }, 'one\r\n三\nfour two'],
    [{ id: `recall ${contentId(original)}`, lines: 2 }, 'Two\n'],
    [{ lines: 2, grep: null }, 'Two\n'],
    [{ lines: '3-' }, '三\nfour two'],
    [{ lines: '4, 1-2, 2' }, 'one\r\nTwo\nfour two'],
    [{ lines: '3-99' }, '三\nfour two'],
    [{ grep: 'two' }, '2:Two\n4:four two\n'],
    [{ grep: 'Two' }, '2:Two\n'],
    [{ grep: 'two$', lines: '1-3' }, '2:Two\n'],
    [{ grep: 'five' }, '[winnow] No line matches. The original has 4 lines.'],
  ])('answers %j', async (args, expected) => {
    expect(await recall(original, args)).toBe(expected)
  })

  it.each([
    [{ lines: '0' }, 'Lines count from 1'],
    [{ lines: '3-2' }, 'not a line range'],
    [{ lines: '9-' }, 'only 4 lines'],
    [{ lines: {} }, 'lines must be a string'],
    [{ grep: '(' }, /unclosed group.*a backslash as \\\\\.$/s],
    [{ id: '../../config.json' }, 'not a recall id'],
    [{ id: '0123456789abcdef' }, 'Do not retry'],
  ])('refuses %j', async (args, message) => {
    await expect(recall(original, args)).rejects.toThrow(message)
  })

  it('gives back any text exactly, page by page', async () => {
    const text = fc.string({ unit: fc.constantFrom('a', '\n', '\r\n', '漢', '😀', 'x'.repeat(30)), maxLength: 60 })
    const property = fc.asyncProperty(text, fc.integer({ min: 4, max: 80 }), async (original, pageBytes) => {
      expect(await readAll(original, {}, pageBytes)).toBe(original)
    })
    await fc.assert(property, { seed: 1, numRuns: 300 })
  })

  it('pages through ranges and matches', async () => {
    const log = Array.from({ length: 50 }, (_, index) => `line ${index + 1}\n`)
    expect(await readAll(log.join(''), { lines: '2-9,40-' }, 30)).toBe([...log.slice(1, 9), ...log.slice(39)].join(''))
    expect(await readAll(log.join(''), { grep: '0' }, 30)).toBe(
      [10, 20, 30, 40, 50].map((n) => `${n}:line ${n}\n`).join(''),
    )
  })

  it('shows the part of a very long line that matches', async () => {
    const found = await recall(`${'a'.repeat(100_000)}needle${'b'.repeat(100_000)}`, { grep: 'needle' })
    expect(found).toMatch(/^1\+99000:a{1000}needleb{994} … \[the line goes on at lines "1\+101000"\]\n$/)
  })
})

describe('winnow recall', () => {
  it('prints the exact bytes, valid UTF-8 or not', async () => {
    const bytes = Buffer.from([0xff, 0, 13, 10, 0xc3, 10, 65])
    const id = await runtime.recall.put(bytes)
    expect((await winnow(['recall', id])).stdoutBytes).toEqual(bytes)
    expect((await winnow(['recall', id, '--lines', '2-'])).stdoutBytes).toEqual(bytes.subarray(4))
    expect(await winnow(['recall', id, '--grep', 'A'])).toMatchObject({ exitCode: 0, stdout: '3:A' })
    expect(await winnow(['recall', id, '--grep', 'B'])).toMatchObject({ exitCode: 1, stdout: '' })
    expect(JSON.parse((await winnow(['recall', id, '--lines', '3', '--json'])).stdout).lines).toEqual([
      { number: 3, text: 'A' },
    ])
  })

  it('fails plainly for an id that is gone', async () => {
    expect(await winnow(['recall', 'f'.repeat(16)])).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringContaining('expired'),
    })
  })
})
