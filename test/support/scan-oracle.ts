// The same question put to the scanner and to real ripgrep, with answers of the same shape.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { compilePattern } from '../../src/search/pattern/compile.js'
import { matchSpans } from '../../src/search/pattern/spans.js'
import { Scanner } from '../../src/search/scan/scanner.js'

/** Both kernels, as they ship and with so little room that every line spans reads and the DFA keeps starting over. */
const scanners = [true, false].flatMap((wasm) => [
  new Scanner({ wasm }),
  new Scanner({ wasm, maxStates: 3 }),
  new Scanner({ wasm, bufferBytes: 5 }),
])
export const shippedScanners = [scanners[0], scanners[3]]

function ripgrepFlags({ pattern, literal, word, ignoreCase, smartCase }, { before = 0, after = 0 }) {
  const switches = [literal && '-F', word && '-w', smartCase && '-S', ignoreCase && '-i'].filter(Boolean)
  return [...switches, `-B${before}`, `-A${after}`, ...[pattern].flat().flatMap((text) => ['-e', text])]
}

/** `{ lines }`, or `{ error }` with what ripgrep printed. */
function askRipgrep(query, bytes: Uint8Array, options = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'winnow-oracle-'))
  writeFileSync(join(cwd, 'file'), bytes)
  const flags = ['--no-config', '--no-ignore', '--json', ...ripgrepFlags(query, options), options.named ? 'file' : '.']
  const { status, stdout, stderr } = spawnSync(rgPath, flags, { cwd, encoding: 'utf8', maxBuffer: Infinity })
  rmSync(cwd, { recursive: true })
  if (status !== 0 && status !== 1) return { error: stderr }
  const events = stdout.split('\n').flatMap((json) => (json ? [JSON.parse(json)] : []))
  return { lines: events.filter(({ type }) => type === 'match' || type === 'context').map(toLine) }
}

function toLine({ type, data: { lines, line_number, submatches } }) {
  const whole = lines.bytes ? Buffer.from(lines.bytes, 'base64') : Buffer.from(lines.text)
  const text = whole.toString('latin1')
  return {
    number: line_number,
    text: text.replace(/\r?\n$/, ''),
    isMatch: type === 'match',
    spans: submatches.filter(({ start, end }) => end > start).map(({ start, end }) => [start, end]),
    crlf: text.endsWith('\r\n'),
  }
}

export function scan(scanner: Scanner, query, bytes: Uint8Array, options = {}) {
  const lines = []
  const sink = (text, start, end, number, isMatch) =>
    lines.push({ number, text: text.toString('latin1', start, end), isMatch })
  scanner.begin(structuredClone(compilePattern(query)), options)
  return { count: scanner.scanBytes(bytes, { ...options, sink }), lines }
}

/** Throws unless every scanner gives ripgrep's lines, count and spans, or both refuse the pattern for the same reason. */
export function assertLikeRipgrep(query, bytes: Uint8Array, options = {}) {
  const { error, lines } = askRipgrep(query, bytes, options)
  if (error !== undefined) return assertRefused(query, error)
  const expected = {
    count: lines.filter(({ isMatch }) => isMatch).length,
    lines: lines.map(({ number, text, isMatch }) => ({ number, text, isMatch })),
  }
  for (const scanner of options.scanners ?? scanners) {
    assert.deepEqual(scan(scanner, query, bytes, options), expected)
    assert.equal(scanner.scanBytes(bytes, { named: options.named }), expected.count)
  }
  const program = compilePattern(query)
  // ripgrep finds the line for these anchors, but then looks for its spans in the whole buffer.
  const spansKnown = !/\\[Az]|\(\?[\w-]*[mR]/.test(query.pattern)
  for (const { text, spans, crlf } of lines.filter(({ isMatch }) => isMatch)) {
    const line = Buffer.from(crlf ? `${text}\r` : text, 'latin1')
    assert.ok(indexKeeps(program.required, line), `the index would lose ${JSON.stringify(text)}`)
    if (spansKnown) assert.deepEqual({ text, spans: matchSpans(program, line) }, { text, spans })
  }
}

function assertRefused(query, error: string) {
  const [message] = error.replace(/^rg: /, '').trim().split('\n\nConsider')
  // Where a pattern has two faults, or one in a class of bytes, the message may point elsewhere.
  const sameReason = /\(\?-u|\\0|\\x00/.test(query.pattern) ? '' : message
  assert.throws(
    () => compilePattern(query),
    (thrown) => thrown.code === 'INVALID_PATTERN' && thrown.message.startsWith(sameReason),
    `ripgrep says: ${error}`,
  )
}

function indexKeeps(required, line: Buffer) {
  if (required.kind === 'any' || line.includes('\u017f') || line.includes('\u212a')) return true
  if (required.kind !== 'literal')
    return required.parts[required.kind === 'and' ? 'every' : 'some']((part) => indexKeeps(part, line))
  return Buffer.from(line.map((byte) => (byte >= 65 && byte <= 90 ? byte + 32 : byte))).includes(required.bytes)
}
