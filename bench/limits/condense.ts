import { condense } from '../../src/condense/index.js'
import { SHAPES } from '../condense/shapes.js'
import type { LimitCase } from '../limits.js'

function sized(name: string, usual: number, piece: (n: number) => string, end = ''): LimitCase {
  return {
    name,
    unit: 'bytes',
    usual,
    prepare(size) {
      let output = ''
      for (let n = 0; output.length < size; n++) output += piece(n)
      output = Buffer.from(output + end).toString()
      // Compiles the patterns, which would otherwise be most of the smaller measurement.
      condense({ output: output.slice(0, 20_000) })
      return () => condense({ output })
    },
  }
}

function errorRecord(n: number): string {
  const stack = `Error: no row ${n % 7}${'\n    at next (/app/node_modules/web/router.js:1:1)'.repeat(10)}`
  return `${JSON.stringify({ level: 'error', request: n, stack })}\n`
}

export default [
  sized('A log to condense, held whole', 300_000, SHAPES.log!),
  sized('A log to condense, through the sieve', 6_000_000, SHAPES.log!),
  sized('Output that is all distinct errors', 150_000, SHAPES['all errors']!),
  sized('Error records with a stack in each', 500_000, errorRecord),
  sized('The labelled logs of 50 programs', 300_000, (n) => `app-${n % 50} | ${SHAPES.log!(n)}`),
  sized('One line of JSON', 1_000_000, SHAPES['one line']!, ']'),
  sized('One line of text', 6_000_000, (n) => `word${n % 89} `),
  sized('One line that is redrawn', 2_000_000, SHAPES.redraws!),
] satisfies LimitCase[]
