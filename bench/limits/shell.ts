import { invocationsOf } from '../../src/base/command.js'
import { condenseFor } from '../../src/condense/tailor.js'
import { guard } from '../../src/rewrite/guard.js'
import type { LimitCase } from '../limits.js'

/** A test run in which every tenth test, from the one numbered `first`, fails. */
function testRun(tests: number, first: number, name: (n: number) => string): string {
  const result = (n: number): string =>
    n % 10 === first ? `✖ ${name(n)} (1.2ms)\n  AssertionError: ${n * 7} !== ${n}\n` : `✔ ${name(n)} (0.3ms)\n`
  return `${Array.from({ length: tests }, (_, n) => result(n)).join('')}ℹ tests ${tests}\n`
}

function repeatedRun(title: string, name: (n: number) => string): LimitCase {
  return {
    name: title,
    unit: 'tests',
    usual: 4000,
    prepare(size) {
      const [before, output] = [testRun(size, 1, name), testRun(size, 2, name)]
      const { text } = condenseFor({ output: before }, { filters: [] })
      return () => condenseFor({ output }, { filters: [], earlier: { output: before, visible: [text] } })
    },
  }
}

export default [
  repeatedRun('A run that is compared with the last', (n) => `invoice ${n} adds up`),
  repeatedRun('The same, with one name for every test', () => 'works'),
  {
    name: 'A command line that is read and guarded',
    unit: 'commands',
    usual: 30,
    prepare(size) {
      const chain = 'ls src && '.repeat(size)
      return () => [invocationsOf(chain), guard(`${chain}jq .a f`, `${chain}jq -c .a f`)]
    },
  },
] satisfies LimitCase[]
