import assert from 'node:assert/strict'
import { followSavings } from '../../src/store/ledger/follow.js'
import { summarize } from '../../src/store/ledger/summarize.js'
import { openLedger } from '../../src/store/ledger.js'
import type { LimitCase } from '../limits.js'

/** Calls of 40 programs, from the real writer. */
function fill(home: string, records: number, conversationOf: (n: number) => string): void {
  const ledger = openLedger(home, 'dsh', assert.ifError)
  for (let n = 0; n < records; n++) {
    const call = { feature: 'condense', conversation: conversationOf(n), program: `program${n % 40}` }
    ledger.record({ ...call, before: 1000 + (n % 5000), after: 200 })
  }
}

export default [
  {
    name: 'A ledger that is summed',
    unit: 'records',
    usual: 100_000,
    prepare(size, home) {
      fill(home, size, (n) => String(Math.floor(n / 100)))
      return async () => assert.equal((await summarize(home)).calls, size)
    },
  },
  {
    name: 'A conversation that the pill reads',
    unit: 'records',
    usual: 10_000,
    prepare(size, home) {
      fill(home, size, () => 'long')
      return async () => assert.equal((await followSavings(home)('long')).calls, size)
    },
  },
] satisfies LimitCase[]
