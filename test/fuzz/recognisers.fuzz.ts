import assert from 'node:assert/strict'
import fc from 'fast-check'
import { CORPORA, readCorpus } from '../../bench/condense/corpus.js'
import { condensed, word } from '../support/condense.js'

const cases = CORPORA.flatMap(readCorpus)
const anyCase = fc.nat(cases.length - 1).map((index) => cases[index])
/** Pieces that start or end something for one recogniser or another. */
const PIECES = [
  ...['\n', '\r', '\r\n', '\t', ' ', '\0', '\x08', '\x1b[', '\x1b[31m', '\x1b]8;;', '\ud83d', '\u2028', '错', '😀'],
  ...['{', '}', '[', ']', '"', "'", '\\', ',', ':', '.', '/', '-', '+', '|', '^', '(', '0', '9e999', 'a', 'a.c:1:'],
  ...['diff --git a b\n', '@@ -1,9 +1,9 @@\n', '--- a\n+++ b\n', '├── ', '  at ', '✓ ', ' --> ', 'In a line 1:\n'],
  ...['\\n', '\\"', '\\n    at f (node:fs:1:1)', '\n{"level":"error"', ',"key":', ' level=error '],
]
const PLANTED = 'FATAL: the flux capacitor rejected shard 7731'

type Mutation = (text: string, at: number, size: number, piece: string, other: string) => string
const byLine = (change: (lines: string[], at: number, size: number) => string[]): Mutation => {
  return (text, at, size) => {
    const lines = text.split('\n')
    return change(lines, at % lines.length, size).join('\n')
  }
}
const MUTATIONS: Mutation[] = [
  (text, at) => text.slice(0, at),
  (text, at) => text.slice(at),
  (text, at, size) => text.slice(0, at) + text.slice(at + size),
  (text, at, _, piece) => text.slice(0, at) + piece + text.slice(at),
  (text, at, size, piece) => text.slice(0, at) + piece.repeat(size) + text.slice(at),
  (text, at, _size, _piece, other) => text.slice(0, at) + other.slice(0, 30_000) + text.slice(at),
  (text, at, _, piece) => text.replaceAll(text[at] ?? ' ', piece),
  (text) => text.replaceAll('\n', '\r\n'),
  (text, _, size) => text.replace(/[a-z]{4,}/g, (_name, at) => word(at % size)),
  byLine((lines) => lines.sort()),
  byLine((lines) => lines.reverse()),
  byLine((lines, _, size) => lines.filter((_line, n) => n % (2 + (size % 7)) > 0)),
  byLine((lines, at, size) => lines.toSpliced(at, 0, ...Array(size % 300).fill(lines[at].slice(0, 500)))),
]

const edits = fc.array(
  fc.record({
    mutate: fc.nat(MUTATIONS.length - 1),
    at: fc.nat(),
    size: fc.integer({ min: 1, max: 3000 }),
    piece: fc.constantFrom(...PIECES),
    other: anyCase,
  }),
  { maxLength: 4 },
)

/** Mutates one real output and checks the properties. An error line added at the end must come through. */
export default function fuzzRecognisers(seed: number): void {
  const property = fc.property(anyCase, anyCase, fc.boolean(), edits, (base, other, ownCommand, steps) => {
    let output = base.output.slice(0, 60_000)
    for (const { mutate, at, size, piece, other } of steps) {
      output = MUTATIONS[mutate](output, at % (output.length + 1), size, piece, other.output).slice(0, 200_000)
    }
    const { command, exitCode } = ownCommand ? base : other
    condensed(output, command, exitCode)
    assert.ok(condensed(`${output}\n${PLANTED}\n`, command, 1).includes(PLANTED), 'the last error was lost')
  })
  fc.assert(property, { seed, numRuns: 1, unbiased: true, endOnFailure: true })
}
