import { condense } from '../../src/condense/index.js'
import { SHAPES } from '../condense/shapes.js'
import type { LimitCase } from '../limits.js'

/** A build's, so that no case is left whole for being an answer. */
const command = 'make'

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
      condense({ command, output: output.slice(0, 20_000) })
      return () => condense({ command, output })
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
  sized('Failure blocks', 200_000, (n) => `____ test_${n} ____\n    x = load(${n})\nE   assert ${n} == 0\n`),
  sized('Compiler errors', 200_000, (n) => `src/f${n % 70}.c:${n}:1: error: no member ‘m${n}’\n`),
  sized('A CI job of many failed steps', 300_000, (n) => `##[group]Run ${n}\n##[endgroup]\nstep ${n}\n##[error]${n}\n`),
  sized('One line of JSON', 1_000_000, SHAPES['one line']!, ']'),
  sized('One line of text', 6_000_000, (n) => `word${n % 89} `),
  sized('One line that is redrawn', 2_000_000, SHAPES.redraws!),
] satisfies LimitCase[]
