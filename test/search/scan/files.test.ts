import fc from 'fast-check'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { compilePattern } from '../../../src/search/pattern/compile.js'
import { Scanner } from '../../../src/search/scan/scanner.js'
import { readFromBytes } from '../../../src/search/scan/sources.js'
import { assertLikeRipgrep, scan, shippedScanners } from '../../support/scan-oracle.js'

const query = { pattern: 'né+dle|^$' }
const utf16le = (text) => Buffer.from(text, 'utf16le')
const utf16be = (text) => utf16le(text).swap16()

describe('encodings', () => {
  const files = {
    'an empty file': Buffer.alloc(0),
    'a UTF-8 mark': Buffer.from('\ufeff\nnédle'),
    'only a UTF-8 mark': Buffer.from('\ufeff'),
    'two UTF-8 marks': Buffer.from('\ufeff\ufeffnédle\n'),
    'UTF-16LE': utf16le('\ufeffnédle 😀\r\nhay\n\nnédle'),
    'UTF-16BE': utf16be('\ufeffnédle 😀\r\nhay\n\nnédle'),
    'only a UTF-16 mark': utf16le('\ufeff'),
    'two UTF-16 marks': utf16le('\ufeff\ufeffnédle\n'),
    'broken UTF-16': Buffer.concat([utf16le('\ufeffnédle \ud800 \udc00\nnédle'), Buffer.of(0x61)]),
    'UTF-16 that ends inside a pair': Buffer.concat([utf16be('\ufeffnédle\ud800'), Buffer.of(0xdc)]),
    'UTF-16 without a mark': utf16le('nédle\n\n'),
    'much UTF-16': utf16le(`\ufeff${`nédle ${'😀中'.repeat(99)}\n`.repeat(400)}`),
  }
  it.each(Object.keys(files))('%s', (name) => {
    for (const named of [false, true]) {
      assertLikeRipgrep(query, files[name], { named, scanners: name.includes('without') ? shippedScanners : undefined })
    }
  })
})

describe('NUL bytes', () => {
  const options = { scanners: shippedScanners }

  it.each(['\n\0', 'nédle\nhay\0nédle\n', '\ufeffnédle\nhay\0nédle\nnédle'])('%j, walked and named', (text) => {
    for (const named of [false, true]) assertLikeRipgrep(query, Buffer.from(text), { ...options, named })
  })

  it('cuts a walked file on the line where a fresh ripgrep does', () => {
    const lineLengths = fc.array(fc.constantFrom(0, 1, 40, 3000, 30_000, 65_528, 70_000, 200_000), {
      minLength: 1,
      maxLength: 8,
    })
    const property = fc.property(fc.constantFrom('', '\ufeff', '\n', 'a\n'), lineLengths, (head, lengths) => {
      const lines = lengths.map((length) => `${'x'.repeat(length)}nédle\n`)
      assertLikeRipgrep(query, Buffer.from(`${head}${lines.join('')}\0`), options)
    })
    fc.assert(property, { seed: 1, numRuns: 40 })
  })

  it.each([65_535, 65_536, 65_538, 65_539])('at byte %i', (at) => {
    for (const head of ['', '\n', '\ufeff']) {
      assertLikeRipgrep(query, Buffer.from(head + `nédle${'x'.repeat(900)}\n`.repeat(99)).fill(0, at, at + 1), options)
    }
  })
})

describe.each([true, false])('with wasm %s', (wasm) => {
  const scanner = new Scanner({ wasm })

  it('counts past the limit, and gives the last match its context', () => {
    const { count, lines } = scan(scanner, { pattern: 'a' }, Buffer.from('x\na\na\na\na\n'), { limit: 2, after: 1 })
    expect(count).toBe(4)
    expect(lines.map(({ number, isMatch }) => [number, isMatch])).toEqual([
      [2, true],
      [3, true],
      [4, false],
    ])
  })

  it('numbers the lines of a block from its first, and takes no mark or NUL for more than text', () => {
    const lines = []
    const length = scanner.reserve(100).write('\ufeffa\0\nb\na')
    scanner.begin(compilePattern({ pattern: 'a' }))
    const sink = (text, start, end, number) => lines.push([number, text.toString('utf8', start, end)])
    expect(scanner.scanBlock(length, { firstLine: 41, sink })).toBe(2)
    expect(lines).toEqual([
      [41, '\ufeffa\0'],
      [43, 'a'],
    ])
  })

  it('searches a block of many stretches like the file that it came from', () => {
    const bytes = Buffer.from(Array.from({ length: 100_000 }, (_, i) => `line ${i}\n`).join(''))
    const expected = scan(scanner, { pattern: '[0-4]{3}$' }, bytes, { before: 2, after: 2 }).lines.map(
      ({ number }) => number,
    )
    const numbers = []
    scanner.reserve(bytes.length).set(bytes)
    scanner.scanBlock(bytes.length, { firstLine: 1, sink: (_text, _start, _end, number) => numbers.push(number) })
    expect(numbers.join()).toBe(expected.join())
  })

  it('hands an indexer whole lines of the text that a walk searches', () => {
    const read = (bytes) => {
      const pieces = []
      const visit = (text, start, end) => pieces.push(text.toString('utf8', start, end))
      return { ...new Scanner({ wasm, bufferBytes: 8 }).readText(readFromBytes(bytes), {}, visit), pieces }
    }
    expect(read(Buffer.from('\ufeffone\ntwo two\nend'))).toEqual({
      offset: 3,
      transcoded: false,
      pieces: ['one\n', 'two two\n', 'end'],
    })
    expect(read(utf16be('\ufeffé\n'))).toEqual({ offset: 0, transcoded: true, pieces: ['é\n'] })
    expect(read(Buffer.from('one\n\0')).pieces).toEqual([])
  })

  it('streams a file through a buffer that stays small, however little each read brings', () => {
    const line = Buffer.from(`${'hay '.repeat(200)}needle\n`)
    let left = 20_000
    let source = () => 0
    const read = (into, offset, length) => {
      const count = source(into, offset, length)
      if (count > 0 || left-- <= 0) return count
      source = readFromBytes(line)
      return source(into, offset, length)
    }
    const fresh = new Scanner({ wasm })
    fresh.begin(compilePattern({ pattern: 'needle' }), { before: 2 })
    expect(fresh.scanFile(read, { sink: () => {} })).toBe(20_000)
    expect(fresh.reserve(0).length).toBeLessThan(1 << 18)
  })

  it('stops inside an endless file once the flag is set', () => {
    const abort = new Int32Array(new SharedArrayBuffer(4))
    const read = (into, offset, length) => into.fill(10, offset, offset + length) && length
    scanner.begin(compilePattern({ pattern: '^' }), { abort })
    expect(() => scanner.scanFile(read, { sink: () => abort.fill(1) })).toThrow(
      expect.objectContaining({ code: 'ABORTED' }),
    )
  })

  it.each(['(a*)*b$', 'a.*a.*a.*z', '(a|aa)+\\b\\d', '[ab]*a[ab]{24}\\d'])('does not backtrack on %s', (pattern) => {
    const line = Array.from({ length: 20_000 }, (_, i) => (i * i).toString(2))
      .join('')
      .replaceAll('0', 'a')
      .replaceAll('1', 'b')
    expect(scan(scanner, { pattern }, Buffer.from(`z${'a'.repeat(100_000)}${line}-`)).count).toBe(0)
  })
})

it('refuses an endless line, gives its memory back and goes on working', () => {
  const scanner = new Scanner()
  scanner.begin(compilePattern({ pattern: 'needle' }))
  const read = (into, offset, length) => into.fill(0x61, offset, offset + length) && length
  expect(() => scanner.scanFile(read)).toThrow(expect.objectContaining({ code: 'LIMIT_EXCEEDED' }))
  expect(scanner.reserve(0).length).toBeLessThan(1 << 18)
  expect(scanner.scanBytes(Buffer.from('a needle'))).toBe(1)
})

it('falls back to plain JavaScript where WebAssembly has no memory', () => {
  const instance = vi.spyOn(WebAssembly, 'Instance').mockImplementation(function refuse() {
    throw new RangeError('WebAssembly.Instance(): Out of memory')
  })
  onTestFinished(() => instance.mockRestore())
  expect(scan(new Scanner(), { pattern: 'needle' }, Buffer.from('a needle')).count).toBe(1)
  expect(instance).toHaveBeenCalled()
})
